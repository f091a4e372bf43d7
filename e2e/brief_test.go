package e2e

import (
	"fmt"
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
