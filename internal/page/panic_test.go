package page

import (
	"testing"

	"skeg/internal/fault"
)

func TestABugInAVerbSaysWhetherInputWasSent(t *testing.T) {
	for _, sent := range []bool{false, true} {
		_, err := new(Tab).act(t.Context(), func(a *action) error {
			a.sent = sent
			panic("a bug")
		})
		if failure := fault.From(err); failure.Code != fault.Internal || failure.Acted != sent {
			t.Errorf("with sent %v: %+v", sent, failure)
		}
	}
}
