//go:build apps && unix

package apps

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"strings"

	"skeg/e2e/apps/bed"
	"skeg/internal/testkit"
)

const giteaAPI = "/api/v1/repos" + bed.Repo

var changedBerths = strings.Replace(bed.Berths(), "berth 100: depth 5 m", "berth 100: closed", 1)

var giteaJobs = []job{
	{"a wrong password, then log in", func(a *agent) {
		a.do("open", a.app.Login.URL)
		a.logIn("low-tide").shows("Username or password is incorrect.")
		a.logIn(bed.Password).brings(`navigated: "ann - Dashboard`)
		a.judge("1", a.query("data/gitea.db", "select count(*) from user where name = 'ann' and last_login_unix > 0"))
	}},
	{"an issue with a file, labels, a milestone and an assignee", func(a *agent) {
		a.do("open", a.app.Start+"/issues/new")
		a.on("fill", the(`textbox "Title"`), "Fender is torn").says(`: "Fender is torn"`)
		a.on("fill", the(`textbox "Leave a comment"`), "See the survey.").says(`: "See the survey."`)
		a.allowing("not confirmed").on("upload", the(`button "Drop files or click here to upload."`), a.s.Write("survey.txt", "torn at berth 4\n")).shows("survey.txt")
		a.on("select", the("combobox", `"Labels"`), "bug", "urgent").says(`✓ Selected "bug", "urgent" in`)
		a.on("select", the("combobox", `"Milestone"`), "v2.0").says(`✓ Selected "v2.0" in`)
		a.on("select", the("combobox", `"Assignees"`), "ann").says(`✓ Selected "ann`)
		a.click(`button "Create Issue"`).brings("/issues/new → 200", `navigated: "#6 - Fender is torn`)
		a.judge("{Fender is torn See the survey. [{bug} {urgent}] {v2.0} [{ann}] [{survey.txt 16}]}", a.issue(6))
	}},
	{"add a label to an issue that has one", func(a *agent) {
		a.do("open", a.app.Start+"/issues/3")
		a.on("select", the("combobox", `"Labels"`), "--add", "urgent").says(`✓ Selected "urgent" in`).brings("/issues/labels → 200")
		a.judge("{Buoy 7 drifts  [{bug} {urgent}] {} [] []}", a.issue(3))
	}},
	{"read a long file in the editor, change it and commit", func(a *agent) {
		a.do("open", a.app.Start+"/_edit/main/berths.txt")
		editor := the(`textbox "Editor content"`, "only the lines in view")
		text := a.do("get", "value", a.ref(editor)).last + "\n"
		a.judge(text, func() string { return a.get(giteaAPI + "/raw/berths.txt") })
		a.on("fill", editor, changedBerths).says(`changed: button "Commit Changes"`, "(was disabled)")
		a.click(`button "Commit Changes"`).brings("/berths.txt → 200", `navigated: "harbour/berths.txt at main`)
		a.judge(changedBerths, func() string { return a.get(giteaAPI + "/raw/berths.txt") })
	}},
	{"delete the branch old-1 and not old-12", func(a *agent) {
		a.do("open", a.app.Start+"/branches")
		a.click(`button "Delete Branch \"old-1\""`).says("Delete Branch old-1\n")
		a.click(`button "Yes"`).shows(`Branch "old-1" has been deleted.`)
		a.judge("main\nold-12\nold-2", a.query("data/gitea.db", "select name from branch where not is_deleted order by name"))
	}},
	{"download a zip", func(a *agent) {
		a.do("open", a.app.Start)
		a.click(`button "Code"`).says("[expanded]")
		a.on("download", the(`link "Download ZIP"`), a.s.Path("harbour.zip")).says(`✓ Saved "harbour-main.zip"`)
		archive, err := zip.OpenReader(a.s.Path("harbour.zip"))
		testkit.Must(a.t, err)
		defer archive.Close()
		berths, err := fs.ReadFile(archive, "harbour/berths.txt")
		testkit.Must(a.t, err)
		a.judge(changedBerths, func() string { return string(berths) })
	}},
	{"drag cards on a board", func(a *agent) {
		a.do("open", a.app.Start+"/projects/new")
		a.on("fill", the(`textbox "Title"`), "Season")
		a.on("select", the("combobox", "Select a project template"), "Basic Kanban").says(`✓ Selected "Basic Kanban" in`)
		a.click(`button "Create Project"`).shows(`The project "Season" has been created.`)
		a.do("open", a.app.Start+"/issues")
		for _, title := range []string{"Crane is stuck", "Paint the pier", "Order rope"} {
			a.on("check", the("checkbox", title)).says("✓ Checked")
		}
		// This menu is a command: the page reloads, and shows no choice.
		a.allowing("not confirmed").on("select", the(`generic "Projects"`), "Season").brings("/issues/projects → 200")
		const board = `select issue.name, coalesce(project_board.title, 'Backlog') from project_issue join issue on issue.id = issue_id
			left join project_board on project_board.id = project_board_id order by issue.id`
		a.judge("Crane is stuck|Backlog\nPaint the pier|Backlog\nOrder rope|Backlog", a.query("data/gitea.db", board))
		a.do("open", a.app.Start+"/projects/1")
		for _, move := range [][2]string{{"Crane is stuck", "In Progress"}, {"Paint the pier", "Done"}} {
			column := a.ref(the("generic [", "(row: "+move[1]+")"))
			a.on("drag", the(`generic "`+move[0], "[draggable]"), column).brings("/move → 200")
		}
		a.judge("Crane is stuck|In Progress\nPaint the pier|Done\nOrder rope|Backlog", a.query("data/gitea.db", board))
	}},
}

// issue gives its title, text, labels, milestone, assignees and files.
func (a *agent) issue(number int) func() string {
	return func() string {
		var issue struct {
			Title, Body string
			Labels      []struct{ Name string }
			Milestone   struct{ Title string }
			Assignees   []struct{ Login string }
			Assets      []struct {
				Name string
				Size int
			}
		}
		answer := a.get(fmt.Sprint(giteaAPI, "/issues/", number))
		if !strings.HasPrefix(answer, "{") {
			return answer
		}
		a.decode(answer, &issue)
		return fmt.Sprint(issue)
	}
}
