//go:build apps && unix

package apps

import (
	"fmt"
	"strings"
	"testing"

	"skeg/e2e/apps/bed"
	"skeg/internal/testkit"
)

// flowJobs each make one record with a title, and list the app's records.
var flowJobs = map[string]struct {
	record  func(a *agent, title string)
	records func(a *agent) string
}{
	"gitea": {func(a *agent, title string) {
		a.do("open", a.app.Start+"/issues/new")
		a.on("fill", the(`textbox "Title"`), title)
		a.click(`button "Create Issue"`)
	}, func(a *agent) string { return a.query("data/gitea.db", "select name from issue")() }},
	"wagtail": {func(a *agent, title string) {
		a.do("open", a.app.URL+"/admin/pages/add/home/article/3/")
		a.on("fill", the(`textbox "Title*"`), title)
		a.click(`button "More actions"`)
		a.click(`button "Publish"`).shows("created and published")
	}, func(a *agent) string { return a.query(wagtailData, articles)() }},
	"streamlit": {func(a *agent, title string) {
		a.do("open", a.app.Start)
		a.do("wait", `@button "Book"`)
		a.on("fill", the(`textbox "Name"`), title)
		a.click(`button "Book"`).do("wait", "--text", "Booked for")
	}, func(a *agent) string { return a.file("bookings.jsonl")() }},
}

func TestAppsByFlow(t *testing.T) {
	for name, job := range flowJobs {
		t.Run(name, func(t *testing.T) {
			app, err := bed.Start(t.Context(), name)
			testkit.Must(t, err)
			t.Cleanup(func() { testkit.Must(t, app.Stop()) })
			s := testkit.Plain(t).WithEnv("SKEG_DEFAULT_TIMEOUT=60000")
			a := &agent{t: t, app: app, s: s, send: func(words []string) (string, bool) {
				ran := s.Run(words...)
				return ran.Stdout + "\n" + ran.Stderr, ran.Exit == 0
			}}
			if app.Login != nil {
				a.do("open", app.Login.URL).logIn(bed.Password)
			}
			a.do("flow", "start")
			job.record(a, "Fender is torn")
			a.do("flow", "save", "job.flow", "--var", "title=Fender is torn")
			t.Log(textOf(s.Path("job.flow")))
			testkit.Must(t, app.Restart(t.Context()))
			if name == "gitea" { // it keeps its sessions in memory
				a.do("open", app.Login.URL).logIn(bed.Password)
			}

			titles := []string{"Alder mast", "Birch oar", "Cedar keel", "Douglas spar", "Elm rudder"}
			run := []string{"flow", "run", "job.flow", "--data", s.Write("rows.csv", "Title\n"+strings.Join(titles, "\n"))}
			runner := s.Command(t.Context(), run...)
			testkit.Must(t, runner.Start())
			for row := 1; row <= 2; row++ {
				testkit.Eventually(t, fmt.Sprint("row ", row, " has begun"), func() bool { return strings.Count(textOf(s.Path("rows.job.jsonl")), `"started"`) >= row })
			}
			testkit.Eventually(t, "the second record is there", func() bool { return strings.Contains(job.records(a), titles[1]) })
			testkit.Must(t, runner.Process.Kill())
			_ = runner.Wait() // it was killed

			// As the summary advises: an unfinished row runs again only if the app lacks its record.
			resumed := s.Run(run...)
			t.Log(resumed)
			testkit.Lacks(t, resumed.Stdout, "failed:", "not started")
			if _, unfinished, found := strings.Cut(resumed.Stdout, "not finished: row "); found && !strings.Contains(job.records(a), titles[unfinished[0]-'1']) {
				s.OK(append(run, "--retry", "unfinished")...)
			}
			for _, title := range titles {
				if count := strings.Count(job.records(a), title); count != 1 {
					t.Errorf("the app has %q %d times", title, count)
				}
			}
		})
	}
}
