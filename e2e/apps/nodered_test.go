//go:build apps && unix

package apps

import "fmt"

const twice = "msg.payload = { twice: Number(msg.payload.n) * 2 };\nreturn msg;"

var nodeREDJobs = []job{
	{"place, wire and code three nodes, and deploy", func(a *agent) {
		a.do("open", a.app.Start)
		a.do("wait", `@link "Flow 1"`)
		a.do("wait", "--text", "Adding Flows", "--state", "hidden")
		// A drop from the palette copies, and one from a port draws a wire, so nothing is seen to move.
		var ports []string
		for i, kind := range []string{"http in", "function", "http response"} {
			a.allowing("not confirmed").on("drag", the(fmt.Sprintf("generic %q", kind), "[draggable]"), fmt.Sprintf("%d,%d", 300+220*i, 200+60*i))
			a.says("[draggable] [selected]")
		}
		if ports = the("generic [", "flow port").refsIn(a.look().last); len(ports) != 4 {
			a.t.Fatalf("the nodes have four ports, not %q", ports)
		}
		for wire := range 2 {
			a.allowing("not confirmed").do("drag", ports[2*wire], ports[2*wire+1]).says("new: generic [")
		}
		a.do("dblclick", the(`generic "http"`).refsIn(a.look().last)[0]).shows("Edit http in node")
		a.on("fill", the(`textbox "URL"`), "/twice").says(`: "/twice"`)
		a.click(`button "Done"`).says("[get] /twice")
		a.on("dblclick", the(`generic "function 1"`, "[draggable]")).shows("Edit function node")
		a.on("fill", the(`textbox "Editor content"`), twice)
		a.click(`button "Done"`).says("gone: ")
		a.click(`link "Deploy"`).brings("POST /flows → 200").shows("Successfully deployed")
		a.judge(`{"twice":42}`, func() string { return a.get("/twice?n=21") })
	}},
	{"export the flow", func(a *agent) {
		a.click("link [", "icon: bars")
		a.click(`link "Export`).says(`dialog "Export nodes"`)
		a.click(`link "current flow"`)
		a.on("download", the(`button "Download"`), a.s.Path("flows.json")).says(`✓ Saved "flows.json"`)
		nodes := func(flows string) string {
			var nodes []struct {
				ID, Type, URL, Func string
				Wires               [][]string
			}
			a.decode(flows, &nodes)
			return fmt.Sprintf("%q", nodes)
		}
		a.judge(nodes(textOf(a.s.Path("flows.json"))), func() string { return nodes(a.get("/flows")) })
	}},
}
