package page

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/inpage"
)

const (
	pdfType = "application/pdf"
	// holdsPDF is said of a tab, framesPDF of a page with one inside, and pdfHint beside that frame.
	holdsPDF  = "this tab holds a PDF; skeg read gives its text, if it has any, skeg download body FILE saves it, and skeg screenshot shows it"
	framesPDF = "a frame holds a PDF; skeg read -s gives its text and skeg download saves it, given the frame's ref"
	pdfHint   = "a PDF; skeg download saves it"
	// viewerPatience is how long Chrome's viewer may take to appear, and then to load the file.
	viewerPatience = 10 * time.Second
)

// PDF is a frame that shows one in Chrome's viewer.
type PDF struct {
	Tab   *Tab
	URL   string
	frame *frame
}

// pdfIn runs under the tab's lock. It allows a nil frame.
func (t *Tab) pdfIn(f *frame) *PDF {
	if f == nil || f.mimeType != pdfType {
		return nil
	}
	return &PDF{t, f.url, f}
}

// belongsToPDF is true of a frame that holds one, and of its viewer's frames. Their controls are Chrome's.
func (t *Tab) belongsToPDF(id string) bool {
	return read(t, func() bool {
		f := t.frames[id]
		return f != nil && cmp.Or(t.pdfIn(f), t.pdfAbove(f)) != nil
	})
}

// PDFAt gives the PDF that the target shows or lies in, or nil.
func (t *Tab) PDFAt(ctx context.Context, target Target) (*PDF, error) {
	el, err := t.find(ctx, target)
	if err != nil {
		return nil, err
	}
	return read(t, func() *PDF { return cmp.Or(t.pdfIn(el.world.frame), t.pdfIn(t.frames[el.Frame])) }), nil
}

// ExpectFile returns what waits until a download has started, or a PDF has come up in the tab, in one of its frames
// or in a tab that it has opened. The PDF is nil for a download.
func (t *Tab) ExpectFile() func(ctx context.Context, wait time.Duration) (*PDF, error) {
	before := map[*frame]int{}
	t.update(func() {
		t.downloads, t.popups = nil, nil
		for _, f := range t.frames {
			before[f] = f.commits
		}
	})
	return func(ctx context.Context, wait time.Duration) (*PDF, error) { return t.awaitFile(ctx, wait, before) }
}

func (t *Tab) awaitFile(ctx context.Context, wait time.Duration, before map[*frame]int) (*PDF, error) {
	fresh := func(tab *Tab) *PDF {
		for _, f := range tab.frames {
			if pdf := tab.pdfIn(f); pdf != nil && f.commits != before[f] && tab.pdfAbove(f) == nil {
				return pdf
			}
		}
		return nil
	}
	// Only this tab's events end a wait, so the tabs that it has opened are looked at in between.
	for deadline := time.Now().Add(wait); ; {
		var pdf *PDF
		came, err := t.waitUpTo(ctx, recheckEvery, func() bool {
			if len(t.downloads) == 0 {
				pdf = fresh(t)
			}
			return pdf != nil || len(t.downloads) > 0
		})
		if came || err != nil {
			return pdf, err
		}
		for _, popup := range read(t, func() []*Tab { return slices.Clone(t.popups) }) {
			pdf = cmp.Or(pdf, read(popup, func() *PDF { return fresh(popup) }))
		}
		if pdf != nil {
			return pdf, nil
		}
		if time.Now().After(deadline) {
			return nil, fault.New(fault.Timeout, "no download started within %s", wait)
		}
	}
}

// pdfAbove is the PDF to whose viewer a frame belongs. It runs under the tab's lock.
func (t *Tab) pdfAbove(f *frame) *PDF {
	for f = t.frames[f.parent]; f != nil; f = t.frames[f.parent] {
		if pdf := t.pdfIn(f); pdf != nil {
			return pdf
		}
	}
	return nil
}

// Save hands the file's name and bytes to write.
func (p *PDF) Save(ctx context.Context, write func(name string, content io.Reader) error) error {
	file := p.fromViewer(ctx)
	// Asking again for the answer to a form would send the form again.
	if method := read(p.Tab, func() string { return p.Tab.work.Document(p.frame.loader).Method }); file == nil && cmp.Or(method, "GET") == "GET" {
		file = p.from(ctx, p.frame, "address")
	}
	if file == nil {
		return cmp.Or(context.Cause(ctx), error(fault.New(fault.Navigation, "neither Chrome's viewer nor the address gives the PDF").
			WithNext("skeg screenshot shows what the viewer says")))
	}
	defer cdp.Post(file.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: file.id})
	about, err := callMethod[struct {
		Name string `json:"name"`
		Size int    `json:"size"`
	}](ctx, *file, "about", nil)
	if err != nil {
		return err
	}
	name := strings.TrimLeft(path.Base(strings.ReplaceAll(about.Name, `\`, "/")), "./")
	if !strings.EqualFold(path.Ext(name), ".pdf") {
		name = cmp.Or(name, "document") + ".pdf"
	}
	return write(name, &pieces{size: about.Size, next: func(from int) ([]byte, error) {
		return callMethod[[]byte](ctx, *file, "piece", []int{from, from + pieceSize})
	}})
}

func (p *PDF) fromViewer(ctx context.Context) *remoteObject {
	t := p.Tab
	var viewer *frame
	_, _ = t.waitUpTo(ctx, viewerPatience, func() bool { // with no viewer, the address is tried
		for _, f := range t.frames {
			if f.parent == p.frame.id && strings.HasPrefix(f.url, "chrome-extension:") && f.session != p.frame.session {
				viewer = f
			}
		}
		return viewer != nil
	})
	if viewer == nil {
		return nil
	}
	return p.from(ctx, viewer, "viewer")
}

// from is nil if the source does not give a PDF. The viewer is asked in its own world, which is Chrome's and no page's.
func (p *PDF) from(ctx context.Context, f *frame, source string) *remoteObject {
	params := runtime.EvaluateParams{
		Expression: fmt.Sprintf("(%s)(%q, %d)", inpage.ShownPDF, source, viewerPatience.Milliseconds()), AwaitPromise: new(true),
	}
	session := read(p.Tab, func() *cdp.Session { return f.session })
	if f == p.frame {
		started, err := p.Tab.runIsolated(ctx, f, "0")
		if err != nil {
			return nil
		}
		params.ContextID = started.context
	} else {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 3*viewerPatience) // a viewer that has changed its ways may never answer
		defer cancel()
	}
	reply, err := cdp.Call(ctx, session, runtime.Evaluate, params)
	if err != nil || reply.ExceptionDetails != nil || reply.Result.ObjectID == "" {
		return nil
	}
	return &remoteObject{session, reply.Result.ObjectID}
}

// pieces reads a file that a page holds.
type pieces struct {
	next     func(from int) ([]byte, error)
	at, size int
	rest     []byte
}

func (p *pieces) Read(into []byte) (n int, err error) {
	if p.at == p.size {
		return 0, io.EOF
	}
	if len(p.rest) == 0 {
		if p.rest, err = p.next(p.at); len(p.rest) == 0 {
			return 0, cmp.Or(err, io.ErrUnexpectedEOF)
		}
	}
	n = copy(into, p.rest)
	p.at, p.rest = p.at+n, p.rest[n:]
	return n, nil
}
