package page

import (
	"context"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// chooser is a file chooser that the page has asked for.
type chooser struct {
	Mode  string              `json:"mode"`
	Node  proto.BackendNodeID `json:"backendNodeId"`
	Frame string              `json:"frameId"`
	// standIn is set for a call of showOpenFilePicker that upload has caught.
	standIn bool
}

func (t *Tab) watchChooser(session *cdp.Session) {
	cdp.On(session, "Page.fileChooserOpened", func(c chooser) {
		t.update(func() { t.chooser = &c })
	})
}

// interceptChoosers is on during actions alone, so that a person's own chooser opens as usual.
func (t *Tab) interceptChoosers(on bool) {
	for _, session := range t.Sessions() {
		cdp.Post(session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: on})
	}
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
