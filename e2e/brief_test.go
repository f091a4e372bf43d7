package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestBrief(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	for i := range 60 {
		fmt.Fprintf(&rows, `<tr style="height:60px"><td>Order %d<td><button>Edit</button> <button onclick="note('deleted %[1]d')">Delete</button>`, 1000+i)
	}
	play(t, []scenario{{name: "folds", html: `<main><table><tr><th>Order<th>Do` + rows.String() + `</table></main>
		<footer><a href=/a>About</a> <a href=/b>Jobs</a> <a href=/c>Terms</a><input aria-label=Email></footer>`, script: `
		$ snapshot --brief
		~ - row: Order 1000\n  - button "Edit" \[ref=e\d+\]\n  - button "Delete"
		- Order 1040
		+ textbox "Email"
		~ folded \[ref=(?P<rows>e\d+)\]: \d+ buttons of \d+ rows
		~ folded \[ref=(?P<footer>e\d+)\]: 3 links in contentinfo
		$ snapshot --brief
		+ folded [ref={rows}]
		$ snapshot --brief --grep "Order 1040"
		+ row: Order 1040
		$ snapshot -i -s @{rows}
		- Order 1000
		- About
		+ Order 1059
		~ "Delete" \[ref=(?P<delete>e\d+)\].*Order 1040
		$ click @{delete}
		- folded
		saw deleted 1040
		$! click @{rows}
		+ snapshot -i -s @{rows}
		$ eval "document.querySelector('footer a').remove()"
		$ snapshot -s @{footer}
		+ link "Jobs"
		+ 1 line of this fold gone
		$ eval "document.querySelector('footer').remove()"
		$! snapshot -s @{footer}
		+ is stale`}})
}

func TestLessToRead(t *testing.T) {
	t.Parallel()
	const pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n" +
		"4 0 obj<</Length 42>>stream\nBT /F 12 Tf 20 99 Td (Ferry at noon) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"
	play(t, []scenario{{name: "nameless controls", html: `<style>i{display:inline-block;width:30px;height:30px;cursor:pointer}</style>
		<p><i class=yntemP_hVpkryVxr style="background:red;border-radius:50%"></i><i style="background:blue"></i></p><button class=Bar_closeIcon__x7Yq2></button>`, script: `
		$ snapshot -i
		+ (red circle, 1 from left)
		+ (blue square, 2 from left)
		+ (icon: bar close)`,
	}, {name: "an anchor that leads nowhere", html: `<a onclick="void 0" style="display:block;width:30px;height:30px;background:green;cursor:pointer"></a>`, script: `
		$ snapshot -i
		+ (green square)`,
	}, {name: "terminals", html: `<div class=xterm><textarea></textarea><div class=xterm-rows><div>~ ls</div><div>a.txt&nbsp; b.txt</div></div></div>
		<div class=xterm><textarea></textarea><div class=xterm-screen><canvas></canvas></div></div>`, script: `
		$ read
		~ ~ ls\na.txt  b.txt\n
		+ exposes no text`,
	}, {name: "a PDF", handlers: map[string]http.HandlerFunc{"/doc": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = w.Write([]byte(pdf)) // the browser may have moved on
	}}, script: `
		$ open {{URL}}/doc
		$ read
		+ Ferry at noon`}})
}
