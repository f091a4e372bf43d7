package audit

import (
	"fmt"
	"strings"
)

// Check names one of the things that must hold.
type Check string

// The checks. Sent and Pending fail when skeg says so though the fact could be read.
const (
	Received  Check = "A"
	SameThing Check = "B"
	Value     Check = "C"
	NoChange  Check = "D"
	Explained Check = "E"
	Listed    Check = "F"
	Over      Check = "G"
	ToldLater Check = "told later"
	Sent      Check = "sent"
	Pending   Check = "pending"
)

// Checks are in the order of a report.
var Checks = []Check{Received, SameThing, Value, NoChange, Explained, Listed, Over, ToldLater, Sent, Pending}

// Violation is one false or missing statement, and the way to it.
type Violation struct {
	Check        Check
	Seed         uint64
	What, Answer string
	// Steps are those since the start address was last opened.
	Steps []string
}

func (v Violation) String() string {
	return fmt.Sprintf("%s, seed %d: %s\n    %s\n  answer: %.700s", v.Check, v.Seed, v.What, strings.Join(v.Steps, "\n    "), v.Answer)
}

// Tally counts a walk. A check is made only where it applies and the observer could tell.
type Tally struct {
	Steps, Refused int
	// Expired counts the steps after which a message that skeg had told of went away, and nothing else changed.
	// Tooltips counts those after which only a tooltip came under the resting pointer, or went. Neither counts against G.
	Expired, Tooltips int
	Made, Failed      map[Check]int
}

// Add counts another walk in.
func (t *Tally) Add(other Tally) {
	if t.Made == nil {
		t.Made, t.Failed = map[Check]int{}, map[Check]int{}
	}
	t.Steps, t.Refused = t.Steps+other.Steps, t.Refused+other.Refused
	t.Expired, t.Tooltips = t.Expired+other.Expired, t.Tooltips+other.Tooltips
	for _, check := range Checks {
		t.Made[check] += other.Made[check]
		t.Failed[check] += other.Failed[check]
	}
}

// Passes reports whether A to D always held, and each other check in 99% of the steps.
func (t *Tally) Passes() bool {
	for i, check := range Checks {
		if failed := t.Failed[check]; failed > 0 && (i < 4 || failed*100 > t.Steps) {
			return false
		}
	}
	return true
}

// Header and Row make a Markdown table, whose cells say how often a check failed and how often it was made.
func Header() string {
	names := "| Walk | Steps | Refused | Expired | Tooltips |"
	for _, check := range Checks {
		names += " " + string(check) + " |"
	}
	return names + "\n|---|" + strings.Repeat("--:|", len(Checks)+4)
}

// Row is a walk's line of that table.
func (t *Tally) Row(name string) string {
	row := fmt.Sprintf("| %s | %d | %d | %d | %d |", name, t.Steps, t.Refused, t.Expired, t.Tooltips)
	for _, check := range Checks {
		row += fmt.Sprintf(" %d / %d |", t.Failed[check], t.Made[check])
	}
	return row
}
