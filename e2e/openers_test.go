package e2e

import "testing"

// rowMenus gives each row a button for one shared menu, which show draws.
func rowMenus(show string) string {
	return `<ul><li>Ann <button id=ann>More</button></li><li style="margin-top:60px">Otto <button id=otto>More</button></li></ul><div id=host></div>
<script>
let owner;
const gone = [], saved = () => 'deleted ' + gone + '.';
const menu = (role) => '<div id=pop ' + role + ' style="position:absolute;left:200px"><button ' + (role && 'role=menuitem') + ' onclick="gone.push(owner.id)">Delete</button></div>';
const show = ` + show + `;
for (const button of [ann, otto]) button.onclick = () => { owner = button; show(); pop.style.top = button.offsetTop + 'px' };
onkeydown = () => pop.hidden = true;
</script>`
}

func TestARefInAMenuOrDialogBelongsToWhatOpenedIt(t *testing.T) {
	t.Parallel()
	const (
		first = `
			$ click #ann
			~ "Delete" \[ref=(?P<delete>e\d+)`
		another = `
			$ click #otto
			$! click @{delete}
			+ stale_ref
			$ eval saved()
			+ deleted .`
		closed = `
			$ press Escape`
		kept = `() => { host.innerHTML ||= menu('role=menu'); pop.hidden = false }`
	)
	play(t, []scenario{
		{name: "a menu that is drawn anew", html: rowMenus(`() => host.innerHTML = menu('role=menu')`), script: first + closed + another},
		{name: "a menu that keeps its nodes", html: rowMenus(kept), script: first + closed + another},
		{name: "a menu that only moves", html: rowMenus(kept), script: first + another},
		{name: "a menu with no role", html: rowMenus(`() => host.innerHTML = menu('')`), script: first + closed + another},
		{name: "the same row's menu again", html: rowMenus(kept), script: first + closed + `
			$ click #ann
			$ click @{delete}
			$ eval saved()
			+ deleted ann.`},
		{name: "a dialog that is a live region", html: `<button id=ask onclick="what.innerText = 'Delete ' + names.pop() + '?'; box.hidden = false">Delete next</button>
			<div id=box role=dialog aria-live=assertive hidden><h2>Are you sure?</h2><div id=what></div><div><button>Yes</button><button id=no onclick="box.hidden = true">No</button></div></div>
			<script>const names = ['Otto', 'Ann']</script>`, script: `
			$ click #ask
			~ "Yes" \[ref=(?P<yes>e\d+)
			$ click #no
			$ click #ask
			$! click @{yes}
			+ stale_ref`},
		{name: "a dialog's own steps", html: `<button id=begin onclick="box.showModal()">Begin</button><dialog id=box><div id=one><label>Name <input></label><button id=on onclick="one.hidden = true; two.hidden = false">Next</button></div>
			<div id=two hidden><button id=back onclick="one.hidden = false; two.hidden = true">Back</button></div></dialog>`, script: `
			$ click #begin
			~ "Name" \[ref=(?P<field>e\d+)
			$ click #on
			$ click #back
			$ fill @{field} Ann`},
	})
}
