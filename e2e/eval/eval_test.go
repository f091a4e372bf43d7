//go:build apps && unix

// Package eval gives skeg do tasks in plain words, and judges each by the app's own data. Run it with make eval.
package eval

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"skeg/e2e/apps/bed"
	"skeg/internal/agent"
	"skeg/internal/agent/remote"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/voice/standin"
)

var proof = flag.Bool("proof", false, "test the judges with two scripted models, in place of measuring a real one")

const taskLimit = 15 * time.Minute

// task depends on no other, so that one failure does not cause the next.
type task struct {
	name string
	// path follows the site's start. Ready is text that shows once the page can be used.
	path, ready string
	request     string
	// holds reads the app, and must give want. The answer counts only for a question, and must then hold the fact.
	holds      func(s *site) string
	want, fact string
	solution   []move
}

// attempt is what came of a task. Its problem is empty for a success.
type attempt struct {
	site, task, problem string
	agent.Outcome
	took time.Duration
}

var attempts []attempt

func TestMain(m *testing.M) {
	status := testkit.Main(m)
	printReport(os.Stdout, attempts)
	os.Exit(status)
}

func TestEval(t *testing.T) {
	var env []string
	if !*proof {
		env = configuredModel(t)
	}
	for _, name := range append([]string{"demo"}, bed.Names...) {
		t.Run(name, func(t *testing.T) {
			s := startSite(t, name)
			for _, task := range tasks[name] {
				if *proof {
					prove(s, task)
				} else {
					attempts = append(attempts, s.try(task, env))
				}
				fmt.Printf("tried %s: %s\n", name, task.name)
			}
		})
	}
}

// configuredModel returns the user's settings for a model, which tests otherwise never see. It ends the run if they do not work.
func configuredModel(t *testing.T) (env []string) {
	setup, err := agent.LoadSetup(testkit.Root())
	testkit.Must(t, err)
	client, err := setup.NewModel()
	if err == nil {
		_, err = agent.Check(t.Context(), client)
	}
	// A model that answers badly is measured all the same.
	if refusal, ok := errors.AsType[*remote.Failure](err); client == nil || ok && refusal.Next == "" {
		t.Fatalf("%v\nnext: %s", err, fault.From(err).Next)
	}
	fmt.Printf("%s at %s\n", client.Model, client.Service.Name)
	names := []string{client.Service.KeySetting, "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"}
	for _, setting := range config.Table() {
		if setting.Env == "MODEL" || setting.Env == "MAX_STEPS" || strings.HasSuffix(setting.Env, "_URL") {
			names = append(names, setting.Variables()...)
		}
	}
	for _, name := range names {
		env = append(env, name+"="+setup.Getenv(name))
	}
	return env
}

func prove(s *site, task task) {
	v := standin.New(s.t)
	env := append(v.Env(), "MISTRAL_API_KEY="+standin.MistralKey)
	v.Model(func(standin.Prompt) standin.Move { return standin.Answer("Done. I did all that you asked.") })
	if boast := s.try(task, env); boast.problem == "" || boast.Answer == "" {
		s.t.Errorf("%s: a mere claim should be heard and fail, and gave %+v", task.name, boast)
	}
	v.Model(solver(task))
	solved := s.try(task, env)
	if attempts = append(attempts, solved); solved.problem != "" {
		requests := v.Texts(standin.Chat)
		_, page, _ := strings.Cut(requests[len(requests)-1], "The page now:")
		page, _, _ = strings.Cut(page, `"role"`)
		s.t.Errorf("%s: the solution failed: %s\n%s\n%s", task.name, solved.problem, steps(solved.Steps), strings.ReplaceAll(page, `\n`, "\n"))
	}
}

func steps(taken []agent.Step) (text string) {
	for _, step := range taken {
		text += fmt.Sprintf("$ %s\n%s\n", step.Title, step.Result)
	}
	return text
}

// try agrees to every question, since nothing here is real.
func (s *site) try(task task, env []string) attempt {
	s.begin(task)
	ctx, cancel := context.WithTimeout(s.t.Context(), taskLimit)
	defer cancel()
	cmd := s.skeg.WithEnv(env...).Command(ctx, "--json", "do", task.request)
	cmd.Stdin = strings.NewReader(strings.Repeat("yes\n", 100))
	began := time.Now()
	out, _ := cmd.Output() // the output says what failed
	var result struct {
		Data  agent.Outcome
		Error string
	}
	if json.Unmarshal(out, &result) != nil {
		result.Error = "it did not end within " + taskLimit.String()
	}
	a := attempt{s.name, task.name, result.Error, result.Data, time.Since(began)}
	if a.problem == "" {
		a.problem = s.judge(task, a.Answer)
	}
	return a
}

// judge gives an app that saves by itself a few seconds to do so.
func (s *site) judge(task task, answer string) (problem string) {
	if !strings.Contains(strings.ToLower(answer), strings.ToLower(task.fact)) {
		return fmt.Sprintf("the answer lacks %q: %s", task.fact, answer)
	}
	ticks, deadline := time.Tick(200*time.Millisecond), time.Now().Add(3*time.Second)
	for task.holds != nil {
		got := task.holds(s)
		if got == task.want {
			break
		} else if (<-ticks).After(deadline) {
			return fmt.Sprintf("the app holds %q, and not %q", got, task.want)
		}
	}
	return ""
}
