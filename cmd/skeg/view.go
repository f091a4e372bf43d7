package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/snapshot"
)

// passedOn is the daemon's reply, as the result of a command that does a little more in this process.
type passedOn struct {
	data json.RawMessage
	text string
}

func (r passedOn) Text() string { return r.text }

func (r passedOn) MarshalJSON() ([]byte, error) { return r.data, nil }

func passOn(ctx context.Context, app *cli.App, name string, args any) (command.Result, error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	reply, err := app.Caller.Call(ctx, app.Request(name, raw))
	if err != nil {
		return nil, err
	}
	for _, note := range reply.Notes {
		app.Note(note)
	}
	return passedOn{reply.Data, reply.Text}, nil
}

func askViewer(ctx context.Context, app *cli.App, args command.PortArgs) (viewer command.ViewResult, err error) {
	result, err := passOn(ctx, app, "view", args)
	if err == nil {
		err = json.Unmarshal(result.(passedOn).data, &viewer)
	}
	return viewer, err
}

func viewCommand() *cli.Local {
	return cli.Define(command.Find("view").Spec, func(ctx context.Context, app *cli.App, args command.PortArgs) (command.Result, error) {
		viewer, err := askViewer(ctx, app, args)
		if err != nil {
			return nil, err
		}
		if atTerminal(app.Stdout) && !app.Settings.JSON && !viewer.Watched {
			openInBrowser(viewer.URL)
		}
		return viewer, nil
	})
}

func handoffCommand() *cli.Local {
	return cli.Define(command.Find("handoff").Spec, func(ctx context.Context, app *cli.App, args command.HandoffArgs) (command.Result, error) {
		if _, err := passOn(ctx, app, "tab list", struct{}{}); err != nil { // only a running browser can say whether it has a window
			return nil, err
		}
		viewer, err := askViewer(ctx, app, command.PortArgs{})
		if err != nil {
			return nil, err
		}
		where := "at " + viewer.URL
		if viewer.Window {
			where = "in the browser's window"
		}
		askPerson(app, "Over to you, "+where+"\n  "+args.Message)
		if atTerminal(app.Stdin) && atTerminal(app.Stderr) {
			app.Say("Press Done there, or Enter here.")
			go func() {
				for lines := bufio.NewScanner(app.Stdin); lines.Scan(); {
					_, _ = app.Caller.Call(ctx, app.Request("handoff done", nil)) // too early or too late, it does nothing
				}
			}()
		}
		args.Wait = true
		return passOn(ctx, app, "handoff", args)
	})
}

// askPerson prints even beside JSON, because the command cannot end unless somebody reads it.
func askPerson(app *cli.App, request string) { fmt.Fprintln(app.Stderr, snapshot.Printable(request)) }

func atTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	null, _ := os.Stat(os.DevNull) // where there is none, nothing is the same file
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && !os.SameFile(info, null)
}

// openInBrowser shows a link in the person's everyday browser, where there is a desktop to show it on.
func openInBrowser(link string) {
	opener := exec.Command("xdg-open", link)
	switch {
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", link)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return
	}
	_ = opener.Start() // the link is printed too
}
