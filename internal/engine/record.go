package engine

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// recording is the record of a call that is still running.
type recording struct {
	actionlog.Record
	// cmd is nil for an unknown command.
	cmd *command.Bound
	// private is set when what was typed may be a password.
	private bool
	// privateField is the field that was typed into, if that is known to be private.
	privateField *page.Element
	// stepped is set for a call that the log has as its steps.
	stepped bool
	// begun is its entry among the unfinished commands, or nil.
	begun *actionlog.Begun
}

func startRecording(cmd *command.Bound, req Request) *recording {
	r := &recording{Record: actionlog.Record{
		Time: time.Now(), Face: snapshot.Shorten(req.Face, 20), Command: snapshot.Shorten(req.Command, 100), TimeoutMs: req.Timeout.Milliseconds(),
	}, cmd: cmd, private: true}
	if cmd != nil {
		r.Command = cmd.Name
	}
	if req.TabID == "" {
		r.Tab = snapshot.Shorten(req.Tab, maxTabName)
	}
	return r
}

// begin shows the call as unfinished, in the words that the log gets if this process is killed first.
func (e *Engine) begin(r *recording) {
	if r.cmd.Unlogged {
		return
	}
	cutOff := recording{Record: r.Record, cmd: r.cmd, private: true}
	cutOff.conceal(e.typed.current())
	cutOff.Error = &fault.Error{Code: fault.Daemon, Message: "the daemon was killed during the command, so how far it got is unknown", Acted: r.cmd.Needs.Acts}
	r.begun = e.unfinished.Begin(maskedRecord(e.secrets.Masker(), cutOff.Record))
}

// around runs a command that has its turn, and notes what can be learnt only then.
func (r *recording) around(ctx context.Context, req Request, call *command.Call, run func() (command.Result, error)) (command.Result, error) {
	t := call.Tab
	if t == nil {
		t = call.Browser.Current(r.Tab)
	}
	if t != nil {
		r.TabID, r.URL = t.ID, t.URL()
		r.Tab = cmp.Or(r.Tab, call.Browser.OwnerOf(t))
	}
	result, err := run()
	if err == nil {
		facts := command.FactsOf(result)
		r.Element, r.Onto, r.Effect.Effect, r.Opened = recorded(facts.Element), recorded(facts.Onto), facts.Effect, facts.Effect.Opened()
		r.private, r.Outcome = typedPrivately(ctx, r.cmd, call, facts), facts.Outcome
		if r.private && isPrivate(facts.Element) {
			r.privateField = facts.Element
		}
	}
	if t == nil {
		return result, err
	}
	if t.URL() != r.URL {
		r.To = t.URL()
	}
	if now := call.Browser.Current(r.Tab); req.TabID == "" && now != t {
		if now != nil {
			r.Now = now.ID
		} else if !call.Browser.HasTab(r.Tab) {
			r.Now = actionlog.NoTab
		}
	}
	return result, err
}

func recorded(el *page.Element) *actionlog.Element {
	if el == nil {
		return nil
	}
	kept := &actionlog.Element{Role: el.Role, Name: snapshot.Shorten(el.Name, 1000), Row: el.Row}
	if s := el.Standing; s != nil {
		kept.Unsure, kept.Place, kept.Shared = s.Unsure, s.Place, s.Shared
		if s.Role != "" {
			kept.Role, kept.Name, kept.Row = s.Role, snapshot.Shorten(s.Name, 1000), s.Row
		}
	}
	return kept
}

// finish writes the call's one record.
func (e *Engine) finish(r *recording, err error) {
	if r.stepped || (err == nil && r.cmd.Unlogged) {
		return
	}
	r.Ms = float64(time.Since(r.Time).Microseconds()) / 1000
	if err != nil {
		failure := fault.From(err)
		r.Error = &fault.Error{Code: failure.Code, Message: failure.Message, Acted: failure.Acted, Quotes: failure.Quotes}
	}
	for _, value := range r.privateValues() {
		e.typed.add(value)
	}
	r.conceal(e.typed.current())
	e.write(r.Record)
}

// write is the only way into the action log. A log that cannot be written fails no command.
func (e *Engine) write(record actionlog.Record) {
	err := e.log.Add(maskedRecord(e.secrets.Masker(), record))
	if failing := err != nil; e.logFailing.Swap(failing) != failing && failing {
		slog.Warn("the action log cannot be written", "error", err)
	}
	e.watchers.wake()
}
