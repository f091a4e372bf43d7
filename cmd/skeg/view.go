package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/output"
	"skeg/internal/snapshot"
)

func viewCommand() *cli.Local {
	return cli.Define(command.Find("view").Spec, func(ctx context.Context, app *cli.App, args command.PortArgs) (command.Result, error) {
		var viewer command.ViewResult
		if _, err := app.Call(ctx, "view", args, &viewer); err != nil {
			return nil, err
		}
		if output.IsTerminal(app.Stdout) && !app.Settings.JSON && !viewer.Watched {
			openInBrowser(viewer.URL)
		}
		return viewer, nil
	})
}

func handoffCommand() *cli.Local {
	return cli.Define(command.Find("handoff").Spec, func(ctx context.Context, app *cli.App, args command.HandoffArgs) (command.Result, error) {
		if _, err := app.Call(ctx, "tab list", nil, nil); err != nil { // only a running browser can say whether it has a window
			return nil, err
		}
		var viewer command.ViewResult
		if _, err := app.Call(ctx, "view", nil, &viewer); err != nil {
			return nil, err
		}
		where := "at " + viewer.URL
		if viewer.Window {
			where = "in the browser's window"
		}
		askPerson(app, "Over to you, "+where+"\n  "+args.Message)
		if output.IsTerminal(app.Stdin) && output.IsTerminal(app.Stderr) {
			app.Say("Press Done there, or Enter here.")
			go func() {
				for lines := bufio.NewScanner(app.Stdin); lines.Scan(); {
					_, _ = app.Caller.Call(ctx, app.Request("handoff done", nil)) // too early or too late, it does nothing
				}
			}()
		}
		args.Wait = true
		reply, err := app.Call(ctx, "handoff", args, nil)
		if err != nil {
			return nil, err
		}
		return told(reply.Data, "%s", reply.Text), nil
	})
}

// askPerson prints even beside JSON, because the command cannot end unless somebody reads it.
func askPerson(app *cli.App, request string) { fmt.Fprintln(app.Stderr, snapshot.Printable(request)) }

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
