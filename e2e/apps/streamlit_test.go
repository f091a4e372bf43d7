//go:build apps && unix

package apps

import (
	"fmt"
	"slices"
	"strings"
)

var streamlitJobs = []job{
	{"filter, and download the matching CSV", func(a *agent) {
		a.do("open", a.app.Start)
		a.do("wait", `@button "Book"`)
		a.on("select", the(`combobox "Ports"`), "Bergen", "Tromsø").says(`✓ Selected "Bergen", "Tromsø" in`, `deselected "Oslo"`)
		a.on("fill", the(`slider "Least tons`), "50").says(`: "50"`)
		var rows []string
		for n := range 120 {
			if port := []string{"Bergen", "", "", "Tromsø"}[n%4]; port != "" && n*7%100 >= 50 {
				rows = append(rows, fmt.Sprintf("Ship %d,%s,%d\n", n, port, n*7%100))
			}
		}
		slices.Sort(rows)
		a.judge(`{"ports": ["Bergen", "Troms\u00f8"], "least": 50, "order": "ship"}`, a.file("filters.json"))
		a.shows(fmt.Sprint(len(rows)))
		a.on("download", the(`button "Download CSV"`), a.s.Path("cargo.csv")).says(`✓ Saved "cargo.csv"`)
		a.judge("ship,port,tons\n"+strings.Join(rows, ""), func() string { return textOf(a.s.Path("cargo.csv")) })
	}},
	{"edit a chosen cell of the grid", func(a *agent) {
		a.do("open", a.app.Start)
		a.do("wait", `@button "Book"`)
		a.do("wait", "--text", "Ship 110")
		// The grid is drawn, so the cell is reached by keys, each of which names the cell that has the focus.
		a.do("click", a.look().known(the("canvas ["))[0])
		a.do("press", "Control+Home").says(`focus: gridcell "Ship 10"`)
		a.do("press", "ArrowDown", "--times", "3").says(`focus: gridcell "Ship 110"`)
		a.do("press", "ArrowRight", "--times", "2").says(`focus: gridcell "70"`)
		a.do("press", "Enter")
		a.on("fill", a.focusedField(), "7").says(`: "7"`)
		a.do("press", "Enter")
		a.judge("Ship 106,Oslo,42\nShip 110,Oslo,7\nShip 114,Oslo,98", func() string {
			rows := strings.Split(a.file("shown.csv")(), "\n")
			return strings.Join(rows[min(3, len(rows)):min(6, len(rows))], "\n")
		})
	}},
	{"a form with an upload, through MCP", func(a *agent) {
		a.useMCP("check")
		a.do("open", a.app.Start)
		a.do("wait", `@button "Book"`)
		a.on("fill", the(`textbox "Name"`), "Kari").says(`: "Kari"`)
		a.on("fill", the(`spinbutton "Crates"`), "12").says(`: "12"`)
		a.on("fill", the(`spinbutton "month, Day"`), "11")
		a.on("fill", the(`spinbutton "day, Day"`), "14").says(`: "14"`)
		a.on("check", the(`radio "Cold"`)).says("✓ Checked")
		a.on("check", the(`checkbox "Insured"`)).says("✓ Checked")
		a.allowing("not confirmed").on("upload", the(`button "Upload"`), a.s.Write("manifest.txt", "12 crates of cod")).shows("manifest.txt")
		a.click(`button "Book"`).shows("Booked for Kari")
		a.judge(`{"name": "Kari", "crates": 12, "day": "2027-11-14", "kind": "Cold", "insured": true, "manifest": "12 crates of cod"}`+"\n", a.file("bookings.jsonl"))
	}},
}
