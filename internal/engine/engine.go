package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/browser"
	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/secret"
	"skeg/internal/surfagent"
	"skeg/internal/turn"
)

const (
	// DefaultWait is how long elements and conditions are waited for.
	DefaultWait = 10 * time.Second
	// settleRoom is what a command gets beyond its wait, to act, settle and report.
	settleRoom = 5 * time.Second
	// MaxResult is the largest reply, in bytes.
	MaxResult = 64 << 20
	// maxTabName keeps a name fit for lists and logs.
	maxTabName = 200
)

// Engine runs commands in one browser, which it starts when first needed.
type Engine struct {
	manager *browser.Manager
	turns   turn.Queues // one caller at a time finds or opens the tab of a name
	visits  visits
	guards  *guards
	held    held
	pauses  pauses
	secrets *secret.Vault
	typed   typedValues
	// personal masks what people have typed into private fields, which no caller has given.
	personal personalValues

	log        *actionlog.Log
	unfinished actionlog.Unfinished
	logFailing atomic.Bool
	watchers   watchers
	screens    command.Screens
}

// New starts nothing yet.
func New(layout config.Layout) *Engine {
	e := &Engine{manager: browser.NewManager(layout), guards: newGuards(layout), secrets: secret.Open(secret.Path()), log: actionlog.New(actionlog.Path(layout))}
	e.manager.OnPersonsAnswer = e.recordAnswer
	return e
}

// ShowOn gives commands the servers that show tabs to people. It must come before the first call.
func (e *Engine) ShowOn(screens command.Screens) { e.screens = screens }

// Close returns when the browser has saved its profile and gone.
func (e *Engine) Close() error {
	defer e.log.Close()
	defer e.unfinished.Close()
	return e.manager.Close()
}

func (e *Engine) call(ctx context.Context, req Request) (Reply, error) {
	req.Tab = cmp.Or(req.Tab, DefaultTab)
	call := &command.Call{
		Manager: e.manager, Claim: browser.Claim{Name: req.Tab, Isolated: req.Isolated},
		Launch: req.Launch, Dir: req.Dir, Wait: cmp.Or(req.Timeout, req.Wait, DefaultWait), Screens: e.screens,
		Secrets: e.secrets, Confirmations: confirmations{e},
	}
	cmd, err := bind(req)
	record := startRecording(cmd, req)
	defer func() { e.unfinished.End(record.begun) }()
	if !req.hasTurn {
		call.Caller = req.Face + " " + req.Tab
	}
	call.Frame, call.Steps = req.Frame, steps{e, req, call, record}
	var reply Reply
	if err == nil {
		reply, err = e.answer(ctx, cmd, req, call, record)
	}
	e.manager.Remember(req.Tab)
	record.Recoveries = call.Recoveries
	e.heedPerson(call, reply, err)
	if call.Tab != nil && call.Tab.TakePersonActed() && !strings.Contains(reply.Text, page.PersonActed) {
		call.Note(page.PersonActed)
	}
	if err != nil {
		failure := fault.From(err)
		if errors.Is(err, context.Canceled) {
			failure.Code, failure.Message, failure.Next = fault.Canceled, "the command was cancelled", fault.Canceled.Info().Next
		}
		failure.Notes = append(call.Notes, failure.Notes...)
		e.finish(record, failure)
		return Reply{}, failure
	}
	e.finish(record, nil)
	reply.Notes, reply.Private = call.Notes, record.privateField != nil
	return reply, nil
}

// bind finds and decodes a request. The command is nil only if there is none of that name.
func bind(req Request) (*command.Bound, error) {
	if req.part != nil {
		return req.part, nil
	}
	found := command.Find(req.Command)
	if found == nil {
		found = surfagent.Find(req.Command, req.TabID != "")
	}
	if found == nil {
		return nil, fault.New(fault.UnknownCommand, "Unknown command: %s", req.Command)
	}
	cmd, err := found.Bind(req.Args)
	switch {
	case len(req.Tab) > maxTabName:
		err = fault.New(fault.BadArgument, "the tab name has %d bytes; the limit is %d", len(req.Tab), maxTabName)
	case cmd.ForPeople && req.Face != "cli":
		err = fault.New(fault.Refused, "%s is for people, and exists on the command line alone", cmd.Name).WithNext("ask the user to run it")
	}
	return cmd, err
}

func (e *Engine) answer(ctx context.Context, cmd *command.Bound, req Request, call *command.Call, record *recording) (_ Reply, err error) {
	// Nobody knows how far the command came.
	defer fault.Recover(func(bug *fault.Error) { bug.Acted, err = cmd.Needs.Acts, bug })
	result, err := e.run(ctx, cmd, req, call, record)
	if err != nil {
		return Reply{}, err
	}
	if req.kept != nil {
		return Reply{result: result}, nil
	}
	return encode(result, req.TextOnly)
}

func (e *Engine) run(ctx context.Context, cmd *command.Bound, req Request, call *command.Call, record *recording) (command.Result, error) {
	permit, err := e.admit(ctx, cmd, req, call)
	if err != nil {
		return nil, err
	} else if cmd.Scope == command.OnDaemon {
		return cmd.Run(ctx, call)
	} else if cmd.Scope == command.InSteps {
		return e.runSeries(ctx, cmd, req, call, record)
	}
	if b := e.manager.Running(); req.Continues && (b == nil || !b.HasTab(req.Tab)) {
		return nil, fault.New(fault.TabGone, "the tab or its browser has gone since the last command")
	}
	e.begin(record)
	var notes []string
	if call.Browser, notes, err = e.manager.Ensure(ctx, req.Launch, req.Timeout); err != nil {
		return nil, err
	}
	call.Notes = append(call.Notes, notes...)
	if !cmd.ReadOnly {
		defer call.Browser.FlushCookiesSoon()
	}
	if cmd.Scope == command.OnBrowser || (cmd.Scope == command.BesideTab && !cmd.ReadOnly) {
		req.kept.leave() // it may take a turn of its own
	}
	if cmd.Scope != command.OnBrowser {
		release, err := e.enterTab(ctx, cmd, req, call)
		if err != nil {
			return nil, err
		}
		defer release()
		call.Tab.AwaitPersonsLeaving(ctx)
		if (cmd.Scope != command.BesideTab && !cmd.ReadOnly) || (cmd.Scope == command.OnTab && cmd.Needs.Address != "") {
			// Opening an address fetches them by itself, and few scripts leave the page.
			defer call.Browser.WatchErrors(call.Tab, cmd.Scope == command.OnPage && cmd.Kind != guard.Eval)()
		}
		if cmd.Scope == command.OnPage && !cmd.ReadOnly {
			call.Tab.NoteInput()
		}
		if cmd.Scope != command.BesideTab && !cmd.ReadOnly && !cmd.Flow.Has(command.HandsOver) {
			call.Tab.WithdrawHandoff() // the caller has gone on without it
		}
		e.watchers.follow(cmd, req)
	}
	// It comes last, so that only a command that gets to run counts as a visit.
	if err := e.visits.await(ctx, cmd, &req, call); err != nil {
		return nil, err
	}
	e.unfinished.GiveTurn(record.begun)
	return record.around(ctx, req, call, func() (command.Result, error) {
		return permit.around(cmd, req, call, func() (command.Result, error) { return runLimited(ctx, cmd, req, call) })
	})
}

// limitOf is the time that a command may take once it has its turn.
func limitOf(cmd *command.Bound, req Request, wait time.Duration) time.Duration {
	switch {
	case req.Timeout > 0 && cmd.Limit > 0 && cmd.Kind != guard.Wait:
		return req.Timeout
	case req.Timeout > 0 && cmd.Limit == 0:
		return req.Timeout + time.Second // the wait ends first, with the reason for it
	}
	return max(cmd.Limit, wait+settleRoom)
}

func runLimited(ctx context.Context, cmd *command.Bound, req Request, call *command.Call) (command.Result, error) {
	limit := limitOf(cmd, req, call.Wait)
	running, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "%s did not finish within %s", cmd.Name, limit))
	defer cancel()
	if req.Frame != "" {
		running = page.InFrame(running, req.Frame)
	}
	if cmd.Scope == command.OnPage {
		running, cancel = call.Tab.WhileResponsive(running)
		defer cancel()
		if err := context.Cause(running); err != nil {
			return nil, err
		}
	}
	if req.Agreed != nil && call.Tab != nil {
		var err error
		if running, err = call.Tab.HoldTo(running, *req.Agreed, call.Wait); err != nil {
			return nil, err
		}
	}
	result, err := cmd.Run(running, call)
	if err == nil && cmd.Scope == command.OnPage && call.Tab.Crashed() {
		call.Note("the tab crashed%s as the command ended; the next one loads its page again", call.Tab.CrashCause())
	}
	// The page that a person is loading in a handoff is not stuck.
	if call.Tab != nil && cmd.Scope != command.BesideTab && !cmd.Flow.Has(command.HandsOver) && err != nil && (ctx.Err() != nil || fault.Is(err, fault.Timeout)) {
		call.Recovered(call.Tab.Recover(ctx))
	}
	return result, err
}

func encode(result command.Result, textOnly bool) (Reply, error) {
	reply := Reply{Text: result.Text()}
	if !textOnly {
		var err error
		if reply.Data, err = command.Marshal(result); err != nil {
			return reply, fmt.Errorf("the result cannot be written as JSON: %w", err)
		}
	}
	if size := max(len(reply.Text), len(reply.Data)); size > MaxResult {
		return reply, fault.New(fault.TooLarge, "the result has %d MB; the limit is %d MB", size>>20, MaxResult>>20)
	}
	return reply, nil
}
