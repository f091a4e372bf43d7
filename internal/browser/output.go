package browser

import (
	"context"
	"encoding/base64"
	"io"
	"sync"

	cdpio "github.com/chromedp/cdproto/io"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/tracing"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// stream reads a file that Chrome holds, piece by piece.
type stream struct {
	next    func() (streamPiece, error)
	release func()
	rest    []byte
	ended   bool
}

type streamPiece struct {
	Data   string `json:"data"`
	Base64 bool   `json:"base64Encoded"`
	EOF    bool   `json:"eof"`
}

type streamed struct {
	Handle string `json:"stream"`
}

func (s streamed) open(ctx context.Context, session *cdp.Session) *stream {
	type params struct {
		Handle string `json:"handle"`
	}
	return &stream{
		next: func() (streamPiece, error) {
			return cdp.Call(ctx, session, cdp.Method[params, streamPiece](cdpio.CommandRead), params(s))
		},
		release: func() { cdp.Post(session, cdp.Method[params, cdp.None](cdpio.CommandClose), params(s)) },
	}
}

func (s *stream) Read(into []byte) (int, error) {
	for len(s.rest) == 0 {
		if s.ended {
			return 0, io.EOF
		}
		piece, err := s.next()
		if s.rest, s.ended = []byte(piece.Data), piece.EOF; err == nil && piece.Base64 {
			s.rest, err = base64.StdEncoding.DecodeString(piece.Data)
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(into, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

// PrintPDF hands save the page as a PDF on Letter paper.
func (b *Browser) PrintPDF(ctx context.Context, t *page.Tab, save func(io.Reader) error) error {
	printed, err := cdp.Call(ctx, t.Session(), cdp.Method[cdppage.PrintToPDFParams, streamed](cdppage.CommandPrintToPDF),
		cdppage.PrintToPDFParams{PrintBackground: new(true), TransferMode: "ReturnAsStream"})
	if err != nil {
		return err
	}
	file := printed.open(ctx, t.Session())
	defer file.release()
	return save(file)
}

// tracer is the state of the browser's one trace.
type tracer struct {
	// turn is held by the command that starts or stops it.
	turn    sync.Mutex
	running bool
}

// StartTrace records what the Performance panel of DevTools shows, for the whole browser.
func (b *Browser) StartTrace(ctx context.Context) error {
	b.tracer.turn.Lock()
	defer b.tracer.turn.Unlock()
	if b.tracer.running {
		return fault.New(fault.Refused, "a trace is already being recorded").WithNext("skeg trace stop PATH")
	}
	ctx, cancel := seeThrough(ctx)
	defer cancel()
	err := cdp.Do(ctx, b.Session(), tracing.Start, tracing.StartParams{TransferMode: "ReturnAsStream", TraceConfig: &tracing.TraceConfig{
		ExcludedCategories: []string{"*"},
		IncludedCategories: []string{
			"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
			"blink.user_timing", "loading", "latencyInfo", "v8.execute",
		},
	}})
	b.tracer.running = err == nil
	return err
}

// StopTrace hands save the trace, as JSON.
func (b *Browser) StopTrace(ctx context.Context, save func(io.Reader) error) error {
	b.tracer.turn.Lock()
	defer b.tracer.turn.Unlock()
	if !b.tracer.running {
		return fault.New(fault.Refused, "no trace is being recorded").WithNext("skeg trace start")
	}
	// The trace ends only when save begins to read, so that a path that cannot be written loses nothing.
	file := &stream{release: func() {}}
	file.next = func() (streamPiece, error) {
		complete := make(chan streamed, 1)
		defer cdp.On(b.Session(), "Tracing.tracingComplete", func(e streamed) { complete <- e })()
		b.tracer.running = false
		if err := cdp.Do(ctx, b.Session(), tracing.End, cdp.None{}); err != nil {
			return streamPiece{}, err
		}
		select {
		case trace := <-complete:
			*file = *trace.open(ctx, b.Session())
			return file.next()
		case <-ctx.Done():
			return streamPiece{}, context.Cause(ctx)
		}
	}
	defer func() { file.release() }()
	return save(file)
}
