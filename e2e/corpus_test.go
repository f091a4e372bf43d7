package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/chrome"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/testkit"
)

// eachSavedPage opens every page of the folders under ../shared/pages in turn.
func eachSavedPage(t *testing.T, folders []string, test func(t *testing.T, s *testkit.Skeg, url string)) {
	root := testkit.Shared(t, "pages")
	site := testkit.Serve(t, nil)
	site.Handle("/saved/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		http.ServeFile(w, r, filepath.Join(root, strings.TrimPrefix(r.URL.Path, "/saved/")))
	})
	site.Handle("/_/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Elsewhere</title>") })
	s := testkit.New(t)
	for _, folder := range folders {
		files, err := filepath.Glob(filepath.Join(root, folder, "*.html"))
		if err != nil || len(files) == 0 {
			t.Fatalf("no pages in %s: %v", folder, err)
		}
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				url := site.URL + "/saved/" + folder + "/" + filepath.Base(file)
				s.For(t).OK("open", url)
				test(t, s.For(t), url)
			})
		}
	}
}

type snapshotData struct {
	Snapshot string
	Refs     map[string]struct{ Role, Name, Row string }
	Next     *struct{ From, Until int }
}

// TestSavedPages is the longest test. It is not parallel, so that it starts first and does not run on alone at the end.
func TestSavedPages(t *testing.T) {
	testkit.Shared(t, "pages")
	session := oracle(t)
	total, matched := 0, 0
	eachSavedPage(t, []string{"wpt/name", "wpt/role", "real", "more"}, func(t *testing.T, s *testkit.Skeg, url string) {
		var whole snapshotData
		s.Data(&whole, "snapshot", "--all")
		theirs := chromesControls(t, session, url)
		total, matched = total+len(theirs), matched+matchControls(t, whole, theirs)
		if !strings.Contains(url, "/wpt/") {
			checkNoTextIsLost(t, s, whole)
			runCoreLoop(t, s)
		}
	})
	if t.Logf("%d of %d controls match Chrome's", matched, total); total < 5000 {
		t.Errorf("Chrome listed only %d controls", total)
	}
}

func runCoreLoop(t *testing.T, s *testkit.Skeg) {
	field := regexp.MustCompile(`(?m)- (?:textbox|searchbox).*?\[ref=(e\d+)\](?:$|:| \[(?:required|nth))`)
	link := regexp.MustCompile(`(?m)- link "[^"]+" \[ref=(e\d+)\](?: \[nth=\d+\])? \[url=http[^#\]]+\]`)
	seen := s.OK("snapshot", "-i", "-u")
	if found := field.FindStringSubmatch(seen); found != nil {
		s.OK("fill", "@"+found[1], "test@example.com")
		s.Want("test@example.com", "get", "value", "@"+found[1])
	}
	links := link.FindAllStringSubmatch(seen, -1)
	if effect := s.OK("click", "@"+links[len(links)/2][1]); !strings.Contains(effect, "navigated:") && !strings.Contains(effect, "new tab:") {
		t.Errorf("the link led nowhere:\n%s", effect)
	}
	s.OK("screenshot", "page.png")
	if picture, _ := os.ReadFile(s.Path("page.png")); !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Error("page.png is not a PNG")
	}
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func checkNoTextIsLost(t *testing.T, s *testkit.Skeg, whole snapshotData) {
	const visibleTexts = `(() => {
		const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
		while (walker.nextNode()) {
			range.selectNode(walker.currentNode);
			const box = range.getBoundingClientRect(), el = walker.currentNode.parentElement;
			let clipped = false;
			for (let up = el; up != document.body; up = up.parentElement) {
				const style = getComputedStyle(up);
				clipped ||= (style.overflow != 'visible' && style.display != 'inline' && (up.clientHeight < 2 || up.clientWidth < 2)) || style.clip != 'auto';
			}
			if (box.width > 1 && box.right > 0 && box.bottom > 0 && !clipped && el.checkVisibility({visibilityProperty: true, opacityProperty: true})) texts.push(walker.currentNode.data);
		}
		return texts;
	})()`
	var texts struct{ Result []string }
	s.Data(&texts, "eval", visibleTexts)
	shown := squeeze(strings.ReplaceAll(whole.Snapshot, `\n`, ""))
	for _, text := range texts.Result {
		if !strings.Contains(shown, squeeze(text)) {
			t.Errorf("lost: %.80q", text)
		}
	}
}

func TestContinuationsAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	eachSavedPage(t, []string{"real"}, func(t *testing.T, s *testkit.Skeg, url string) {
		if strings.Contains(url, "wikipedia") || strings.Contains(url, "archive") {
			t.Skip("scores of pieces; make bench covers these")
		}
		s.OK("scroll", "down", "1500")
		var whole snapshotData
		s.Data(&whole, "snapshot")
		pieces := map[int]string{}
		for args := []string{}; ; {
			var piece snapshotData
			s.Data(&piece, append([]string{"snapshot", "--budget", "2000"}, args...)...)
			text, note, cut := strings.Cut(piece.Snapshot, "\nlines ")
			start, _ := strconv.Atoi(strings.Split(note, " ")[0])
			if !cut && len(args) > 0 {
				start, _ = strconv.Atoi(args[1])
			}
			if pieces[start] = text; piece.Next == nil {
				break
			}
			args = []string{"--from", strconv.Itoa(piece.Next.From), "--until", strconv.Itoa(piece.Next.Until)}
		}
		var joined strings.Builder
		for start := range 100000 {
			joined.WriteString(pieces[start])
		}
		// A line longer than half the budget goes on as a text line.
		plain := strings.NewReplacer("- text: ", "")
		if len(pieces) < 2 || squeeze(plain.Replace(joined.String())) != squeeze(plain.Replace(whole.Snapshot)) {
			t.Errorf("%d pieces do not add up to the whole", len(pieces))
		}
	})
}

func TestNamesAndRolesFollowTheW3C(t *testing.T) {
	t.Parallel()
	for _, kind := range []struct{ folder, attribute string }{{"wpt/name", "data-expectedlabel"}, {"wpt/role", "data-expectedrole"}} {
		total, held := 0, 0
		eachSavedPage(t, []string{kind.folder}, func(t *testing.T, s *testkit.Skeg, _ string) {
			selector := "[" + kind.attribute + "]"
			var cases struct {
				Data []struct{ Want, Title string }
			}
			s.Data(&cases, "extract", "--rows", selector, "want=@"+kind.attribute, "title=@data-testname")
			for i, c := range cases.Data {
				// There are hundreds, so they are asked without a process for each.
				args := fmt.Appendf(nil, `{"target": "%s >> nth=%d"}`, selector, i)
				reply, err := s.Client().Call(t.Context(), engine.Request{Command: "describe", Args: args, Tab: s.Tab, Wait: testkit.Patience})
				testkit.Must(t, err)
				var got struct{ Role, Name string }
				testkit.Must(t, json.Unmarshal(reply.Data, &got))
				answer, same := got.Name, strings.NewReplacer()
				if kind.folder == "wpt/role" {
					answer, same = got.Role, strings.NewReplacer("none", "generic", "presentation", "generic", "image", "img")
				}
				// Chrome trims outer non-breaking spaces too, which the folder's rules allow.
				if total++; slices.Equal(strings.Fields(same.Replace(answer)), strings.Fields(same.Replace(c.Want))) {
					held++
				} else {
					t.Logf("%s: got %q, want %q", c.Title, answer, c.Want)
				}
			}
		})
		if t.Logf("%s: %d of %d hold", kind.folder, held, total); held*100 < total*95 || total < 100 {
			t.Errorf("%s: only %d of %d hold", kind.folder, held, total)
		}
	}
}

// oracle is a second browser, asked for Chrome's own accessibility tree.
func oracle(t *testing.T) *cdp.Session {
	launch := config.Launch{Headed: new(false), ExecutablePath: testkit.Browser(t)}
	instance, err := chrome.Start(t.Context(), launch, config.Layout{Base: t.TempDir()})
	testkit.Must(t, err)
	conn := cdp.Open(instance.Transport)
	t.Cleanup(func() {
		testkit.Must(t, conn.Close())
		testkit.Must(t, instance.Wait(context.Background()))
	})
	created, err := cdp.Call(t.Context(), conn.Browser(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	testkit.Must(t, err)
	attached, err := cdp.Call(t.Context(), conn.Browser(), target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	testkit.Must(t, err)
	return conn.Browser().Child(string(attached.SessionID))
}

func askOracle[R any](t *testing.T, session *cdp.Session, method string, params map[string]any) R {
	result, err := cdp.Call(t.Context(), session, cdp.Method[map[string]any, R](method), params)
	testkit.Must(t, err)
	return result
}

// chromesControls lists "role name" for each control that Chrome exposes and draws larger than a pixel within the page.
func chromesControls(t *testing.T, session *cdp.Session, url string) []string {
	loaded := make(chan struct{}, 1)
	defer cdp.On(session, "Page.loadEventFired", func(struct{}) { loaded <- struct{}{} })()
	askOracle[struct{}](t, session, "Page.enable", nil)
	askOracle[struct{}](t, session, "Emulation.setDeviceMetricsOverride", map[string]any{"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false})
	askOracle[struct{}](t, session, "Page.navigate", map[string]any{"url": url})
	<-loaded
	layout := askOracle[struct {
		Documents []struct {
			Nodes struct {
				IDs []int `json:"backendNodeId"`
			} `json:"nodes"`
			Layout struct {
				Nodes  []int       `json:"nodeIndex"`
				Bounds [][]float64 `json:"bounds"`
			} `json:"layout"`
		} `json:"documents"`
	}](t, session, "DOMSnapshot.captureSnapshot", map[string]any{"computedStyles": []string{}}).Documents[0]
	drawn := map[int]bool{}
	for i, box := range layout.Layout.Bounds {
		drawn[layout.Nodes.IDs[layout.Layout.Nodes[i]]] = box[2] > 1 && box[3] > 1 && box[0]+box[2] > 0 && box[1]+box[3] > 0
	}
	type value struct {
		Value string `json:"value"`
	}
	tree := askOracle[struct {
		Nodes []struct {
			Ignored bool  `json:"ignored"`
			Role    value `json:"role"`
			Name    value `json:"name"`
			Node    int   `json:"backendDOMNodeId"`
		} `json:"nodes"`
	}](t, session, "Accessibility.getFullAXTree", nil)
	roles := strings.Fields("button link textbox searchbox checkbox radio switch combobox listbox option menuitem menuitemcheckbox menuitemradio slider spinbutton tab treeitem")
	var controls []string
	for _, node := range tree.Nodes {
		if !node.Ignored && drawn[node.Node] && slices.Contains(roles, node.Role.Value) {
			controls = append(controls, node.Role.Value+" "+strings.Join(strings.Fields(node.Name.Value), " "))
		}
	}
	return controls
}

// matchControls counts Chrome's controls that the snapshot has with the same role and name, which must be 99%.
func matchControls(t *testing.T, ours snapshotData, theirs []string) int {
	have := map[string]int{}
	for _, ref := range ours.Refs {
		have[ref.Role+" "+strings.Join(strings.Fields(ref.Name), " ")]++
	}
	missing := slices.DeleteFunc(slices.Clone(theirs), func(control string) bool { have[control]--; return have[control] >= 0 })
	if len(missing)*100 > len(theirs) {
		t.Errorf("%d of %d controls are missing or differ: %q", len(missing), len(theirs), missing)
	}
	return len(theirs) - len(missing)
}
