package e2e

import "testing"

func TestWhatIsCutOrUnseenIsSaid(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "an editor that draws a part of its text", html: `<div class=CodeMirror style="height:30px;overflow:hidden"><textarea style="opacity:0;position:absolute"></textarea>
			<div class=CodeMirror-code><div class=CodeMirror-line>first</div><div class=CodeMirror-line>second</div></div></div>
			<script>document.querySelector('.CodeMirror').CodeMirror = {getValue: () => 'first\nsecond\nlast'}</script>`, script: `
			$ snapshot -i
			~ textbox \[ref=(?P<code>e\d+)\].*only the lines in view
			- last
			$ get value @{code}
			+ last`},
		{name: "canvases and drawings", html: `<canvas><table><tr><td>March</td><td>41</td></tr></table></canvas>
			<svg width=400 height=200><path aria-label=Wire d="M10 50H300" stroke=black stroke-width=2 style="cursor:pointer" onclick="note('wire')"/></svg>`, script: `
			$ snapshot
			~ canvas \[ref=e\d+\]
			+ March
			+ drawing; skeg screenshot shows it
			~ "Wire" \[ref=(?P<wire>e\d+)\]
			$ click @{wire}
			saw wire`},
		{name: "a canvas under its own scroller", html: `<div style="position:relative;width:300px;height:150px"><canvas></canvas>
			<div style="position:absolute;inset:0" onclick="note('cell')"></div></div>`, script: `
			$ click canvas
			saw cell`},
		{name: "states", html: `<div role=tree><div role=treeitem aria-level=3>Leaf</div></div><table role=grid><tr><th aria-sort=descending>Tons</th></tr></table>
			<button aria-haspopup=menu>More</button><div aria-disabled=true><button>Send</button></div>
			<div role=menu><div role=menuitem class="item checked">Bold</div></div>`, script: `
			$ snapshot
			~ "Leaf".*\[level=3\]
			~ "Tons".*\[sort=descending\]
			~ "More".*\[haspopup\]
			~ "Send".*\[disabled\]
			~ "Bold".*\[checked\]`},
		{name: "controls with few signs", html: `<ul><li tabindex=0>notes.txt<li tabindex=-1>plan.txt</ul>
			<div style="position:relative;width:20px;height:20px;background:red"><input type=range aria-label=Volume style="position:absolute;clip:rect(0,0,0,0);width:1px;height:1px"></div>
			<iframe srcdoc="<p>Draft</p><script>document.designMode = 'on'</script>"></iframe>`, script: `
			$ snapshot -i
			~ "plan.txt" \[ref=
			+ slider "Volume"
			~ textbox.*Draft`},
		{name: "names hold only words that show", html: `<style>.icon::before{content:"\f1f8"} .tip::after{content:"Secret";display:none}</style>
			<button class="icon tip"><span style="cursor:pointer">Remove</span></button>`, script: `
			$ snapshot -i
			+ button "Remove" [ref=
			- generic`},
		{name: "grep does not match a ref", html: `<button>Keep</button>`, script: `
			$ snapshot -i
			~ ref=e(?P<number>\d+)
			$ snapshot -i --grep {number}
			- Keep`},
	})
}
