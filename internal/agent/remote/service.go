// Package remote calls model and speech services over HTTP: keys, retries, stalled streams and
// the vendors' error bodies.
package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/turn"
)

const (
	attempts     = 4
	longestPause = 30 * time.Second
	maxBody      = 32 << 20
	// shortestKey is the least that counts as a secret. Local servers are given words such as "none".
	shortestKey = 8
)

// Service is one vendor's or local server's API.
type Service struct {
	// Name is what messages call it.
	Name string
	URL  string
	Key  string
	// KeySetting and ModelSetting are the variables that hold the key and name the model, for messages.
	KeySetting, ModelSetting string
	// KeyHeader carries the key. If it is empty the key is sent as a bearer token.
	KeyHeader string
	// Stall is how long the service may send nothing. Zero means a minute.
	Stall time.Duration
	// Backoff is the first pause between attempts, which then doubles. Zero means half a second.
	Backoff time.Duration
	// Retrying, if set, is told why an attempt is repeated.
	Retrying func(reason string)
	// Waiting, if set, is told how a slow reply is coming on, at each WaitingEvery. Zero means ten seconds.
	Waiting      func(progress string)
	WaitingEvery time.Duration
}

// Tell says why a request is sent again, or in another way.
func (s *Service) Tell(format string, args ...any) {
	if s.Retrying != nil {
		s.Retrying(fmt.Sprintf(format, args...))
	}
}

// Request is a POST of Body, or a GET if there is none.
type Request struct {
	Path        string
	ContentType string
	Body        []byte
	Header      http.Header
	// Accept, if set, judges the type of a successful reply before it is read.
	Accept func(contentType string) error
}

// JSON makes a request that posts the value.
func JSON(path string, value any) Request {
	body, _ := json.Marshal(value) // requests are plain data
	return Request{Path: path, ContentType: "application/json", Body: body}
}

// Header returns the header that carries the key.
func (s *Service) Header() http.Header {
	header := http.Header{}
	switch {
	case s.Key == "":
	case s.KeyHeader != "":
		header.Set(s.KeyHeader, s.Key)
	default:
		header.Set("Authorization", "Bearer "+s.Key)
	}
	return header
}

// Patience is how long the service may send nothing.
func (s *Service) Patience() time.Duration { return cmp.Or(s.Stall, time.Minute) }

// Do sends the request and hands a successful reply's body to read, once per attempt.
// An error from read is retried unless it is a *Failure that says otherwise.
func (s *Service) Do(ctx context.Context, req Request, read func(io.Reader) error) error {
	return s.Retry(ctx, func() error { return s.send(ctx, req, read) })
}

// Get decodes the JSON at the path.
func (s *Service) Get(ctx context.Context, path string, into any) error {
	return s.Do(ctx, Request{Path: path}, func(body io.Reader) error { return json.NewDecoder(body).Decode(into) })
}

// Retry repeats attempt while it fails in a way that may pass, and returns a *fault.Error that wraps the last *Failure.
func (s *Service) Retry(ctx context.Context, attempt func() error) error {
	backoff := cmp.Or(s.Backoff, 500*time.Millisecond)
	for try := 1; ; try++ {
		err := attempt()
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return fault.New(fault.Canceled, "the request to %s was cancelled", s.Name)
		}
		failure, ok := errors.AsType[*Failure](err)
		if !ok {
			if wrapped, ok := errors.AsType[*url.Error](err); ok {
				err = wrapped.Err // the rest only repeats the address
			}
			failure = &Failure{Message: err.Error(), Passing: true}
		}
		if len(s.Key) >= shortestKey {
			failure.Message = strings.ReplaceAll(failure.Message, s.Key, "…")
		}
		pause := max(failure.After, backoff)
		// A stall has already cost its whole limit, so it gets one more try only.
		if !failure.Passing || try == attempts || pause > longestPause || failure.Stalled && try > 1 {
			return s.explain(failure)
		}
		s.Tell("%s; trying again in %s", s.explain(failure).Message, pause.Round(time.Millisecond))
		if turn.Sleep(ctx, pause) != nil {
			return fault.New(fault.Canceled, "the request to %s was cancelled", s.Name)
		}
		backoff *= 2
	}
}

// Stalled is the failure of a service that sent nothing for too long.
func (s *Service) Stalled() *Failure {
	return &Failure{Message: "it sent nothing for " + s.Patience().String(), Passing: true, Stalled: true}
}

// Client follows no redirect, which would carry a vendor's own key header to another host.
var Client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (s *Service) send(ctx context.Context, req Request, read func(io.Reader) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(s.Patience(), cancel)
	defer func() {
		watchdog.Stop()
		if _, judged := errors.AsType[*Failure](err); err != nil && !judged && ctx.Err() != nil {
			err = s.Stalled()
		}
	}()

	method := http.MethodGet
	if req.Body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(s.URL, "/")+req.Path, bytes.NewReader(req.Body))
	if err != nil {
		return &Failure{Message: err.Error()}
	}
	request.Header = s.Header()
	maps.Copy(request.Header, req.Header)
	if req.ContentType != "" {
		request.Header.Set("Content-Type", req.ContentType)
	}
	response, err := Client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Refusal(response)
	}
	if req.Accept != nil {
		if err := req.Accept(response.Header.Get("Content-Type")); err != nil {
			return err
		}
	}
	return read(&watched{io.LimitReader(response.Body, maxBody), func() { watchdog.Reset(s.Patience()) }})
}

type watched struct {
	io.Reader
	alive func()
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if n > 0 {
		w.alive()
	}
	return n, err
}

// Events calls each with the data of every server-sent event. The vendors put each on one line.
func Events(stream io.Reader, each func(data []byte) error) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			if err := each(bytes.TrimSpace(data)); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}
