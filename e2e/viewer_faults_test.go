//go:build linux

package e2e

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"skeg/internal/actionlog"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// orders sends what a button of another viewer would.
func orders(t *testing.T, agent *testkit.Skeg, what string) {
	dialViewer(t, agent).send(fmt.Sprintf(`{"type":%q,"tab":%q}`, what, agent.Tab))
}

func TestViewerTellsThePersonTheTruth(t *testing.T) {
	t.Parallel()
	daemon := testkit.Private(t)
	daemon.WithTab("first").OK("open")
	own := testkit.New(t)
	viewer := onlooker{own, dialViewer(t, own)}
	viewer.OK("open", daemon.OK("view"))
	scene := func(name, html string, play func(t *testing.T, person onlooker, agent *testkit.Skeg, site *testkit.Site)) {
		t.Run(name, func(t *testing.T) {
			person, agent := viewer.in(t), daemon.For(t).WithTab(strings.Fields(name)[0])
			site := agent.Open(html)
			person.presses(agent.Tab)
			person.Eval("clearTimeline()")
			play(t, person, agent, site)
			orders(t, agent, "handback")
			agent.Run("tab", "close") // it may have gone already, or be the last
		})
	}
	const button = `<button style="position:fixed;left:0;top:0;width:200px;height:100px" onclick="%s">Go</button>`

	scene("prompt shows its default, and has the focus", fmt.Sprintf(button, `note('got ' + prompt('Who?', 'Ann'))`),
		func(t *testing.T, person onlooker, agent *testkit.Skeg, site *testkit.Site) {
			agent.OK("click", "button")
			person.reads(".tab", "Needs you")
			person.until(`document.activeElement.value === 'Ann'`)
			person.types("Backspace", "Enter")
			site.Saw("got ")
		})

	scene("closed tabs are explained", "", func(t *testing.T, person onlooker, agent *testkit.Skeg, _ *testkit.Site) {
		person.OK("check", "#follow")
		agent.OK("tab", "close")
		person.sees("This tab was closed")
		person.Want("Tab closed", "get", "text", "#connection")
		person.Want("closed", "get", "text", "#name")
	})

	scene("network loss is no dead link", "", func(t *testing.T, person onlooker, agent *testkit.Skeg, _ *testkit.Site) {
		link, err := url.Parse(agent.OK("view"))
		testkit.Must(t, err)
		port, _ := strconv.Atoi(link.Port())
		through, cut := relay(t, port)
		person.OK("open", "http://"+through+"/#"+link.Fragment)
		person.reads("#connection", "Live")
		person.Eval(`said = ''; new MutationObserver(() => { said += document.body.innerText }).observe(document.body, {subtree: true, childList: true}); 0`)
		cut()
		person.until(`said.includes('connection is lost') && connection.innerText === 'Live'`)
		testkit.Lacks(t, person.Eval("said"), "no longer works")
		person.OK("open", "http://"+link.Host+"/#token=wrong")
		person.sees("This link no longer works")
		person.OK("open", "about:blank")
		person.OK("open", link.String())
	})

	scene("viewers know who is in control", "", func(t *testing.T, person onlooker, agent *testkit.Skeg, _ *testkit.Site) {
		person.presses("Take over")
		person.presses("Hand back")
		person.sees("handed back")
		orders(t, agent, "pause")
		person.reads("#notice", "Paused.")
		orders(t, agent, "takeover")
		person.reads("#notice", "another viewer")
	})

	scene("double click on Done", "", func(t *testing.T, person onlooker, agent *testkit.Skeg, _ *testkit.Site) {
		waiting := inBackground(agent, "handoff", "Please look")
		person.presses("Done")
		<-waiting
		person.until(`takeover.checkVisibility()`)
		person.clicksAgain(centreOf("takeover"), 2)
		person.presses("Pause")
		person.sees("A person paused")
		testkit.Lacks(t, agent.OK("log"), "took over")
	})

	scene("aimed Pause hits the tab that was shown", "", func(t *testing.T, person onlooker, agent *testkit.Skeg, _ *testkit.Site) {
		person.OK("check", "#follow")
		person.OK("hover", "#pause")
		agent.WithTab("first").Eval("'elsewhere'")
		person.sees("elsewhere")
		person.presses("Pause")
		person.sees("A person paused")
		testkit.Contains(t, agent.OK("log"), "paused")
	})

	scene("timeline shows what runs and waits", `<body onkeydown="window.over = true">`, func(t *testing.T, person onlooker, agent *testkit.Skeg, site *testkit.Site) {
		running := inBackground(agent, "wait", "--fn", "window.over")
		person.reads("aside li", "Running")
		waiting := inBackground(agent, "get", "title")
		person.reads("aside li", "Waiting for its turn")
		person.presses("Take over")
		person.reads("aside li", "Waiting: the tab is paused")
		dialViewer(t, agent).send(`{"tab":"timeline","type":"input_keyboard","eventType":"keyDown","key":"a"}`)
		<-running
		person.presses("Hand back")
		<-waiting
		person.until(`!/Running|Waiting/.test(document.querySelector('aside').innerText)`)
	})

	scene("popup of a handoff needs the person", fmt.Sprintf(button, `window.open('/in')`), func(t *testing.T, person onlooker, agent *testkit.Skeg, site *testkit.Site) {
		site.Page("/in", "<title>Sign in</title>"+fmt.Sprintf(button, `note('signed in'); note.last.then(() => window.close())`))
		waiting := inBackground(agent, "handoff", "Please sign in")
		person.reads("#notice", "Please sign in")
		person.clicksInPage(50, 50)
		person.until(`[...document.querySelectorAll('.tab')].some(el => /Sign in\s+Needs you/.test(el.innerText))`)
		person.reads("#title", "Sign in")
		person.clicksInPage(50, 50)
		site.Saw("signed in")
		person.reads("#name", "popup")
		orders(t, agent, "handback")
		<-waiting
	})

	scene("phone", `<select style="position:fixed;left:900px;top:0;width:200px;height:60px" onchange="note(value)"><option>Oslo<option>Bergen</select>
		<iframe style="position:fixed;left:500px;top:0;border:0" src="{{OTHER}}/card"></iframe>`+
		fmt.Sprintf(button, `note(confirm('Terms and more terms. '.repeat(300)))`),
		func(t *testing.T, person onlooker, agent *testkit.Skeg, site *testkit.Site) {
			site.Page("/card", `<select style="width:200px;height:60px" onchange="note(value)"><option>May<option>June</select>`)
			agent.OK("reload")
			person.OK("set", "viewport", "390", "700")
			defer person.OK("set", "viewport", "1280", "720")
			person.presses("Take over")
			person.sees("You are in control")
			t.Run("a long dialog's buttons are in reach", func(t *testing.T) {
				person := person.in(t)
				person.clicksInPage(50, 50)
				person.presses("OK")
				site.Saw("true")
				person.until(`!dialog.checkVisibility()`)
			})
			t.Run("a dropdown is chosen from by tapping", func(t *testing.T) {
				person := person.in(t)
				for option, x := range map[string]int{"Bergen": 1000, "June": 600} {
					person.clicksInPage(x, 30)
					person.presses(option)
					site.Saw(option)
					person.until(`!document.querySelector('#list').checkVisibility()`)
				}
			})
			person.presses("Zoom")
			person.until(`document.querySelector('#screen').width > 1200 && document.documentElement.scrollWidth <= innerWidth`)
			person.Eval("pane.scrollTo(100, 0)")
			person.clicksInPage(150, 50)
			person.presses("Cancel")
			site.Saw("false")
			person.until(`!dialog.checkVisibility()`)
			person.presses("Fit")
			person.until(`document.querySelector('#screen').width < 390`)
			for i, event := range []string{"touchStart", "touchMove", "touchMove"} {
				y := person.Eval(`document.querySelector('#screen').getBoundingClientRect().y + 60`)
				person.hands.send(fmt.Sprintf(`{"tab":%q,"type":"input_touch","eventType":%q,"touchPoints":[{"x":%d,"y":%s},{"x":%d,"y":%[4]s}]}`, person.Tab, event, 170-40*i, y, 210+40*i))
			}
			person.until(`document.querySelector('#screen').width > 600`)
			person.hands.send(fmt.Sprintf(`{"tab":%q,"type":"input_touch","eventType":"touchEnd"}`, person.Tab))
		})

	t.Run("the last picture of a burst comes", func(t *testing.T) {
		agent := daemon.For(t).WithTab("burst")
		agent.Open(`<canvas id=noise width=1280 height=300></canvas><script>
			const pen = noise.getContext('2d'), dots = pen.createImageData(1280, 300);
			async function burst(colour) {
				for (let i = 0; i < 6; i++) {
					dots.data.forEach((_, at) => dots.data[at] = Math.random() * 256);
					pen.putImageData(dots, 0, 0);
					await new Promise(requestAnimationFrame);
				}
				document.body.style.background = colour;
			}</script>`)
		screen := dialViewer(t, agent)
		var status struct {
			Tabs []struct{ TabID, Name string }
		}
		agent.Data(&status, "tab", "list")
		screen.send(`{"type":"show","tab":"` + status.Tabs[len(status.Tabs)-1].TabID + `"}`)
		agent.Eval(`burst("red")`)
		screen.awaitColour(0)
		agent.OK("tab", "close")
	})

	scene("crashes are explained, and a pause outlasts them", "<title>Kept</title>", func(t *testing.T, person onlooker, agent *testkit.Skeg, _ *testkit.Site) {
		killNine(t, offspring(browserOf(agent), "--type=renderer")...)
		person.sees("This tab has crashed")
		person.Want("Tab crashed", "get", "text", "#connection")
		agent.OK("get", "title")
		person.reads("aside li", "the tab had crashed")
		person.presses("Pause")
		person.sees("A person paused")

		killNine(t, browserOf(agent))
		person.sees("The browser has ended")
		waiting := inBackground(agent, "get", "title")
		person.reads("aside li", "Waiting: the tab is paused")
		person.presses("Resume")
		testkit.Contains(t, (<-waiting).Stdout, "Kept")
	})
}

func TestViewerAndLogAcrossDaemons(t *testing.T) {
	t.Parallel()
	agent := testkit.Private(t)
	path := actionlog.Path(agent.Layout)
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(t, os.WriteFile(path, []byte(`{"v":2,"time":"2024-03-05T12:00:00Z","run":"OLD","seq":1,"face":"cli","tab":"old","tabId":"t1","command":"reload"}`+"\n"), 0o600))
	site := agent.Open(`<input type=password>`)
	held := agent.WithTab("held")
	held.Open("<title>Held</title>")
	orders(t, held, "pause")
	testkit.Eventually(t, "the tab is paused", func() bool { return strings.Contains(held.OK("log"), "paused") })
	interrupted := hangingIn(agent, site)
	killNine(t, runningDaemon(t, agent), browserOf(agent))
	interrupted()

	t.Run("the default tab has the name that the viewer gives it", func(t *testing.T) {
		testkit.Contains(t, agent.For(t).WithTab("default").OK("log"), "open "+site.URL)
	})
	cutOff := func(t *testing.T) {
		if log := agent.For(t).OK("log", "--failed"); strings.Count(log, "the daemon was killed during the command") != 1 || !strings.Contains(log, "hanging") {
			t.Errorf("the log is:\n%s", log)
		}
	}
	t.Run("a command that was cut off is logged", cutOff)

	waiting := inBackground(held, "get", "title")
	own := testkit.New(t)
	person := onlooker{own, dialViewer(t, own)}
	person.OK("open", agent.OK("view"))
	t.Run("the timeline has earlier days", func(t *testing.T) { person.in(t).reads("aside li", "2024") })
	t.Run("the next daemon logs it once", cutOff)
	t.Run("the pause holds", func(t *testing.T) {
		person := person.in(t)
		person.presses("held")
		person.reads("aside li", "Waiting: the tab is paused")
		person.presses("Resume")
		testkit.Contains(t, (<-waiting).Stdout, "Held")
	})
	t.Run("skeg kill is logged too, and lifts a pause", func(t *testing.T) {
		agent, held := agent.For(t), held.For(t)
		interrupted := hangingIn(agent, site)
		person.in(t).presses("Pause")
		person.in(t).reads("#notice", "Paused.")
		agent.OK("kill")
		interrupted()
		testkit.Contains(t, agent.OK("log", "--last", "1"), "hanging", string(fault.Canceled))
		if _, err := os.Stat(filepath.Join(held.Layout.Sys(), "main.paused")); err == nil {
			t.Error("the pause is still there")
		}
	})
}
