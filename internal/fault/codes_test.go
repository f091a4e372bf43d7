package fault_test

import (
	"regexp"
	"testing"

	"skeg/internal/command"
	"skeg/internal/fault"
)

func TestEveryCodeIsExplainedAndItsNextStepIsACommand(t *testing.T) {
	named := regexp.MustCompile(`skeg ([a-z]+)( [a-z]+)?`)
	local := map[string]bool{"install": true, "doctor": true, "kill": true, "flow": true, "secret": true, "confirm": true, "view": true}
	seen := map[fault.Code]bool{}
	for _, info := range fault.Catalog {
		if seen[info.Code] || info.Meaning == "" || info.Next == "" || info.Status < 400 {
			t.Errorf("%s is listed twice or incompletely", info.Code)
		}
		seen[info.Code] = true
		for _, words := range named.FindAllStringSubmatch(info.Next, -1) {
			if command.Find(words[1]) == nil && command.Find(words[1]+words[2]) == nil && !local[words[1]] {
				t.Errorf("the next step of %s names %q, which is no command", info.Code, words[0])
			}
		}
	}
}
