//go:build apps && unix

package apps

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"skeg/e2e/apps/bed"
	"skeg/internal/testkit"
)

var (
	refPattern = regexp.MustCompile(`\[ref=(e\d+)\]`)
	// doubts are what no step may be told, unless it expects to be: every step changes something, and all that it sends arrives.
	doubts = regexp.MustCompile(`no change within|not confirmed|the page changed|still open|page error|→ [45]\d\d|→ net::`)
)

// agent works as a model does. It knows only what skeg has said, and looks again when that does not name a control.
type agent struct {
	t   *testing.T
	app *bed.App
	s   *testkit.Skeg
	// send runs a command on one of skeg's faces.
	send func(words []string) (text string, ok bool)
	// told are the answers since the page was last replaced or seen whole.
	told []string
	// last is the latest answer, and expected the doubts that the next may hold.
	last     string
	expected []string
	cost     cost
}

// control is the start of a snapshot line, such as `button "Save"`, and then any other parts of that line.
type control []string

func the(parts ...string) control { return parts }

// refsIn lists the refs that an answer gives to the control.
func (c control) refsIn(answer string) (refs []string) {
	for line := range strings.Lines(answer) {
		_, rest, found := strings.Cut(line, " "+c[0])
		ref := refPattern.FindStringSubmatch(c[0] + rest)
		lacks := func(part string) bool { return !strings.Contains(line, part) }
		if found && ref != nil && !slices.ContainsFunc(c[1:], lacks) && !slices.Contains(refs, "@"+ref[1]) {
			refs = append(refs, "@"+ref[1])
		}
	}
	return refs
}

func (a *agent) call(words ...string) (ok bool) {
	started := time.Now()
	a.last, ok = a.send(words)
	a.cost.add(words, a.last, time.Since(started))
	a.t.Logf("$ %s\n%s", strings.Join(words, " "), a.last)
	if words[0] == "open" || words[0] == "snapshot" || strings.Contains(a.last, "navigated: ") {
		a.told = nil
	}
	a.told = append(a.told, a.last)
	return ok
}

// do runs a command that must succeed.
func (a *agent) do(words ...string) *agent {
	a.t.Helper()
	return a.accept(a.call(words...))
}

func (a *agent) accept(ok bool) *agent {
	a.t.Helper()
	if !ok {
		a.t.Fatal("the command failed")
	}
	for line := range strings.Lines(a.last) {
		if doubts.MatchString(line) && !slices.ContainsFunc(a.expected, func(part string) bool { return strings.Contains(line, part) }) {
			a.t.Fatalf("skeg should not have said: %s", line)
		}
	}
	a.expected = nil
	return a
}

// allowing names the doubts that are true of the next step.
func (a *agent) allowing(doubts ...string) *agent {
	a.expected = doubts
	return a
}

// look takes a snapshot, once a page that was said to be loading has loaded.
func (a *agent) look() *agent {
	a.t.Helper()
	if slices.ContainsFunc(a.told, func(answer string) bool { return strings.Contains(answer, "pending: the page is still loading") }) {
		a.do("wait", "--load", "load")
	}
	return a.do("snapshot", "-i")
}

// known gives the control's refs from the latest answer that names it.
func (a *agent) known(c control) []string {
	for _, answer := range slices.Backward(a.told) {
		if refs := c.refsIn(answer); refs != nil {
			return refs
		}
	}
	return nil
}

// ref finds the one control: in what has been said, else in a snapshot, else by waiting for it.
func (a *agent) ref(c control) string {
	a.t.Helper()
	defer func(expected []string) { a.expected = expected }(a.expected)
	refs := a.known(c)
	if len(refs) != 1 {
		refs = a.look().known(c)
	}
	if refs == nil && strings.HasSuffix(c[0], `"`) {
		refs = a.do("wait", "@"+c[0]).look().known(c)
	}
	if len(refs) != 1 {
		a.t.Fatalf("%q should name one control, and names %q", c, refs)
	}
	return refs[0]
}

// on runs a verb on a control. A stale ref costs a call, and the ✓ line must name the element that was meant.
func (a *agent) on(verb string, c control, rest ...string) *agent {
	a.t.Helper()
	ref := a.ref(c)
	ok := a.call(slices.Concat([]string{verb, ref}, rest)...)
	if !ok && strings.Contains(a.last, "(stale_ref)") {
		a.cost.stale++
		a.told = []string{strings.Replace(a.last, "[ref="+ref[1:]+"]", "", 1)}
		ref = a.ref(c)
		ok = a.call(slices.Concat([]string{verb, ref}, rest)...)
	}
	if a.accept(ok); verb != "download" {
		if headline, _, _ := strings.Cut(a.last, "\n"); !strings.HasPrefix(headline, "✓ ") || !strings.Contains(headline, "[ref="+ref[1:]+"]") {
			a.t.Fatalf("the first line does not name %s", ref)
		}
	}
	return a
}

func (a *agent) click(parts ...string) *agent {
	a.t.Helper()
	return a.on("click", parts)
}

func (a *agent) isPending() bool { return strings.Contains(a.last, "pending: ") }

// says checks the last answer.
func (a *agent) says(parts ...string) *agent {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.last, part) {
			a.t.Fatalf("skeg should have said: %s", part)
		}
	}
	return a
}

// brings checks that the last answer has an action's results, unless it says that they are still to come or were cut.
func (a *agent) brings(parts ...string) *agent {
	a.t.Helper()
	if a.isPending() {
		return a
	}
	if strings.Contains(a.last, "skeg network requests lists them") {
		parts = slices.DeleteFunc(parts, func(part string) bool { return strings.Contains(part, " → 2") })
	}
	return a.says(parts...)
}

// shows is brings for words on the page, which are waited for if they are still to come or were cut.
func (a *agent) shows(text string) *agent {
	a.t.Helper()
	if (a.isPending() || strings.Contains(a.last, "skeg snapshot shows them")) && !strings.Contains(a.last, text) {
		return a.do("wait", "--text", text)
	}
	return a.says(text)
}

// judge asks the app itself. It must agree at once, unless the last answer said that work was pending.
func (a *agent) judge(want string, ask func() string) {
	a.t.Helper()
	got := ask()
	if got != want && a.isPending() {
		a.t.Logf("the app holds %s so far", got)
		testkit.Eventually(a.t, "the app holds "+want, func() bool { got = ask(); return got == want })
	}
	if got != want {
		a.t.Fatalf("the app holds\n%s\nand should hold\n%s", got, want)
	}
}

// logIn sends the app's login form.
func (a *agent) logIn(password string) *agent {
	a.t.Helper()
	login := a.app.Login
	a.on("fill", the(`textbox "`+login.Fields[0].Label), bed.User).says(fmt.Sprintf(": %q", bed.User))
	if a.on("fill", the(`textbox "`+login.Fields[1].Label), password); strings.Contains(a.last, password) {
		a.t.Fatal("skeg has shown the password")
	}
	return a.click(fmt.Sprintf("button %q", login.Submit))
}
