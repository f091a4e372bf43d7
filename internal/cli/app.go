// Package cli is the command line: it binds words to the command table, sends the request to the
// daemon, and prints the reply, the error or help.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/daemon"
	"skeg/internal/engine"
	"skeg/internal/grammar"
	"skeg/internal/output"
	"skeg/internal/turn"
	"skeg/internal/version"
)

// ErrReported makes a local command exit with status 1 and print nothing more.
var ErrReported = errors.New("the failure has been reported")

// Local is a command that runs in the CLI's own process. It hides a table command of the same name.
type Local struct {
	*command.Command
	run func(context.Context, *App, json.RawMessage) (command.Result, error)
}

// Define makes a local command, whose argument struct is tagged as command.Param describes. SIGINT
// and SIGTERM end its context. Its result is printed as text or JSON unless it is nil, even beside an error.
func Define[A any](spec command.Spec, run func(ctx context.Context, app *App, args A) (command.Result, error)) *Local {
	spec.ForPeople = true
	c := command.Declare[A](spec)
	return &Local{c, func(ctx context.Context, app *App, raw json.RawMessage) (command.Result, error) {
		var args A
		if err := c.Decode(raw, &args); err != nil {
			return nil, err
		}
		return run(ctx, app, args)
	}}
}

// App is one run of the program.
type App struct {
	output.Printer
	Table  []*command.Command
	Locals []*Local
	Stdin  io.Reader
	Layout config.Layout
	// Caller is Daemon, unless it was set beforehand.
	Caller engine.Caller

	// Run sets the rest, and the settings.
	Daemon *daemon.Client
	flags  []config.Flag
}

// New returns the app of this process.
func New(locals []*Local) *App {
	return &App{
		Printer: output.Printer{Program: strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"), Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv},
		Table:   command.All(), Locals: locals, Stdin: os.Stdin, Layout: config.DefaultLayout(),
	}
}

// Commands lists what can be typed: the table's commands, then the local ones.
func (a *App) Commands() []*command.Command {
	commands := slices.DeleteFunc(slices.Clone(a.Table), func(c *command.Command) bool {
		return slices.ContainsFunc(a.Locals, func(l *Local) bool { return l.Name == c.Name })
	})
	for _, local := range a.Locals {
		commands = append(commands, local.Command)
	}
	return commands
}

func (a *App) local(c *command.Command) *Local {
	if at := slices.IndexFunc(a.Locals, func(l *Local) bool { return l.Command == c }); at >= 0 {
		return a.Locals[at]
	}
	return nil
}

// Run runs one command line and returns the exit status.
func (a *App) Run(ctx context.Context, words []string) int {
	if len(words) > 0 && words[0] == "help" {
		words = append([]string{"--help"}, words[1:]...)
	}
	if len(words) == 1 && words[0] == "-v" { // surfagent's spelling
		words = []string{"version"}
	}
	line, err := grammar.Parse(a.Commands(), words)
	settings, settingsErr := config.Load(line.Flags, a.Getenv)
	a.Settings, a.flags = settings, line.Flags
	a.Note(line.Notes...)
	a.Daemon = &daemon.Client{Layout: a.Layout, IdleTimeout: settings.IdleTimeout}
	if a.Caller == nil {
		a.Caller = a.Daemon
	}
	switch {
	case err != nil:
	case line.Version:
		_, err = fmt.Fprintln(a.Stdout, a.Program, version.Version)
	case line.Help || line.Command == nil:
		_, err = io.WriteString(a.Stdout, a.help(line))
	case settingsErr != nil:
		err = settingsErr
	default:
		// It prints even beside JSON, because the command cannot go on unless somebody reads it.
		err = a.execute(turn.WithListener(ctx, func(message string) { fmt.Fprintln(a.Stderr, message) }), line)
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, ErrReported) {
		a.PrintError(err)
	}
	return 1
}

func (a *App) execute(ctx context.Context, line grammar.Line) error {
	if err := a.readStdin(ctx, &line); err != nil {
		return err
	}
	if local := a.local(line.Command); local != nil {
		return a.runLocal(ctx, local, line.Args)
	}
	reply, err := a.send(ctx, a.Settings, line)
	if err != nil {
		return err
	}
	return a.Print(line.Command.With(line.Args), reply)
}

func (a *App) runLocal(ctx context.Context, local *Local, args json.RawMessage) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	result, failure := local.run(ctx, a, args)
	return a.Report(local.Spec, result, failure)
}

// Report prints a result, if there is one. With --json a failure stands beside it, and is then returned as ErrReported.
func (a *App) Report(spec command.Spec, result command.Result, failure error) error {
	if result == nil {
		return failure
	}
	data, err := command.Marshal(result)
	if err != nil {
		return err
	}
	if failure != nil && a.Settings.JSON {
		return cmp.Or(a.PrintEnvelope(false, data, a.Failure(failure)), ErrReported)
	}
	return cmp.Or(a.Print(spec, engine.Reply{Data: data, Text: result.Text()}), failure)
}

func (a *App) send(ctx context.Context, settings config.Settings, line grammar.Line) (engine.Reply, error) {
	if settings.Tab == "" && settings.Session != "" && !settings.Isolated {
		a.Note("--session acts as --tabname, and cookies are shared between tabs; add --isolated for a throw-away jar")
	}
	req := request(settings, line.Command.Name, line.Args)
	req.TextOnly = !a.Settings.JSON
	req.NavDelay = settings.NavDelay
	if settings.Debug {
		defer func(start time.Time) {
			fmt.Fprintf(a.Stderr, "debug: %s in tab %s took %s\n", req.Command, cmp.Or(req.Tab, engine.DefaultTab), time.Since(start).Round(time.Microsecond))
		}(time.Now())
	}
	return a.Caller.Call(ctx, req)
}

// Request returns a request for a command of the table, with this run's tab, limits, directory and launch settings.
func (a *App) Request(name string, args json.RawMessage) engine.Request {
	return request(a.Settings, name, args)
}

// Call runs a command of the table for a local command, and decodes its data unless into is nil.
// Its notes go with whatever is printed next.
func (a *App) Call(ctx context.Context, name string, args, into any) (reply engine.Reply, err error) {
	req := a.Request(name, nil)
	if args != nil {
		if req.Args, err = json.Marshal(args); err != nil {
			return reply, err
		}
	}
	reply, err = a.Caller.Call(ctx, req)
	a.Note(reply.Notes...)
	if err == nil && into != nil {
		err = json.Unmarshal(reply.Data, into)
	}
	return reply, err
}

func request(settings config.Settings, name string, args json.RawMessage) engine.Request {
	req := grammar.Request(settings, name, args)
	if req.Face = "cli"; settings.DelayLoopback { // flows and the agent skip the default gap, but not the user's
		req.NavDelay, req.DelayLoopback = settings.NavDelay, true
	}
	req.Dir, _ = os.Getwd() // in a directory that was removed, absolute paths still work
	return req
}
