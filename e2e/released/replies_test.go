package released

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"skeg/internal/testkit"
)

const routesPage = `<title>Routes</title><meta name="description" content="All routes"><nav aria-label="Site"><a href="/done.html" target="_blank">Done</a></nav>
<main><h1>Routes</h1><p class="result">A paragraph of some length</p><table><tr><td>cell</table><p role="status">Ready</p>
<form onsubmit="return false"><label>Name <input id="name" name="name" required maxlength="3" data-id="7"></label><button type="submit">Send</button></form></main>
<iframe id="check" src="/recaptcha/api2/anchor"></iframe>
<div role="dialog" aria-label="Cookies" style="position:fixed;bottom:0">We use cookies <button onclick="parentNode.remove()">Reject all</button></div>`

// TestReleasedRepliesAreKept covers what has no schema: surfagent's routes, and the commands that run in the CLI's own process.
func TestReleasedRepliesAreKept(t *testing.T) {
	t.Parallel()
	s, site, o := testkit.Private(t), serve(t), offers{}
	site.Page("/routes", routesPage)
	site.Page("/recaptcha/api2/anchor", `<p>Pick the boats</p><button onclick="textContent = 'Checked'">Verify</button>`)
	s.OK("open", site.URL+"/routes")

	server := s.Command(t.Context(), "api", "--port", "0")
	out, err := server.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	said, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(t, err)
	address := strings.TrimSpace(said[strings.Index(said, "http://"):])
	s = s.WithEnv("API_PORT=" + address[strings.LastIndex(address, ":")+1:])

	for _, call := range []string{
		`/health`, `/tabs`, `/focus {}`, `/recon {}`, `/recon {"mode":"slim"}`, `/read {}`, `/read {"selector":"h1"}`, `/read {"selector":"h6"}`,
		`/extract {"schema":{"title":"h1"}}`, `/screenshot {}`, `/eval {"expression":"1"}`, `/eval {"expression":"no.such"}`,
		`/wait-for {"selector":"h1"}`, `/wait-for {"selector":"h6","timeout":1}`, `/dismiss {}`, `/hover {"selector":"h1"}`, `/scroll {}`,
		`/fill {"fields":[{"selector":"#name","value":"Anna"},{"selector":"h6","value":""}],"submit":"auto"}`, `/fill {"fields":[],"submit":"h6"}`,
		`/click {"selector":"#name"}`, `/type {"keys":"a"}`, `/dispatch {"selector":"h1","event":"click"}`, `/dispatch {"selector":"h1","reactDebug":true}`,
		`/captcha {"action":"detect"}`, `/captcha {"action":"read"}`, `/captcha {"action":"submit"}`,
		`/click {"text":"Done"}`, `/captcha {"action":"read"}`, `/navigate {"back":true}`, `/v1/get/title {}`,
	} {
		path, content, posts := strings.Cut(call, " ")
		method := http.MethodGet
		if posts {
			method = http.MethodPost
		}
		if posts && !strings.HasPrefix(path, "/v1/") {
			content = strings.Replace(`{"tab":0,`+content[1:], ",}", "}", 1)
		}
		request, err := http.NewRequestWithContext(t.Context(), method, address+path, strings.NewReader(content))
		testkit.Must(t, err)
		reply, err := http.DefaultClient.Do(request)
		testkit.Must(t, err)
		var value object
		testkit.Must(t, json.NewDecoder(reply.Body).Decode(&value))
		testkit.Must(t, reply.Body.Close())
		o.fields(fmt.Sprintf("%s gives %d ", call, reply.StatusCode), value)
	}

	place(t, "order.flow", site.URL, s.Dir)
	place(t, "rows.csv", site.URL, s.Dir)
	s.Write("bad.flow", "skeg flow 1\nclick h6 --timeout 100\n")
	for _, line := range []string{
		"version", "status", "health", "session", "session list", "doctor", "skills get skeg", "completion bash", "batch reload",
		"secret set shop --origin " + recordedSite + " --no-keychain", "secret list", "secret remove shop",
		"flow run order.flow --var password=x", "flow run order.flow --data rows.csv", "flow run bad.flow", "flow save saved.flow", "log --last 0", "kill",
	} {
		var value any
		testkit.Must(t, json.Unmarshal([]byte(s.WithStdin("some value").Run(strings.Fields("--json "+line)...).Stdout), &value))
		o.fields("skeg "+line+" gives ", value)
	}
	o.mustKeep(t, "replies.txt")
}

// fields adds the path and type of each field. Notes and a check's next step come and go,
// the surface has an effect's fields, and arguments are the caller's.
func (o offers) fields(prefix string, value any) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			o.fields(prefix, item)
		}
	}
	for name, inner := range at(value) {
		if name == "notes" || strings.HasSuffix(prefix+name, "checks.next") {
			continue
		}
		kind := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}
		data, _ := json.Marshal(inner) // it was JSON
		o.add("%s%s: %s", prefix, name, cmp.Or(kind[data[0]], "number"))
		if name != "effect" && name != "args" {
			o.fields(prefix+name+".", inner)
		}
	}
}
