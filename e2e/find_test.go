package e2e

import (
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestFindActsOnWhatItNames(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<body onclick="note('click ' + event.target.id); out.textContent += '.'" oninput="note(event.target.id + '=' + event.target.value)">
		<button id=save>Save</button><button id=draft>Save draft</button><span id=words>Plain words</span>
		<label>E-mail <input id=mail></label><input id=search placeholder="Search here">
		<img id=logo alt="Our logo" width=30 height=30 src="data:,"><span id=badge title=Badge>b</span>
		<span id=chip data-testid=chip>c</span><span id=chips data-testid=chips>d</span>
		<input id=agree type=checkbox aria-label=Agree><p onmousemove="note('hover')">Rest here</p><output id=out></output>`)
	for _, c := range []struct {
		saw  string
		line []string
	}{
		{"click draft", []string{"find", "role", "button", "--name", "DRAFT"}},
		{"click save", []string{"find", "role", "button", "click", "--name", "Save", "--exact"}},
		{"click words", []string{"find", "text", "plain WORDS"}},
		{"mail=two words", []string{"find", "label", "mail", "fill", "two", "words"}},
		{"search=ab", []string{"find", "placeholder", "Search here", "type", "ab", "--exact"}},
		{"click logo", []string{"find", "alt", "logo"}},
		{"click badge", []string{"find", "title", "Badge"}},
		{"click chip", []string{"find", "testid", "chip"}},
		{"click save", []string{"find", "first", "button"}},
		{"click draft", []string{"find", "last", "button"}},
		{"click words", []string{"find", "nth", "-4", "span"}},
		{"agree=on", []string{"find", "label", "Agree", "check"}},
		{"hover", []string{"find", "text", "Rest here", "hover"}},
	} {
		s.OK(c.line...)
		site.Saw(c.saw)
	}
	s.Want("Save draft", "find", "nth", "1", "button", "text")
	testkit.Contains(t, s.Fails(fault.Ambiguous, "find", "role", "button", "--name", "Save").Error, "matched 2 elements")
	s.Fails(fault.BadArgument, "find", "text", "Plain", "words")
	s.Fails(fault.MissingArguments, "find", "label", "mail", "fill")
	s.Want("two words", "get", "value", "#mail")
}

func TestKeysAndButtonsStayDownUntilLetGo(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<input id=field autofocus onkeydown="note('down ' + event.key)" onkeyup="note('up ' + event.key)">
		<div style="position:fixed; left:0; top:100px; width:300px; height:300px" oncontextmenu="return false"
		onmousedown="event.preventDefault(); note('press ' + [event.button, event.clientX, event.clientY, event.shiftKey])"
		onmousemove="note('move ' + [event.clientX, event.buttons])" onmouseup="note('release ' + event.button)"
		onwheel="note('wheel ' + [event.deltaY, event.deltaX])"></div>`)
	s.OK("focus", "#field")
	s.OK("keyboard", "type", "a", "b")
	s.OK("keyboard", "inserttext", "日z")
	s.Want("a b日z", "get", "value", "#field")
	s.OK("keydown", "Shift")
	s.OK("mouse", "move", "40", "120")
	s.OK("mouse", "down")
	s.OK("mouse", "move", "90", "120")
	s.OK("mouse", "up")
	s.OK("keyup", "Shift")
	s.OK("mouse", "down", "right")
	s.OK("mouse", "up", "right")
	s.OK("mouse", "wheel")
	s.OK("mouse", "wheel", "-30", "10")
	s.OK("mouse", "wheel", "1e200", "-1e200")
	s.OK("mouse", "down")
	s.OK("mouse", "up")
	site.Saw("down a", "up b", "down Shift", "press 0,40,120,true", "move 90,1", "release 0", "up Shift", "press 2,90,120,false", "release 2", "wheel 100,0", "wheel -30,10",
		"wheel 33554432,-33554432", "press 0,90,120,false", "release 0")
	testkit.Lacks(t, strings.Join(site.Notes(), "\n"), "down z")
	s.Fails(fault.BadKey, "keydown", "Control+a")
}

func TestClipboardIsSharedWithPagesButNotOpenedToThem(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(`<input id=from value="copied text"><input id=to>`)
	s.OK("clipboard", "write", "Zoë", "日本")
	s.Want("Zoë 日本", "clipboard", "read")
	s.OK("focus", "#to")
	s.OK("clipboard", "paste")
	s.Want("Zoë 日本", "get", "value", "#to")
	s.Eval("from.focus(), from.select()")
	s.OK("clipboard", "copy")
	s.Want("copied text", "clipboard", "read")
	if state := s.Eval("(await navigator.permissions.query({name: 'clipboard-read'})).state"); state == "granted" {
		t.Fatal("the site may read the clipboard")
	}
}

func TestPushstateTellsTheRouterAndAsksNoServer(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<h1>Home</h1><script>onpopstate = () => document.querySelector('h1').textContent = location.pathname</script>`)
	testkit.Contains(t, s.OK("pushstate", "/orders"), `heading "/orders"`)
	s.Want(site.URL+"/orders", "get", "url")
	if len(site.Requests("/orders")) > 0 {
		t.Fatal("the server was asked")
	}
	s.Fails(fault.BadURL, "pushstate", site.Other+"/orders")
}

func TestDiffAndDeltaShowOnlyChanges(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(`<header><h1>Before</h1></header><header></header><p>Prose</p><script>for (let i = 0; i < 30; i++) document.write('<button>Row ' + i + '</button>')</script>`)
	s.Write("saved.txt", "\ufeff"+strings.ReplaceAll(s.OK("snapshot")+"\n", "\n", "\r\n"))
	s.Want("No changes", "diff", "snapshot", "-b", "saved.txt")
	s.OK("snapshot", "-i")
	s.Want("No changes", "diff", "snapshot")
	s.Eval("document.querySelector('h1').textContent = 'After'")
	var diff struct {
		Changed             bool
		Diff                string
		Additions, Removals int
	}
	if s.Data(&diff, "diff", "snapshot"); !diff.Changed || diff.Additions != 1 || diff.Removals != 1 {
		t.Fatalf("%+v", diff)
	}
	testkit.Contains(t, diff.Diff, "\n-- heading \"Before\"", "\n+- heading \"After\"")
	testkit.Contains(t, s.OK("snapshot", "-i", "--delta"), "unchanged")
	s.Eval("document.body.lastElementChild.disabled = true")
	delta := s.OK("snapshot", "-i", "--delta")
	testkit.Contains(t, delta, `+- button "Row 29"`, "[disabled]")
	testkit.Lacks(t, delta, `"Row 3"`)
	testkit.Contains(t, s.OK("snapshot", "-i", "--delta", "--full"), `"Row 3"`)
	testkit.Contains(t, s.OK("snapshot", "--delta"), `"Row 3"`, "Prose")
}
