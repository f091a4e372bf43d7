//go:build apps && unix

// Package apps has skeg do everyday jobs in real apps, as an agent would: with snapshots, refs and effects.
// The app's own data judges each job, and so does what skeg said on the way. Run it with make test-apps.
package apps

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"skeg/e2e/apps/bed"
	"skeg/internal/testkit"
)

// A job goes on from where the one before it ended.
type job struct {
	name string
	run  func(a *agent)
}

var jobs = map[string][]job{
	"gitea": giteaJobs, "jupyterlab": jupyterLabJobs, "wagtail": wagtailJobs, "node-red": nodeREDJobs, "streamlit": streamlitJobs,
}

func TestMain(m *testing.M) {
	status := testkit.Main(m)
	fmt.Print(costs.String())
	os.Exit(status)
}

func TestApps(t *testing.T) {
	for _, name := range bed.Names {
		t.Run(name, func(t *testing.T) {
			app, err := bed.Start(t.Context(), name)
			testkit.Must(t, err)
			t.Cleanup(func() { testkit.Must(t, app.Stop()) })
			a := &agent{app: app, s: testkit.Plain(t)}
			a.s.OK("open", "about:blank") // so that the browser's start is not in the app's time
			a.send = func(words []string) (string, bool) {
				ran := a.s.Run(words...)
				return strings.TrimRight(ran.Stdout+"\n"+ran.Stderr, "\n"), ran.Exit == 0
			}
			for _, job := range jobs[name] {
				if !t.Run(job.name, func(t *testing.T) { a.t = t; job.run(a) }) {
					return
				}
			}
			costs.add(t, name, len(jobs[name]), a.cost)
		})
	}
}
