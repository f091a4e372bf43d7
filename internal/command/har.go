package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
	"skeg/internal/version"
)

// harStart is the key under which a tab remembers how many requests came before the recording.
type harStart struct{}

type harArgs struct {
	Path string `json:"path,omitempty" arg:"PATH" path:"write" jsonschema:"the file to write"`
}

type harResult struct {
	fileResult
	Count int `json:"requestCount"`
}

func startHAR(_ context.Context, c *Call, _ none) (startedResult, error) {
	_, count, _ := c.Browser.Exchanges(c.Tab)
	if _, running := c.Browser.Memo(c.Tab).LoadOrStore(harStart{}, count); running {
		return startedResult{}, fault.New(fault.Refused, "this tab's requests are already being recorded").WithNext("skeg network har stop PATH")
	}
	return startedResult{true, "✓ Recording this tab's requests"}, nil
}

func stopHAR(ctx context.Context, c *Call, args harArgs) (harResult, error) {
	remembered, _ := c.Browser.Memo(c.Tab).Load(harStart{})
	start, running := remembered.(int)
	if !running {
		return harResult{}, fault.New(fault.Refused, "this tab's requests are not being recorded").WithNext("skeg network har start")
	}
	all, count, _ := c.Browser.Exchanges(c.Tab)
	log := harLog{Version: "1.2", Entries: []harEntry{}}
	log.Creator.Name, log.Creator.Version = "skeg", version.Version
	for _, x := range all {
		if x.Number > start {
			log.Entries = append(log.Entries, harEntryOf(ctx, x))
		}
	}
	if lost := count - start - len(log.Entries); lost > 0 {
		c.Note("the first %s no longer in the log, which keeps %d", snapshot.Count(lost, "request")+" were", browser.MaxLog)
	}
	path := c.path(cmp.Or(args.Path, filepath.Join(os.TempDir(), fmt.Sprintf("requests-%d.har", time.Now().UnixNano()))))
	if err := writePrivateJSON(path, map[string]harLog{"log": log}, c.Secrets.Masker()); err != nil {
		return harResult{}, err
	}
	c.Browser.Memo(c.Tab).Delete(harStart{})
	return harResult{fileResult{path, "Saved " + snapshot.Count(len(log.Entries), "request") + " to"}, len(log.Entries)}, nil
}

// The parts of HAR 1.2 that skeg writes. A size of -1 means unknown.
type (
	harLog struct {
		Version string `json:"version"`
		Creator struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		} `json:"creator"`
		Entries []harEntry `json:"entries"`
	}
	harEntry struct {
		Started  string             `json:"startedDateTime"`
		Time     float64            `json:"time"`
		Request  harRequest         `json:"request"`
		Response harResponse        `json:"response"`
		Cache    struct{}           `json:"cache"`
		Timings  map[string]float64 `json:"timings"`
		Comment  string             `json:"comment,omitempty"`
	}
	harMessage struct {
		HTTPVersion string      `json:"httpVersion"`
		Cookies     [0]struct{} `json:"cookies"`
		Headers     []harPair   `json:"headers"`
		HeadersSize int         `json:"headersSize"`
		BodySize    int         `json:"bodySize"`
	}
	harRequest struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		harMessage
		Query    []harPair   `json:"queryString"`
		PostData *harContent `json:"postData,omitempty"`
	}
	harResponse struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		harMessage
		Content     harContent `json:"content"`
		RedirectURL string     `json:"redirectURL"`
	}
	harContent struct {
		Size     int    `json:"size"`
		MimeType string `json:"mimeType"`
		Text     string `json:"text,omitempty"`
		Encoding string `json:"encoding,omitempty"`
	}
	harPair struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
)

func harEntryOf(ctx context.Context, x browser.Exchange) harEntry {
	message := func(headers json.RawMessage) harMessage {
		return harMessage{HTTPVersion: x.Protocol, Headers: harHeaders(headers), HeadersSize: -1, BodySize: -1}
	}
	request := harRequest{Method: x.Method, URL: x.URL, harMessage: message(x.Headers), Query: []harPair{}}
	response := harResponse{Status: x.Status, StatusText: x.StatusText, harMessage: message(x.ResponseHeaders)}
	response.RedirectURL = harHeader(response.Headers, "Location")
	if address, err := url.Parse(x.URL); err == nil {
		request.Query = harPairs(address.Query())
	}
	sent, received := x.Bodies(ctx)
	if response.Content = harContentOf(received, x.MimeType); sent != nil {
		request.PostData = new(harContentOf(sent, harHeader(request.Headers, "Content-Type")))
	}
	took := x.Took.Seconds() * 1000
	return harEntry{
		Started: time.UnixMilli(x.Timestamp).UTC().Format("2006-01-02T15:04:05.000Z"), Time: took, Request: request, Response: response,
		Timings: map[string]float64{"send": 0, "wait": took, "receive": 0}, Comment: x.Error,
	}
}

func harContentOf(body *browser.Body, mimeType string) harContent {
	switch {
	case body == nil:
		return harContent{MimeType: mimeType}
	case body.Base64:
		return harContent{len(strings.TrimRight(body.Text, "=")) * 3 / 4, mimeType, body.Text, "base64"}
	}
	return harContent{len(body.Text), mimeType, body.Text, ""}
}

// harHeaders splits the repeats of a header, which Chrome joins with line ends.
func harHeaders(raw json.RawMessage) []harPair {
	var joined map[string]string
	_ = json.Unmarshal(raw, &joined) // a request without an answer has none
	headers := map[string][]string{}
	for name, values := range joined {
		headers[name] = strings.Split(values, "\n")
	}
	return harPairs(headers)
}

func harPairs(values map[string][]string) []harPair {
	pairs := []harPair{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			pairs = append(pairs, harPair{Name: name, Value: value})
		}
	}
	return pairs
}

func harHeader(headers []harPair, name string) string {
	if at := slices.IndexFunc(headers, func(h harPair) bool { return strings.EqualFold(h.Name, name) }); at >= 0 {
		return headers[at].Value
	}
	return ""
}
