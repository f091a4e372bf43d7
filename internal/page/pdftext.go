package page

import (
	"context"

	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
)

// PDFText is the text of the PDF that the tab holds, or that the scope shows. It is empty if there is none, or if
// Chrome's viewer gives no text, as for a scan.
func (t *Tab) PDFText(ctx context.Context, scope *Target) (string, error) {
	pdf := read(t, func() *PDF { return t.pdfIn(t.main) })
	if pdf == nil && scope != nil {
		var err error
		if pdf, err = t.PDFAt(ctx, *scope); err != nil {
			return "", err
		}
	}
	if pdf == nil {
		return "", nil
	}
	file := pdf.fromViewer(ctx)
	if file == nil {
		return "", context.Cause(ctx)
	}
	defer cdp.Post(file.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: file.id})
	return callMethod[string](ctx, *file, "text", nil)
}
