// Package actionlog keeps one record of each command in a bounded file of JSON lines: who did what
// in which tab, and what came of it. The viewer's timeline and saved flows are made from it.
package actionlog

import (
	"encoding/json"
	"time"

	"skeg/internal/effect"
	"skeg/internal/fault"
)

// Version is the format of a record.
const Version = 2

// Mask stands where a value was left out.
const Mask = "•••"

// Record is one command. It holds nothing that a command read from the page, only what an action changed.
type Record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	// Run names the engine, within which tab ids are unique and Seq counts from 1 without gaps.
	Run  string `json:"run"`
	Seq  int    `json:"seq"`
	Face string `json:"face,omitempty"`
	// Tab is the tab name, and is empty for a tab that has none.
	Tab   string `json:"tab,omitempty"`
	TabID string `json:"tabId,omitempty"`

	Command string          `json:"command"`
	Args    json.RawMessage `json:"args,omitempty"`
	// Masked names the arguments that were secret or too long to keep.
	Masked []string `json:"masked,omitempty"`
	// TimeoutMs is the limit that the caller gave, and Ms the time taken.
	TimeoutMs int64   `json:"timeoutMs,omitempty"`
	Ms        float64 `json:"ms"`

	// URL is where the tab was. To is where it ended, if it navigated.
	URL     string   `json:"url,omitempty"`
	To      string   `json:"to,omitempty"`
	Element *Element `json:"element,omitempty"`
	// Onto is where a drag ended.
	Onto   *Element `json:"onto,omitempty"`
	Effect Effect   `json:"observed,omitzero"`
	// Outcome is how a verb with a goal has ended.
	Outcome effect.ReadBack `json:"outcome,omitempty"`
	// Printed is the effect as lines, which is all that version 1 kept, and what skeg log --json gives.
	Printed []string `json:"effect,omitempty"`
	// Opened holds the ids of the tabs that the effect mentions.
	Opened []string `json:"opened,omitempty"`
	// Now is the id of the tab that the name has afterwards, if that is another, or NoTab.
	Now   string       `json:"now,omitempty"`
	Error *fault.Error `json:"error,omitempty"`
	// Recoveries say what skeg did to give the command a working tab, or to leave one.
	Recoveries []string `json:"recoveries,omitempty"`
}

// Lines writes the record's effect.
func (r Record) Lines() []string {
	if r.Printed != nil {
		return r.Printed
	}
	return r.Effect.Lines()
}

// Effect is an effect whose JSON has the items too, which replies leave out.
type Effect struct{ effect.Effect }

type storedEffect struct {
	effect.Effect
	Items        []effect.Item `json:"items,omitempty"`
	EarlierItems []effect.Item `json:"earlierItems,omitempty"`
}

// MarshalJSON adds the items.
func (e Effect) MarshalJSON() ([]byte, error) {
	stored := storedEffect{Effect: e.Effect, Items: e.Items}
	if e.Earlier != nil {
		stored.EarlierItems = e.Earlier.Items
	}
	return json.Marshal(stored)
}

// UnmarshalJSON puts them back.
func (e *Effect) UnmarshalJSON(data []byte) error {
	var stored storedEffect
	err := json.Unmarshal(data, &stored)
	e.Effect = stored.Effect
	if e.Items = stored.Items; e.Earlier != nil {
		e.Earlier.Items = stored.EarlierItems
	}
	return err
}

// NoTab is the Now of a command that closed the last tab of its name.
const NoTab = "none"

// Element is a target as a snapshot shows it.
type Element struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	Row  string `json:"row,omitempty"`
	// These are as in page.Standing.
	Place  int   `json:"place,omitempty"`
	Shared []int `json:"shared,omitempty"`
	Unsure bool  `json:"unsure,omitempty"`
}

// What a person does in the viewer is recorded under these names, which are no commands.
const (
	Paused     = "paused"
	TookOver   = "took over"
	HandedBack = "handed back"
	// Answered has the dialog and the answer as its effect.
	Answered = "answered"
)

// ElementOf is the element that an argument named, or nil.
func (r Record) ElementOf(field string) *Element {
	switch field {
	case "target":
		return r.Element
	case "onto":
		return r.Onto
	}
	return nil
}
