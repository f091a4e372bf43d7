package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"skeg/internal/effect"
	"skeg/internal/snapshot"
)

// View says what a walk of the page must find out.
type View struct {
	// Scope, if set, is the one element to walk.
	Scope *Target
	// Interactive leaves out the text that no agent needs in order to act.
	Interactive bool
	// Geometry marks the lines that are on screen.
	Geometry bool
	URLs     bool
	// Prose keeps the spacing and inline marks that Markdown needs, and has no refs.
	Prose bool
}

type frameView struct {
	pageFacts
	suspicion
	Lines   []snapshot.Line `json:"lines"`
	Repeats []repeat        `json:"repeats"`
	Edition int             `json:"edition"`
	Modal   *snapshot.Line  `json:"modal"`
	Banner  bool            `json:"banner"`
	Late    lateChanges     `json:"late"`
	world   *world
	// children are the views of the frames that Lines show, by the line's index. A failed one is nil.
	children map[int]*frameView
}

// Snapshot walks the page and its frames. earlier is what has happened since the last report and the walk cannot show.
func (t *Tab) Snapshot(ctx context.Context, view View) (page snapshot.Page, earlier *effect.Events, err error) {
	var root *frameView
	err = t.persist(ctx, 0, func() error {
		var scope element
		if view.Scope != nil {
			scope, err = t.find(ctx, *view.Scope)
		} else {
			scope.world, err = t.scopeWorld(ctx)
		}
		if err == nil {
			root, err = viewFrame(ctx, scope.world, scope.ID, view)
		}
		if err != nil {
			return err
		}
		(&frameTour{tab: t, view: view}).viewChildren(ctx, root, 0)
		return context.Cause(ctx)
	})
	if err != nil {
		return page, nil, err
	}
	page = snapshot.Page{Title: root.Title, URL: root.URL, Screen: root.Screen, Screens: root.Screens}
	t.mu.Lock()
	f := root.world.frame
	page.Status = t.work.Document(f.loader).Status
	if f.failure != "" {
		page.URL, page.Warnings = f.url, []string{"this is the browser's error page: " + f.failure}
	}
	if t.pdfIn(f) != nil {
		page.Warnings, root.Lines = append(page.Warnings, holdsPDF), nil
	}
	if f.stage < parsed && f == t.main {
		page.Warnings = append(page.Warnings, "the page is still loading")
	}
	t.mu.Unlock()
	if root.Modal != nil {
		page.Modal = root.Modal.Label()
	}
	if root.Banner {
		page.Warnings = append(page.Warnings, "a cookie banner is showing; skeg dismiss answers it")
	}
	if view.Prose {
		t.splice(&page, root, snapshot.Line{Depth: -1, Flags: snapshot.OnScreen}, &snapshot.Difference{})
		return page, nil, nil
	}
	t.drainInto(&t.untold)
	t.splice(&page, root, snapshot.Line{Depth: -1, Flags: snapshot.OnScreen}, &t.untold.difference)
	root.world.trimRefs(ctx)
	// The snapshot itself shows where the tab is and what is in it, but for the text that it leaves out.
	late := &t.untold.difference
	late.Added = slices.DeleteFunc(late.Added, func(line snapshot.Line) bool {
		prose := line.Role == "text" || snapshot.IsCell(line.Role) && !line.Is(snapshot.Control)
		return !view.Interactive || !prose || shows(page, cmp.Or(line.Name, line.Text))
	})
	late.Passed = slices.DeleteFunc(late.Passed, func(text string) bool { return shows(page, text) })
	late.Moved, late.Unsent, t.untold.Navigation = nil, 0, nil
	return page, t.takeUntold(false), nil
}

// shows reports whether the words stand in a line that every kind of snapshot prints.
func shows(page snapshot.Page, words string) bool {
	return slices.ContainsFunc(page.Lines, func(line snapshot.Line) bool {
		printed := line.Flags&(snapshot.Control|snapshot.Message) != 0 || line.Role == "heading"
		return printed && slices.Contains([]string{line.Name, line.Text}, words) || slices.Contains(strings.Split(line.Row, " · "), words)
	})
}

func viewFrame(ctx context.Context, w *world, scope int, view View) (*frameView, error) {
	method := "snapshot"
	if view.Prose {
		method = "prose"
	}
	var late lateChanges
	v, err := walk(ctx, w, func(again bool) (frameView, error) {
		held := read(w.tab, func() sentLines { return w.sent })
		v, err := ask[frameView](ctx, w, method, struct {
			Scope       int  `json:"scope"`
			Interactive bool `json:"interactive"`
			Geometry    bool `json:"geometry"`
			URLs        bool `json:"urls"`
			Held        int  `json:"held"`
		}{scope, view.Interactive, view.Geometry, view.URLs, held.edition})
		if err == nil && !view.Prose {
			v.Lines = held.around(v.Lines, v.Repeats)
			w.tab.mu.Lock()
			w.sent = sentLines{v.Edition, v.Lines}
			w.tab.mu.Unlock()
		}
		if !again {
			late = v.Late
		}
		return v, err
	})
	if err != nil {
		return nil, err
	}
	v.world, v.Late, v.children = w, late, map[int]*frameView{}
	return &v, nil
}

// splice appends a frame's lines below the line that shows it, numbering refs in document order.
func (t *Tab) splice(page *snapshot.Page, v *frameView, owner snapshot.Line, late *snapshot.Difference) {
	page.Lines = slices.Grow(page.Lines, len(v.Lines))
	for i, line := range v.Lines {
		line.Depth += owner.Depth + 1
		line.Flags |= owner.Flags & (snapshot.Behind | snapshot.Covered)
		if !owner.Is(snapshot.OnScreen) {
			line.Flags &^= snapshot.OnScreen
		}
		if !line.Is(snapshot.Control) && line.Role != "iframe" {
			line.Flags &^= snapshot.Covered
		}
		v.world.number(&line)
		child, asked := v.children[i]
		if asked {
			line.States = nil // it is no longer empty, which is a frame's only state
		}
		if line.Role == "iframe" {
			line.Hint = t.frameHint(page, line, child, asked)
		}
		page.Lines = append(page.Lines, line)
		if child != nil {
			t.splice(page, child, line, late)
		}
	}
	late.Join(v.world.takeLate(v.Late))
}

func (t *Tab) frameHint(page *snapshot.Page, line snapshot.Line, child *frameView, asked bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	f := t.frames[line.Frame]
	if f == nil {
		return "not loaded"
	}
	if kind := captchaKind(f.url); kind != "" {
		if warning := captchaWarning(kind); !slices.Contains(page.Warnings, warning) {
			page.Warnings = append(page.Warnings, warning)
		}
		return "captcha"
	}
	switch {
	case f.failure != "":
		return "failed to load: " + f.failure
	case t.pdfIn(f) != nil:
		if !slices.Contains(page.Warnings, framesPDF) {
			page.Warnings = append(page.Warnings, framesPDF)
		}
		return pdfHint
	case line.Has("empty"):
	case !asked:
		return fmt.Sprintf("not shown: frames are followed %d deep", MaxFrameDepth)
	case child == nil:
		return "not shown: it is still loading or does not answer"
	case child.Modal != nil:
		page.Modal = strings.TrimPrefix(page.Modal+", "+child.Modal.Label(), ", ")
	}
	return ""
}

// frameLines is the content of a frame that an action has brought up.
func (t *Tab) frameLines(ctx context.Context, id string) []snapshot.Line {
	var page snapshot.Page
	if v := (&frameTour{tab: t}).viewChild(ctx, id, 1); v != nil {
		t.splice(&page, v, snapshot.Line{}, &snapshot.Difference{})
	}
	return slices.DeleteFunc(page.Lines, func(line snapshot.Line) bool { return line.Name == "" && line.Text == "" && line.Ref == 0 })
}
