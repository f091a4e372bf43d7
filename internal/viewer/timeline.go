package viewer

import (
	"reflect"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/fault"
)

// briefCommand is how long a command may take without being shown as running.
const briefCommand = 300 * time.Millisecond

// entry is a record as the timeline shows it.
type entry struct {
	Time       time.Time    `json:"time"`
	Face       string       `json:"face"`
	Tab        string       `json:"tab"`
	TabID      string       `json:"tabId"`
	Command    string       `json:"command"`
	Arguments  string       `json:"arguments"`
	Ms         float64      `json:"ms"`
	Recoveries []string     `json:"recoveries"`
	Effect     []string     `json:"effect"`
	Error      *fault.Error `json:"error"`
	// HandsOver is set for a command that gives the tab to a person.
	HandsOver bool `json:"handsOver"`
	// Waiting is set for an unfinished command that has not had its turn.
	Waiting bool `json:"waiting"`
}

type entriesMessage struct {
	Type    string  `json:"type"`
	Entries []entry `json:"entries"`
}

func entryOf(r actionlog.Record) (_ entry, worthShowing bool) {
	var spec command.Spec // there is none for what a person did
	if cmd := command.Find(r.Command); cmd != nil {
		spec = cmd.Spec
	}
	return entry{
		Time: r.Time, Face: r.Face, Tab: r.Tab, TabID: r.TabID, Command: r.Command, Arguments: Arguments(r), Ms: r.Ms,
		Recoveries: r.Recoveries, Effect: r.Lines(), Error: r.Error, HandsOver: spec.Flow.Has(command.HandsOver),
	}, r.Error != nil || r.Recoveries != nil || (r.TabID != "" && !spec.Routine)
}

func (c *viewerClient) sendEntries(records []actionlog.Record, change func(*entry)) {
	var entries []entry
	for _, r := range records {
		if e, worthShowing := entryOf(r); worthShowing {
			change(&e)
			entries = append(entries, e)
		}
	}
	if len(entries) > 0 {
		c.send(entriesMessage{"timeline", entries})
	}
}

// sendHistory sends what earlier daemons did. Their tab ids mean other tabs now.
func (c *viewerClient) sendHistory() {
	c.sendEntries(c.server.EarlierRecords(), func(e *entry) { e.TabID = "" })
}

func (c *viewerClient) sendTimeline() {
	if records := c.server.RecordsAfter(c.seq); len(records) > 0 {
		c.seq = records[len(records)-1].Seq
		c.sendEntries(records, func(*entry) {})
	}
	var unfinished []entry
	for _, call := range c.server.Unfinished() {
		if time.Since(call.Time) > briefCommand {
			e, _ := entryOf(call.Record)
			e.Error, e.Waiting = nil, !call.HasTurn
			unfinished = append(unfinished, e)
		}
	}
	if !reflect.DeepEqual(unfinished, c.unfinished) {
		c.unfinished = unfinished
		c.send(entriesMessage{"unfinished", unfinished})
	}
}
