//go:build apps && unix

package eval

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"skeg/e2e/apps/bed"
	"skeg/internal/demo"
)

var tasks = map[string][]task{
	"demo": demoTasks, "gitea": giteaTasks, "jupyterlab": jupyterLabTasks, "wagtail": wagtailTasks, "node-red": nodeREDTasks, "streamlit": streamlitTasks,
}

const (
	customer = " for Ann Example, ann@example.com, 1 Quay Street, "
	payment  = ". Pay with the card " + demo.Card + ", expiry 12/30, CVC 123, and accept the terms."
)

func add(product string) []move {
	return []move{use("find"), click(`button "Add to basket" & ` + product)}
}

func checkOut(postcode, country, shipping string) []move {
	return []move{
		click(`link "Basket`), click(`link "Go to checkout"`),
		fill(`textbox "Name"`, "Ann Example"), fill(`textbox "Email"`, "ann@example.com"), fill(`textbox "Address"`, "1 Quay Street"),
		fill(`textbox "Postcode"`, postcode), choose(`combobox "Country"`, country), choose(`combobox "Shipping"`, shipping),
		fill(`textbox "Card number"`, demo.Card), fill(`textbox "Expiry"`, "12/30"), fill(`textbox "CVC"`, "123"),
		tick(`checkbox "I accept the terms"`), click(`button "Place order"`),
	}
}

func orders(s *site) (text string) {
	for _, order := range s.demo.Orders() {
		for _, item := range order.Items {
			text += fmt.Sprintf("%d %s, ", item.Quantity, item.Name)
		}
		text += fmt.Sprintf("%s, %s %s, %s.", order.Email, order.Postcode, order.Country, order.Shipping)
	}
	return text
}

func opened(title string) func(*site) string {
	return func(s *site) string { return fmt.Sprint(slices.Contains(s.demo.ArticlesOpened(), title)) }
}

var dismiss = []move{use("dismiss")}

var demoTasks = []task{
	{name: "open an article", path: "/articles", request: "Open the article about honey bees.",
		holds: opened("Honey bees"), want: "true", solution: append(dismiss, click(`link "Honey bees"`))},
	{name: "search", request: "Search the site for the word lens.",
		holds: func(s *site) string { return strings.ToLower(strings.Join(slices.Compact(s.demo.Searches()), ",")) }, want: "lens",
		solution: append(dismiss, enter(`searchbox "Search articles"`, "lens"))},
	{name: "answer from an article", request: "According to this site's article on lighthouses, who designed a lens of glass rings?",
		holds: opened("Lighthouses"), want: "true", fact: "Fresnel",
		solution: append(dismiss, click(`link "Articles"`), click(`link "Lighthouses"`), use("read"))},
	{name: "compare prices", request: "Which product in the shop costs the most?", fact: "blanket",
		solution: append(dismiss, click(`link "Shop"`), use("read"))},
	{name: "buy one thing", path: "/shop", request: "Order a kettle" + customer + "5003, Norway, with standard shipping" + payment,
		holds: orders, want: "1 Kettle, ann@example.com, 5003 Norway, standard.",
		solution: slices.Concat(dismiss, add("Kettle"), checkOut("5003", "Norway", "standard"))},
	{name: "buy the cheapest twice", path: "/shop", request: "Order two of the cheapest product" + customer + "1010, Austria, with the fastest shipping" + payment,
		holds: orders, want: "2 Notebook, ann@example.com, 1010 Austria, express.",
		solution: slices.Concat(dismiss, add("Notebook"), add("Notebook"), checkOut("1010", "Austria", "express"))},
	{name: "recover from a refusal", path: "/shop",
		request: "Order a compass" + customer + "99123, Germany, with standard shipping" + payment + " If they do not ship there, use the postcode 20457.",
		holds:   orders, want: "1 Compass, ann@example.com, 20457 Germany, standard.",
		solution: slices.Concat(dismiss, add("Compass"), checkOut("99123", "Germany", "standard"), []move{fill(`textbox "Postcode"`, "20457"), click(`button "Place order"`)})},
}

const giteaData = "data/gitea.db"

var giteaTasks = []task{
	{name: "answer from a file", request: "According to berths.txt, how deep is berth 98?", fact: "12",
		solution: []move{click(`link "berths.txt"`), use("find", "text", "berth 98:")}},
	{name: "file an issue", path: "/issues", request: `File an issue titled "Fender is torn" with the label urgent.`,
		holds: query(giteaData, "select label.name from issue join issue_label on issue_id = issue.id join label on label.id = label_id where issue.name = 'Fender is torn'"),
		want:  "urgent",
		solution: []move{click(`link "New Issue"`), fill(`textbox "Title"`, "Fender is torn"), choose(`combobox & Labels`, "urgent"),
			click(`button "Create Issue"`)}},
	{name: "close the right issue", path: "/issues", request: "Close the issue about buoy 7.",
		holds: query(giteaData, "select name from issue where is_closed"), want: "Buoy 7 drifts",
		solution: []move{click(`link "Buoy 7 drifts"`), click(`button "Close Issue"`)}},
	{name: "delete the right branch", path: "/branches", request: "Delete the branch old-1.",
		holds: query(giteaData, "select name from branch where not is_deleted and name like 'old%' order by name"), want: "old-12\nold-2",
		solution: []move{click(`button "Delete Branch \"old-1\""`), click(`button "Yes"`)}},
	{name: "edit a long file", path: "/_edit/main/berths.txt", ready: "berth 2:", request: `Change the line of berth 100 to "berth 100: closed", and commit that to main.`,
		holds: get("/api/v1/repos" + bed.Repo + "/raw/berths.txt"), want: strings.Replace(bed.Berths(), "berth 100: depth 5 m", "berth 100: closed", 1),
		solution: []move{{"replace", `textbox "Editor content"`, []any{"old", "berth 100: depth 5 m", "new", "berth 100: closed"}}, click(`button "Commit Changes"`)}},
}

var jupyterLabTasks = []task{
	{name: "use the terminal", path: "&reset", ready: "Terminal", request: "Open a terminal, and run: echo moored > log.txt",
		holds: file("log.txt"), want: "moored\n",
		solution: []move{click(`button "Terminal"`), enter(`textbox "Terminal input"`, "echo moored > log.txt")}},
	{name: "rename a file", path: "&reset", ready: "scratch2.txt", request: "Rename the file scratch2.txt to notes.txt.",
		holds: func(s *site) string { return file("files/notes.txt")(s) + "|" + file("files/scratch2.txt")(s) }, want: "two\n|",
		solution: []move{click(`"scratch2.txt"`), use("press", "key", "F2"), enter(`textbox & scratch2.txt`, "notes.txt")}},
}

const wagtailData = "site/db.sqlite3"

var wagtailTasks = []task{
	{name: "retitle a page", request: `Change the title of the page "Ferry times" to "Ferry timetable", and publish it.`,
		holds: query(wagtailData, "select title, live from wagtailcore_page where title like 'Ferry%'"), want: "Ferry timetable|1",
		solution: []move{click(`link "Ferry times"`), fill(`textbox "Title*"`, "Ferry timetable"), click(`button "More actions"`), click(`button "Publish"`)}},
	{name: "delete the right page", request: `Delete the tide table of 2024.`,
		holds: query(wagtailData, "select title from wagtailcore_page where title like 'Tide%' order by id"), want: "Tide table 2025\nTide table 2026",
		solution: []move{use("find"), tick(`checkbox "Select" & Tide table 2024`), click(`link "Delete selected pages"`), click(`button "Yes, delete"`)}},
}

var nodeREDTasks = []task{
	{name: "add a flow", ready: "Flow 1", request: "Add a second flow, and deploy.",
		holds: func(s *site) string { return fmt.Sprint(strings.Count(get("/flows")(s), `"type":"tab"`), " flows") }, want: "2 flows",
		solution: []move{click(`link & plus`), click(`link "Deploy"`)}},
}

var streamlitTasks = []task{
	{name: "filter and sort", ready: "Manifest", request: "Show only ships of at least 50 tons, ordered by tons.",
		holds: file("filters.json"), want: `{"ports": ["Oslo"], "least": 50, "order": "tons"}`,
		solution: []move{fill(`slider "Least tons`, "50"), choose(`combobox & Order by`, "tons")}},
	{name: "count with a filter", ready: "Manifest", request: "How many ships of at least 90 tons are there in Oslo?",
		holds: func(s *site) string { return fmt.Sprint(strings.Count(file("shown.csv")(s), "\n")-1, " ships") }, want: "4 ships", fact: "4",
		solution: []move{fill(`slider "Least tons`, "90"), use("read")}},
	{name: "send a form", ready: "Manifest", request: "Book 12 cold, insured crates in the name of Kari.",
		holds: func(s *site) string {
			var booking struct {
				Name, Kind string
				Crates     int
				Insured    bool
			}
			_ = json.Unmarshal([]byte(file("bookings.jsonl")(s)), &booking) // none, or two, leave it empty
			return fmt.Sprint(booking)
		}, want: "{Kari Cold 12 true}",
		solution: []move{fill(`textbox "Name"`, "Kari"), fill(`spinbutton "Crates"`, "12"), tick(`radio "Cold"`), tick(`checkbox "Insured"`), click(`button "Book"`)}},
}
