package page

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// chooserPatience is how long a press may take to open a chooser.
const chooserPatience = 2 * time.Second

// upload is an action that gives files to a page.
type upload struct {
	*action
	paths []string
	// given says how the files have reached the page, and refusal why they have not.
	given, refusal string
	// held is what the file input holds afterwards, if there is one.
	held *heldFiles
	// picking is where the press was, once the page has called showOpenFilePicker.
	picking *spot
}

type heldFiles struct {
	Names   []string `json:"names"`
	Invalid bool     `json:"invalid"`
}

// Upload gives files to a file input, or to the chooser that a click on the target opens, or else drops them on it.
// Chrome does not check the paths.
func (t *Tab) Upload(ctx context.Context, target Target, paths []string) (Outcome, error) {
	el, err := t.find(ctx, target)
	if err != nil {
		return Outcome{}, err
	}
	input, direct, err := el.retarget(ctx, "file")
	if err != nil {
		return Outcome{}, err
	}
	u := &upload{paths: paths, refusal: "it was clicked, and the page moved on before it asked for a file"}
	outcome, err := t.act(ctx, func(a *action) error {
		if u.action = a; direct != nil {
			return u.toInput(ctx, input, *direct)
		}
		return a.prepare(ctx, target, need{edits: true}, func(s spot) error { return u.byPress(ctx, s) })
	})
	if err != nil {
		return outcome, err
	}
	return u.judge(outcome)
}

const takesNoDrop = "clicking it opened no file chooser, and it accepts no drop"

func (u *upload) judge(outcome Outcome) (Outcome, error) {
	names := make([]string, len(u.paths))
	for i, path := range u.paths {
		names[i] = filepath.Base(path)
	}
	switch label := outcome.Element.Label; {
	case u.given == "":
		err := notTaken(outcome, "%s took no file: %s", label, u.refusal).WithNext("skeg snapshot -i, to find the control that takes files")
		if u.refusal == takesNoDrop {
			err.Code = fault.WrongElement
		}
		return outcome, err
	case u.held == nil:
		outcome.as(effect.Sent, u.given)
	case slices.Equal(u.held.Names, names):
		outcome.as(effect.Confirmed, "")
	case len(u.held.Names) > 0:
		for i, name := range u.held.Names {
			u.held.Names[i] = snapshot.Quote(name)
		}
		outcome.as(effect.Adjusted, "the page changed the choice: it holds "+snapshot.Shorten(strings.Join(u.held.Names, ", "), 300))
	case u.held.Invalid:
		return outcome, notTaken(outcome, "the page refused the choice: %s is empty and marked invalid", label).WithNext("check which files it wants")
	default:
		outcome.as(effect.Sent, "the page emptied the field, as pages do both when they take a file and when they refuse it")
	}
	return outcome, nil
}

func (u *upload) toInput(ctx context.Context, input element, f field) error {
	if len(u.paths) > 1 && !f.Multiple {
		return oneFileOnly(input, u.paths)
	}
	if enabled, _, err := value[bool](ctx, input, "enabled", ""); err != nil {
		return err
	} else if !enabled {
		return obstacle{Problem: "disabled"}.explain(input, input.world)
	}
	u.evident = true
	if err := u.begin(ctx, input, true); err != nil {
		return err
	}
	params := input.world.params("elementOf", input.ID)
	params.ObjectGroup = input.world.objectGroup()
	defer input.world.releaseObjects()
	object, err := input.world.invoke(ctx, params)
	if err != nil {
		return err
	}
	return u.fill(ctx, input.world, object.ObjectID)
}

// fill gives the files to an input, and has it read back.
func (u *upload) fill(ctx context.Context, w *world, input runtime.RemoteObjectID) error {
	if err := w.do(ctx, "watchFileInput", nil, input); err != nil {
		return err
	}
	u.afterwards = func(ctx context.Context, _ *field) { u.held, _ = ask[*heldFiles](ctx, w, "readFileInput", nil) } // else it has gone
	u.sent, u.evident, u.gaveFiles, u.given = true, true, true, wentAway
	return w.setFiles(ctx, dom.SetFileInputFilesParams{Files: u.paths, ObjectID: input})
}

// byPress drops only if the press opens no chooser, since many pages accept a drop anywhere and do nothing with it.
func (u *upload) byPress(ctx context.Context, s spot) error {
	t, w := u.tab, u.target.world
	w.post("watchFileDrop", nil)
	defer w.post("endFileDrop", nil)
	withdraw, err := w.standInForPicker(ctx)
	if err != nil {
		return err
	}
	defer withdraw()
	if err := u.press(ctx, u.target, s, Press{}); err != nil {
		return err
	}
	if _, err := t.waitUpTo(ctx, chooserPatience, func() bool { return t.chooser != nil || u.isLeaving() }); err != nil {
		return err
	}
	var c *chooser
	t.update(func() { c, t.chooser = t.chooser, nil })
	switch {
	case c == nil && read(t, u.isLeaving):
		return nil
	case c == nil:
		u.refusal = takesNoDrop
		return u.drop(ctx, "the files were dropped on it, and it has no field that could be read back")
	case len(u.paths) > 1 && c.Mode != "selectMultiple":
		return oneFileOnly(u.target, u.paths)
	case c.standIn:
		u.picking, u.refusal = &s, "the page called showOpenFilePicker, but the files could not be handed over"
		return u.drop(ctx, "showOpenFilePicker returned the files to the page, which has no field that could be read back")
	case c.Node == 0:
		u.refusal = "it opened a chooser with no file input behind it, which only a person at the window can answer"
		return nil
	}
	return u.answer(ctx, *c)
}

func (u *upload) answer(ctx context.Context, c chooser) error {
	w, err := u.tab.worldByID(ctx, c.Frame)
	if err != nil {
		return err
	}
	defer w.releaseObjects()
	input, err := cdp.Call(ctx, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: c.Node, ExecutionContextID: w.context, ObjectGroup: w.objectGroup()})
	if err != nil {
		return err
	}
	return u.fill(ctx, w, input.Object.ObjectID)
}

func oneFileOnly(el element, paths []string) error {
	return fault.New(fault.BadArgument, "%s takes one file, not %d", el.Label(), len(paths)).WithNext("upload one file")
}
