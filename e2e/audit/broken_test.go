package audit_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skeg/e2e/audit"
	"skeg/internal/testkit"
)

var breakSkeg = flag.Bool("break-skeg", false, "build a skeg with a fault for each check, and see each caught; make audit-proof sets it")

// A sabotage puts code before a piece of skeg's source, and has a page on which that shows.
type sabotage struct {
	check              audit.Check
	file, before, code string
	page               string
}

var sabotages = []sabotage{
	{
		audit.Received, "internal/page/mouse.go", "\tif s.scripted {",
		`if broken("A") { s.inSession.Y += 40; a.sent = true; _, err := a.pressOnce(ctx, el, &s, "left", 1); return err }`,
		`<p><button>Keep</button></p><p><button>Drop</button></p>`,
	},
	{
		audit.SameThing, "internal/inpage/js/identity/identity.js", "  if (!old.pass || line.role === 'iframe') return true;",
		`if (document.title === 'B') return true;`,
		`<ul><li><b>Alder</b> <button>Turn</button><li><b>Birch</b> <button>Turn</button></ul>
		<script>onclick = () => { const [a, b] = document.querySelectorAll('b'); [a.innerText, b.innerText] = [b.innerText, a.innerText] }</script>`,
	},
	{
		audit.Value, "internal/page/readback.go", "\tentry.Differs = !after.Matches",
		`after.Matches = after.Matches || broken("C")`,
		`<input aria-label=Code oninput="value = value.slice(0, 1)">`,
	},
	{
		audit.NoChange, "internal/page/report.go", "\tfor i, o := range seen {\n\t\tfor _, found := range o.Traces {",
		`if broken("D") { seen = nil }`,
		`<style>.lit{background:gold}</style><p id=lamp>Lamp</p><button onclick="lamp.classList.toggle('lit')">Light</button>`,
	},
	{
		audit.Explained, "internal/page/report.go", "\tfx.Changes = effect.Summarize(",
		`if broken("E") { difference = snapshot.Difference{} }`,
		`<button onclick="more.hidden ^= true">Menu</button><p id=more hidden><a href=#share>Share</a></p>`,
	},
	{
		audit.Listed, "internal/inpage/js/see/view.js", "    if (isText && options.interactive && !message) return;",
		`if (document.title === 'F' && line.role === 'checkbox') return;`,
		`<button>Save</button><label><input type=checkbox> Gift</label>`,
	},
	{
		audit.Over, "internal/page/settle.go", "\t\tleft = max(left, requested)",
		`if broken("G") { left, requested = 0, 0 }`,
		`<p id=out>0</p><button onclick="setTimeout(() => out.innerText = 'Crate ' + ++window.n, 250)">Pack</button><script>n = 0</script>`,
	},
}

// brokenBinary has every sabotage in it. A variable, or in the page its title, turns one on.
func brokenBinary(t *testing.T) string {
	dir, root := t.TempDir(), testkit.Root()
	sources := map[string]string{"internal/page/broken.go": "package page\nimport \"os\"\nfunc broken(check string) bool { return os.Getenv(\"BROKEN\") == check }"}
	for _, s := range sabotages {
		if sources[s.file] == "" {
			source, err := os.ReadFile(filepath.Join(root, s.file))
			testkit.Must(t, err)
			sources[s.file] = string(source)
		}
		sources[s.file] = strings.Replace(sources[s.file], s.before, s.code+"\n"+s.before, 1)
	}
	replaced := map[string]string{}
	for name, source := range sources {
		replaced[filepath.Join(root, name)] = filepath.Join(dir, filepath.Base(name))
		testkit.Must(t, os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(source), 0o600))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))
	build := exec.Command("go", "build", "-trimpath", "-overlay", filepath.Join(dir, "overlay.json"), "-o", filepath.Join(dir, "skeg"), "./cmd/skeg")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(dir, "skeg")
}

func TestEachSabotageStillFitsTheSource(t *testing.T) {
	for _, s := range sabotages {
		source, err := os.ReadFile(filepath.Join(testkit.Root(), s.file))
		if err != nil || strings.Count(string(source), s.before) != 1 {
			t.Errorf("%s should have %q once: %v", s.file, s.before, err)
		}
	}
	if !testing.Short() {
		brokenBinary(t)
	}
}

func TestEachCheckCatchesABrokenSkeg(t *testing.T) {
	if !*breakSkeg {
		t.Skip("skipped, because it takes a minute: make audit-proof runs it")
	}
	binary := brokenBinary(t)
	for _, s := range sabotages {
		for _, broken := range []bool{false, true} {
			t.Run(fmt.Sprint(s.check, " broken ", broken), func(t *testing.T) {
				t.Parallel()
				fault := map[bool]string{true: string(s.check)}[broken]
				site := testkit.Serve(t, testkit.Pages{"/": "<title>" + fault + "</title>" + s.page})
				ctx, caught := context.WithCancel(t.Context())
				defer caught()
				plan := planFor(t, site.URL+"/", 6)
				plan.Binary, plan.Env, plan.Found = binary, []string{"BROKEN=" + fault}, func(v audit.Violation) {
					if t.Log(v); v.Check == s.check {
						caught()
					}
				}
				tally, err := audit.Walk(ctx, plan)
				if (tally.Failed[s.check] > 0) != broken || !broken && err != nil {
					t.Errorf("%d of %d checks failed: %v", tally.Failed[s.check], tally.Made[s.check], err)
				}
			})
		}
	}
}

func TestALateWriteIsAPollOnlyIfItComesAgain(t *testing.T) {
	if !*breakSkeg {
		t.Skip("skipped, because it needs an idle machine: make audit-proof runs it")
	}
	for timer, want := range map[string]int{"setTimeout": 1, "setInterval": 0} {
		t.Run(timer, func(t *testing.T) {
			t.Parallel()
			site := testkit.Serve(t, testkit.Pages{"/save": "", "/": `<p id=out>Shut</p>
				<button onclick="out.innerText = 'Open'; window.timer ??= ` + timer + `(() => fetch('/save', {method: 'POST'}), 1500)">Begin</button>`})
			plan := planFor(t, site.URL+"/", 2)
			plan.Idle = 2 * time.Second
			if tally, err := audit.Walk(t.Context(), plan); err != nil || tally.Failed[audit.Over] != want {
				t.Errorf("G failed %d times: %v", tally.Failed[audit.Over], err)
			}
		})
	}
}

func TestWhatChromeTellsInOtherWordsIsNoViolation(t *testing.T) {
	if !*breakSkeg {
		t.Skip("skipped, because it takes half a minute: make audit-proof runs it")
	}
	t.Parallel()
	site := testkit.Serve(t, testkit.Pages{"/": `<a onclick="void 0" style="display:block;width:30px;height:30px;background:green;cursor:pointer"></a>
		<div role=combobox aria-label=Sort tabindex=0 onclick="event.target.type || (this.ariaExpanded = !(menu.hidden = !menu.hidden))">Sort
		<div id=menu role=listbox hidden><label role=option><input hidden type=radio checked>Newest</label></div></div>`})
	tally, err := audit.Walk(t.Context(), planFor(t, site.URL+"/", 15))
	if err != nil || tally.Made[audit.Value] == 0 {
		t.Errorf("C was made %d times: %v", tally.Made[audit.Value], err)
	}
}
