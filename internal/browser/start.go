package browser

import (
	"context"
	"os"
	"runtime"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/security"

	"skeg/internal/cdp"
	"skeg/internal/config"
	"skeg/internal/fault"
)

// launchFiles are the contents of the files that launch settings name. They are read before
// the browser starts, so that a broken one changes nothing.
type launchFiles struct {
	scripts []string
	state   *State
}

func readLaunchFiles(settings config.Launch) (files launchFiles, err error) {
	for _, path := range settings.InitScripts {
		script, err := os.ReadFile(path)
		if err != nil {
			return files, fault.New(fault.FileError, "--init-script cannot be read: %w", err)
		}
		files.scripts = append(files.scripts, string(script))
	}
	if settings.State != "" {
		files.state, err = ReadState(settings.State)
	}
	return files, err
}

// learnSystem goes by the User-Agent of a browser that may be on another machine.
func (b *Browser) learnSystem(ctx context.Context) error {
	if b.mac = runtime.GOOS == "darwin"; !b.Elsewhere() {
		return nil
	}
	version, err := cdp.Call(ctx, b.Session(), cdpbrowser.GetVersion, cdp.None{})
	if err == nil {
		b.mac = strings.Contains(version.UserAgent, "Macintosh")
	}
	return err
}

// finishStart applies the launch settings that a browser takes over the connection.
func (b *Browser) finishStart(ctx context.Context) (notes []string, err error) {
	if b.Instance.Attached && b.asked.Proxy != "" {
		notes = append(notes, "--proxy ignored: skeg did not start this browser")
	}
	if b.Instance.Personal && b.manager.Confinement().Domains != nil {
		notes = append(notes, "the allowed domains hold for your own tabs too, until skeg kill")
	}
	if b.Instance.Attached && !b.Instance.Personal && b.asked.IgnoreHTTPSErrors {
		err = cdp.Do(ctx, b.Session(), security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	if err != nil || b.files.state == nil {
		return notes, err
	}
	// The tab stays, as the spare one that the first name takes.
	t, err := b.OpenTab(ctx, Opening{})
	if err != nil {
		return nil, err
	}
	defer b.edit(t, func(e *tab) { e.claimed = false })
	_, more, err := b.LoadState(ctx, t, b.files.state)
	return append(notes, more...), err
}

func (b *Browser) applyLaunch(m *member) {
	if b.Instance.Personal && b.asked.IgnoreHTTPSErrors && m.isDocument() {
		cdp.Post(m.Session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	if b.Instance.Attached && b.asked.UserAgent != "" {
		cdp.Post(m.Session, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: b.asked.UserAgent})
	}
	for _, script := range b.files.scripts {
		cdp.Post(m.Session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	}
}
