package browser

import (
	"context"
	"io"

	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// Video is a recording of one tab. Chrome encodes it and holds it, for as long as the tab lives.
type Video struct {
	session *cdp.Session
	file    streamed
	// Ended is set once it no longer records.
	Ended bool
}

// StartVideo records at most so many frames a second.
func StartVideo(ctx context.Context, t *page.Tab, fps int) (*Video, error) {
	return startVideo(ctx, t.Session(), fps)
}

func startVideo(ctx context.Context, session *cdp.Session, fps int) (*Video, error) {
	ctx, cancel := seeThrough(ctx)
	defer cancel()
	file, err := cdp.Call(ctx, session, cdp.Method[cdppage.StartScreenRecordingParams, streamed](cdppage.CommandStartScreenRecording),
		cdppage.StartScreenRecordingParams{FrameRate: int64(fps), MaxWidth: 1920, MaxHeight: 1200}) // by default it shrinks to 800×600
	if cdp.Because(err, cdp.UnknownMethod) {
		return nil, fault.New(fault.Unsupported, "this browser cannot record video: it lacks %s", cdppage.CommandStartScreenRecording).
			WithNext("use a newer Chrome (Chromium 156 has it), or skeg screenshot")
	}
	return &Video{session: session, file: file}, err
}

// Save hands save the video, as MP4. It ends only when save begins to read, so that a path that cannot be written loses nothing.
func (v *Video) Save(ctx context.Context, save func(io.Reader) error) error {
	file := &stream{release: func() {}}
	file.next = func() (streamPiece, error) {
		v.Ended = true
		if err := cdp.Do(ctx, v.session, cdppage.StopScreenRecording, cdp.None{}); err != nil {
			return streamPiece{}, err
		}
		*file = *v.file.open(ctx, v.session)
		return file.next()
	}
	defer func() { file.release() }()
	return save(file)
}
