package agent_test

import (
	"os"
	"testing"

	"skeg/internal/testkit"
	. "skeg/internal/voice/standin"
)

func TestItHandsOverAndWhatItDidBecomesAFlow(t *testing.T) {
	s, v := scripted(t)
	site := s.Open(`<button onclick="note('shown')">Show</button>`)
	v.Model(Script(t, use("handoff", "message", "Please enter the code"), on("click", "button"), done))
	out := s.WithStdin("I am done\n").Run("do", "get past the code")
	testkit.Contains(t, out.Stderr, "#token=", "Please enter the code. Say yes when you are done.")
	site.Saw("shown")

	s.OK("flow", "save", "task.flow")
	saved, err := os.ReadFile(s.Path("task.flow"))
	testkit.Must(t, err)
	testkit.Contains(t, string(saved), "\nhandoff 'Please enter the code'\nclick '@button \"Show\"'\n")

	v.Model(Script(t, use("handoff", "message", "Please log in")))
	if out := s.WithStdin("no\n").Run("do", "log in"); out.Exit != 1 {
		t.Errorf("after a no: %s", out)
	}
}
