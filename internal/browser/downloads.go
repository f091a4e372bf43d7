package browser

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

func (b *Browser) downloadDir() string {
	return cmp.Or(b.asked.DownloadPath, b.Instance.Downloads, b.manager.layout.Downloads())
}

// directDownloads has files named by their ids, because under their own names a second would overwrite the first.
func (b *Browser) directDownloads(jar proto.BrowserContextID) {
	behavior := cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName
	if b.isPersonal(jar) { // the setting would hold for the person's tabs too, so skeg only listens
		behavior = cdpbrowser.SetDownloadBehaviorBehaviorDefault
	} else if b.manager.Confinement().NoDownloads {
		behavior = cdpbrowser.SetDownloadBehaviorBehaviorDeny
	}
	cdp.Post(b.Session(), cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: behavior, DownloadPath: b.downloadDir(), EventsEnabled: new(true), BrowserContextID: jar,
	})
}

func (b *Browser) watchDownloads() error {
	if err := os.MkdirAll(b.downloadDir(), 0o700); err != nil {
		return fault.New(fault.FileError, "the folder for downloads cannot be made: %w", err)
	}
	type event struct {
		ID    string `json:"guid"`
		Frame string `json:"frameId"`
		Name  string `json:"suggestedFilename"`
		State string `json:"state"`
		Path  string `json:"filePath"`
	}
	type running struct {
		name string
		// byChrome is set if Chrome names and places the file.
		byChrome, banned bool
		finish           func(path string)
	}
	downloads := map[string]running{} // only the connection's reader touches it
	cdp.On(b.Session(), "Browser.downloadWillBegin", func(e event) {
		download := running{name: e.Name, banned: b.manager.Confinement().NoDownloads, finish: func(string) {}}
		if t := b.downloader(e.Frame); t != nil {
			download.byChrome, download.finish = b.isPersonal(b.setupOf(t).jar), t.NoteDownload(e.Name, download.banned)
		} else if b.Instance.Personal {
			return
		}
		if download.byChrome && download.banned {
			cdp.Post(b.Session(), cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: e.ID})
		}
		downloads[e.ID] = download
	})
	cdp.On(b.Session(), "Browser.downloadProgress", func(e event) {
		download, known := downloads[e.ID]
		if !known || e.State == "inProgress" {
			return
		}
		delete(downloads, e.ID)
		path := ""
		switch {
		case e.State != "completed":
		case !download.byChrome:
			path = giveName(filepath.Join(b.downloadDir(), e.ID), b.downloadDir(), download.name)
		case download.banned:
			_ = os.Remove(e.Path) // it was too quick to be cancelled, and is reported as stopped either way
		case b.asked.DownloadPath != "":
			path = giveName(e.Path, b.asked.DownloadPath, download.name)
		default:
			path = e.Path
		}
		download.finish(path)
	})
	b.directDownloads("")
	return nil
}

// downloader is the tab to tell of a download. A tab that was opened only for it closes again, so its opener is told.
func (b *Browser) downloader(frameID string) *page.Tab {
	t := b.entry(func(t *tab) bool { return t.HasFrame(frameID) })
	switch {
	case t == nil:
		return nil
	case t.opener != nil && t.RestorableURL() == "":
		return t.opener
	}
	return t.Tab
}

// giveName renames a finished download to a free variant of its own name, and returns where the file now is.
func giveName(path, dir, name string) string {
	name = filepath.Base(name)
	extension := filepath.Ext(name)
	for n, candidate := 1, name; ; n++ {
		wanted := filepath.Join(dir, candidate)
		if _, err := os.Lstat(wanted); err != nil {
			if os.Rename(path, wanted) != nil {
				return path
			}
			return wanted
		}
		candidate = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension)
	}
}
