package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestConsoleAndErrorsOutlastThePage(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<script>console.log('first', 1); throw new Error('early')</script>`)
	site.Page("/next", `<a href="{{URL}}/last">On</a><script>console.warn('second', {a: 1, b: 'x'}, [2]); Promise.reject('late')</script>`)
	site.Page("/last", `<iframe src="{{OTHER}}/inner"></iframe>`)
	site.Page("/inner", `<script>console.error('framed\n[log] forged'); note('ran')</script>`)
	s.OK("open", site.Other+"/next")
	const two = "[log] first 1\n" + `[warning] second {a: 1, b: "x"} [2]`
	s.Want(two, "console")
	s.Want("✗ Error: early\n✗ late", "errors")
	s.Eval("new Promise(done => setTimeout(() => { done(); throw new Error('before the click') }))")
	s.OK("click", "a")
	site.Saw("ran")
	s.Want(two+"\n[error] framed\n  [log] forged", "console")
	s.Want("✗ Error: early\n✗ late\n✗ Error: before the click", "errors")
	s.OK("console", "--clear")
	s.OK("errors", "--clear")
	s.Want("", "console")
	s.Want("", "errors")
}

func TestLogsKeepTheLatestThousand(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open("")
	s.Eval("for (let i = 1; i <= 1200; i++) console.log(i % 10 < 2 ? {i} : i)")
	var lines []string
	// Each call spends only so long on that, and the next takes up what is left.
	testkit.Eventually(t, "the objects are written out", func() bool {
		text := s.OK("console")
		lines = strings.Split(text, "\n")
		return !strings.Contains(text, "[object Object]")
	})
	if len(lines) != 1000 || lines[0] != "[log] {i: 201}" || lines[999] != "[log] {i: 1200}" {
		t.Fatalf("%d lines, from %s to %s", len(lines), lines[0], lines[len(lines)-1])
	}
}

func TestTraceAndPDFHoldWhatThePageDid(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(`<title>Receipt</title><p style="break-after: page">One</p><p>Two</p>`)
	s.OK("pdf", "page.pdf")
	testkit.Contains(t, fileText(t, s.Path("page.pdf")), "%PDF", "/MediaBox [0 0 612 792]", "/Count 2", "Receipt")

	s.Fails(fault.Refused, "trace", "stop", "trace.json")
	s.OK("trace", "start")
	s.Fails(fault.Refused, "trace", "start")
	s.Eval("performance.mark('a-mark-of-ours').name")
	s.Fails(fault.FileError, "trace", "stop", "page.pdf/trace.json")
	s.OK("trace", "stop", "trace.json")
	if trace := fileText(t, s.Path("trace.json")); !json.Valid([]byte(trace)) || !strings.Contains(trace, "a-mark-of-ours") {
		t.Fatalf("a trace of %d bytes lacks the mark, or is not JSON", len(trace))
	}
}
