package browser

import (
	"context"
	"net/url"
	"slices"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// audioTab is a page that holds the microphone. No command sees it, or a window that it opens, so
// that no agent can close it or answer its own questions there.
type audioTab struct {
	url, origin string
	// targetID and sessionID are empty until the tab has arrived.
	targetID, sessionID string
}

// OpenAudioTab opens a loopback page in the background, and lets it use the microphone until it closes.
// The grant is made here because it lasts only as long as the connection that made it.
func (b *Browser) OpenAudioTab(ctx context.Context, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" || parsed.Hostname() != "127.0.0.1" {
		return fault.New(fault.Refused, "only a page on 127.0.0.1 may have the microphone")
	}
	audio := &audioTab{url: address, origin: "http://" + parsed.Host}
	b.mu.Lock()
	b.audio = append(b.audio, audio)
	b.mu.Unlock()
	err = cdp.Do(ctx, b.Session(), cdpbrowser.SetPermission, permission("microphone", "granted", audio.origin, ""))
	if err == nil {
		err = cdp.Do(ctx, b.Session(), target.CreateTarget, target.CreateTargetParams{URL: address, Background: new(true)})
	}
	if err != nil {
		b.forgetAudio(func(a *audioTab) bool { return a == audio })
	}
	return err
}

// audioArrived reports whether a new tab is an audio tab or a window of one, and then lets it run.
func (b *Browser) audioArrived(e page.AttachedEvent) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, audio := range b.audio {
		switch {
		case audio.targetID == "" && audio.url == e.Target.URL:
			audio.targetID, audio.sessionID = e.Target.ID, e.SessionID
		case audio.targetID == "" || audio.targetID != e.Target.OpenerID:
			continue
		}
		cdp.Post(b.Session().Child(e.SessionID), runtime.RunIfWaitingForDebugger, cdp.None{})
		return true
	}
	return false
}

func (b *Browser) isAudioTab(info page.TargetInfo) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.audio, func(a *audioTab) bool {
		return a.targetID != "" && (a.targetID == info.ID || a.targetID == info.OpenerID)
	})
}

func (b *Browser) audioLeft(e page.DetachedEvent) {
	b.forgetAudio(func(a *audioTab) bool { return a.sessionID == e.SessionID })
}

// forgetAudio takes the microphone back, since any program may be the next to listen on that port.
func (b *Browser) forgetAudio(gone func(*audioTab) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := slices.IndexFunc(b.audio, gone)
	if at < 0 {
		return
	}
	origin := b.audio[at].origin
	b.audio = slices.Delete(b.audio, at, at+1)
	if !slices.ContainsFunc(b.audio, func(a *audioTab) bool { return a.origin == origin }) {
		cdp.Post(b.Session(), cdpbrowser.SetPermission, permission("microphone", "prompt", origin, ""))
	}
}
