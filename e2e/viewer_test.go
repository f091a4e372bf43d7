package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"runtime"
	"strings"
	"testing"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// onlooker is a person with the viewer open in a browser of their own. Their hands are raw input events, as a person's are.
type onlooker struct {
	*testkit.Skeg
	hands socket
}

func (p onlooker) in(t *testing.T) onlooker { return onlooker{p.For(t), socket{t, p.hands.conn}} }

func (p onlooker) until(condition string) { p.OK("wait", "--fn", condition, "--timeout", "60000") }

func (p onlooker) sees(text string) {
	p.until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

func (p onlooker) reads(selector, text string) {
	p.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(el => el.innerText.includes(%q))", selector, text))
}

// clicks takes a script that gives the point.
func (p onlooker) clicks(point string) { p.clicksAgain(point, 1) }

// clicksAgain is one click of several in a row.
func (p onlooker) clicksAgain(point string, count int) {
	at := strings.Trim(p.Eval(point), "{}")
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		p.hands.send(fmt.Sprintf(`{"tab":%q,"type":"input_mouse","eventType":%q,"button":"left","clickCount":%d,%s}`, p.Tab, event, count, at))
	}
}

// presses clicks the control whose text or label begins so.
func (p onlooker) presses(words string) {
	control := fmt.Sprintf(`[...document.querySelectorAll('button,input')].find(el => el.checkVisibility() && (el.ariaLabel ?? el.innerText).startsWith(%q))`, words)
	p.until("!!" + control)
	p.clicks(centreOf(control))
}

func centreOf(element string) string {
	return `(box => ({x: box.x + box.width / 2, y: box.y + box.height / 2}))(` + element + `.getBoundingClientRect())`
}

// clicksInPage clicks where the live picture shows a point of the watched page.
func (p onlooker) clicksInPage(x, y int) {
	p.until(`document.querySelector('#screen').naturalWidth === 1280`)
	p.clicks(fmt.Sprintf(`(() => {
		const box = document.querySelector('#screen').getBoundingClientRect(), scale = Math.min(box.width / 1280, box.height / 720);
		return {x: box.x + (box.width - 1280 * scale) / 2 + %d * scale, y: box.y + (box.height - 720 * scale) / 2 + %d * scale};
	})()`, x, y))
}

func (p onlooker) types(keys ...string) {
	for _, key := range keys {
		text, modifiers := map[string]string{"Enter": "\r"}[key], 0
		if len(key) == 1 {
			text = key
		}
		if letter, chord := strings.CutPrefix(key, "Control+"); chord {
			key, modifiers = letter, map[bool]int{true: 4, false: 2}[runtime.GOOS == "darwin"]
		}
		for _, event := range []string{"keyDown", "keyUp"} {
			p.hands.send(fmt.Sprintf(`{"tab":%q,"type":"input_keyboard","eventType":%q,"key":%q,"code":%q,"text":%q,"modifiers":%d}`,
				p.Tab, event, key, "Key"+strings.ToUpper(key), text, modifiers))
		}
	}
}

func (p onlooker) showsColour(image string, channel int) {
	testkit.Eventually(p.T, fmt.Sprint(image, " has colour ", channel), func() bool {
		_, encoded, _ := strings.Cut(p.Eval(fmt.Sprintf("document.querySelector(%q)?.src", image)), ",")
		data, err := base64.StdEncoding.DecodeString(encoded)
		return err == nil && hasColour(data, channel)
	})
}

// dialViewer connects as the viewer's page does.
func dialViewer(t *testing.T, s *testkit.Skeg) socket {
	t.Helper()
	viewer, err := dialSocket(t, strings.NewReplacer("http:", "ws:", "#", "live?").Replace(s.OK("view")), "")
	testkit.Must(t, err)
	return viewer
}

func inBackground(s *testkit.Skeg, args ...string) <-chan testkit.Output {
	ended := make(chan testkit.Output, 1)
	go func() { ended <- s.Run(args...) }()
	return ended
}

const codeForm = `<title>&lt;img src=x onerror=alert(1)&gt;</title><body style="background:red">
	<form action=/welcome><input name=code aria-label=Code oninput="note(value)" style="position:fixed;left:1000px;top:600px;width:100px;height:30px"></form>
	<button onclick="note(prompt('<b>Who?</b>'))" style="position:fixed;left:0;top:0;width:100px;height:50px">Ask</button>`

func TestViewer(t *testing.T) {
	t.Parallel()
	agent := testkit.Private(t).WithTab("buyer")
	other := agent.WithTab("reader")
	other.Open(`<body style="background:blue">`)
	site := agent.Open(codeForm)
	site.Page("/welcome", "<title>Welcome</title><h1>You are in</h1>")

	// With nobody to see the browser, a caller that cannot print gets the link to pass on.
	reply, err := agent.Client().Call(t.Context(), engine.Request{Command: "handoff", Args: json.RawMessage(`{"message":"Hello"}`), Tab: "buyer"})
	testkit.Must(t, err)
	link := agent.OK("view")
	testkit.Contains(t, reply.Text, "Not handed over yet", link)

	own := testkit.New(t)
	person := onlooker{own, dialViewer(t, own)}
	person.OK("open", link)
	// These run in order, as each leaves the page where the next begins.
	t.Run("every tab is live, and page text stays text", func(t *testing.T) {
		person, other := person.in(t), other.For(t)
		person.showsColour("#screen", 0)
		person.showsColour(".tab img", 2)
		agent.For(t).Fails(fault.NotFound, "click", "text=<i>nothing</i>", "--timeout", "50")
		person.sees("Element not found: text=<i>nothing</i>")
		testkit.Contains(t, person.Eval("document.body.innerText"), "buyer", "reader", "navigated: ", "<img src=x onerror=alert(1)>")
		person.Want("null", "eval", "document.querySelector('img[src=x]')")
		testkit.Lacks(t, person.OK("get", "url"), "token")
		other.Eval(`document.body.style.background = 'lime'`)
		person.showsColour("#screen", 1)
		person.presses("buyer")
		person.showsColour("#screen", 0)
	})

	t.Run("a person pauses, takes over and hands back", func(t *testing.T) {
		person, agent := person.in(t), agent.For(t)
		person.clicksInPage(50, 25) // only watching, so this goes nowhere
		person.presses("Pause")
		person.sees("Commands for this tab wait")
		waiting := inBackground(agent, "get", "value", "input")
		other.For(t).OK("get", "title")

		person.presses("Take over")
		person.sees("You are in control")
		person.clicksInPage(1050, 615)
		person.types("A", "b", "x", "Backspace")
		site.Saw("A", "Ab", "Abx", "Ab")
		person.OK("clipboard", "write", " ø 42")
		person.types("Control+v")
		site.Saw("Ab ø 42")

		person.clicksInPage(50, 25)
		person.sees("<b>Who?</b>")
		person.presses("Answer")
		person.types("A", "n", "n", "Enter")
		site.Saw("Ann")

		person.presses("Hand back")
		if out := <-waiting; out.Stdout != "••••••••" || !strings.Contains(out.Stderr, "a person acted") { // a code that a person types is hidden
			t.Errorf("the command that waited: %s", out)
		}
		testkit.Contains(t, agent.OK("fill", "input", ""), "a person acted")
		testkit.Contains(t, agent.OK("log"), "viewer buyer", "took over", "handed back")
	})

	t.Run("a handoff shows its message and reports what changed", func(t *testing.T) {
		person, agent := person.in(t), agent.For(t)
		person.presses("reader")
		person.showsColour("#screen", 1)
		waiting := inBackground(agent, "handoff", "Please enter <the> code")
		person.reads("#notice", "Please enter <the> code")
		person.OK("set", "viewport", "390", "800")
		if person.Eval("document.documentElement.scrollWidth <= innerWidth") != "true" {
			t.Error("the page is wider than a phone")
		}
		person.clicksInPage(1050, 615)
		person.types("7", "7", "Enter")
		person.sees("/welcome?code=77")
		person.presses("Done")
		out := <-waiting
		testkit.Contains(t, out.Stderr, link, "Please enter <the> code")
		testkit.Contains(t, out.Stdout, "The person is done", `navigated: "Welcome"`)
	})

	t.Run("only its own page with the token gets in", func(t *testing.T) {
		address, err := url.Parse(link)
		testkit.Must(t, err)
		live := "ws://" + address.Host + "/live?"
		for _, refused := range [][2]string{{live, ""}, {live + "token=wrong", ""}, {live + address.Fragment, site.URL}} {
			if _, err := dialSocket(t, refused[0], refused[1]); err == nil {
				t.Errorf("%q got in", refused)
			}
		}
	})

	person.OK("open", "about:blank")
	testkit.Eventually(t, "nobody is watching", func() bool {
		var viewer command.ViewResult
		agent.Data(&viewer, "view")
		return !viewer.Watched
	})
}
