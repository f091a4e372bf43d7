package page

import (
	"context"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// chooser is a file chooser that the page has asked for.
type chooser struct {
	Mode    string              `json:"mode"`
	Node    proto.BackendNodeID `json:"backendNodeId"`
	Frame   string              `json:"frameId"`
	session *cdp.Session
}

func (t *Tab) watchChooser(session *cdp.Session) {
	cdp.On(session, "Page.fileChooserOpened", func(c chooser) {
		c.session = session
		t.update(func() { t.chooser = &c })
	})
}

// interceptChoosers is on during actions alone, so that a person's own chooser opens as usual.
func (t *Tab) interceptChoosers(on bool) {
	for _, session := range t.Sessions() {
		cdp.Post(session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: on})
	}
}

// Upload gives files to a file input, or to the chooser that a click on the target opens. Chrome does not check the paths.
func (t *Tab) Upload(ctx context.Context, target Target, paths []string) (Outcome, error) {
	el, err := t.find(ctx, target)
	if err != nil {
		return Outcome{}, err
	}
	input, direct, err := el.retarget(ctx, "file")
	if err != nil {
		return Outcome{}, err
	}
	return t.act(ctx, func(a *action) error {
		a.evident = true
		if direct != nil {
			return a.uploadTo(ctx, input, *direct, paths)
		}
		if err := a.prepare(ctx, target, need{edits: true}, func(s spot) error { return a.press(ctx, a.target, s, Press{}) }); err != nil {
			return err
		}
		const opening = 2 * time.Second
		if opened, err := t.waitUpTo(ctx, opening, func() bool { return t.chooser != nil }); err != nil {
			return err
		} else if !opened {
			return fault.New(fault.WrongElement, "%s is no file input, and clicking it opened no file chooser", a.target.Label())
		}
		var c chooser
		t.update(func() { c, t.chooser = *t.chooser, nil })
		if len(paths) > 1 && c.Mode != "selectMultiple" {
			return oneFileOnly(a.target, paths)
		}
		return t.answerChooser(ctx, c, paths)
	})
}

func (a *action) uploadTo(ctx context.Context, input element, f field, paths []string) error {
	if len(paths) > 1 && !f.Multiple {
		return oneFileOnly(input, paths)
	}
	if enabled, _, err := value[bool](ctx, input, "enabled", ""); err != nil {
		return err
	} else if !enabled {
		return obstacle{Problem: "disabled"}.explain(input, input.world)
	}
	if err := a.begin(ctx, input, true); err != nil {
		return err
	}
	params := input.world.params("elementOf", input.ID)
	params.ObjectGroup = input.world.objectGroup()
	defer input.world.releaseObjects()
	object, err := input.world.invoke(ctx, params)
	if err != nil {
		return err
	}
	a.sent = true
	return input.world.setFiles(ctx, dom.SetFileInputFilesParams{Files: paths, ObjectID: object.ObjectID})
}

func oneFileOnly(el element, paths []string) error {
	return fault.New(fault.BadArgument, "%s takes one file, not %d", el.Label(), len(paths)).WithNext("upload one file")
}

// download is guarded by its tab's lock.
type download struct {
	effect.Download
	// claimed is set once a command has taken the file.
	claimed bool
}

// NoteDownload records a download that the tab has started. finish takes the file's path, or "" if it failed.
func (t *Tab) NoteDownload(name string, banned bool) (finish func(path string)) {
	d := &download{Download: effect.Download{Name: name, State: effect.Downloading, Banned: banned}}
	list := func() {
		if !slices.Contains(t.journal.downloads, d) {
			t.journal.downloads = keepLast(append(t.journal.downloads, d))
		}
	}
	t.update(func() {
		t.downloads, t.main.navigating = keepLast(append(t.downloads, d)), false
		list()
	})
	return func(path string) {
		t.update(func() {
			if d.State, d.Path = effect.Downloaded, path; path == "" {
				d.State = effect.Abandoned
			}
			if !d.claimed {
				list()
			}
		})
	}
}

// ForgetDownloads makes ClaimDownload wait for one that has not started yet.
func (t *Tab) ForgetDownloads() { t.update(func() { t.downloads = nil }) }

// ClaimDownload waits for the tab's latest unclaimed download to start and then to finish.
func (t *Tab) ClaimDownload(ctx context.Context, wait time.Duration) (effect.Download, error) {
	var d *download
	started, err := t.waitUpTo(ctx, wait, func() bool {
		if n := len(t.downloads); n > 0 {
			d, t.downloads = t.downloads[n-1], t.downloads[:n-1]
			d.claimed = true
			t.journal.downloads = slices.DeleteFunc(t.journal.downloads, func(other *download) bool { return other == d })
		}
		return d != nil
	})
	if err == nil && !started {
		err = fault.New(fault.Timeout, "no download started within %s", wait)
	}
	if err == nil {
		err = t.waitFor(ctx, func() bool { return d.State != effect.Downloading })
	}
	if err != nil {
		return effect.Download{}, err
	}
	done := read(t, func() effect.Download { return d.Download })
	if done.Banned {
		return done, fault.New(fault.Refused, "the download of %s was stopped: %s", snapshot.Quote(done.Name), effect.DownloadBan)
	}
	if done.State == effect.Abandoned {
		return done, fault.New(fault.Navigation, "the download of %s failed", snapshot.Quote(done.Name))
	}
	return done, nil
}
