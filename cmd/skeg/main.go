// Command skeg gives agents, and a person's voice, a real logged-in browser.
package main

import (
	"context"
	"fmt"
	"os"

	"skeg/internal/cli"
	"skeg/internal/command"
)

//go:generate go test -run TestReferenceIsCurrent -update

// locals lists the commands that run in this process, in the order of help.
func locals() []*cli.Local {
	return []*cli.Local{
		demoCommand(),
		mcpCommand(),
		startCommand(),
		apiCommand(),
		chromeCommand(),
		healthCommand(),
		versionCommand(),
		cli.Batch(),
		viewCommand(),
		handoffCommand(),
		flowSaveCommand(),
		flowRunCommand(),
		logCommand(),
		statusCommand(),
		secretSetCommand(),
		secretListCommand(),
		secretRemoveCommand(),
		doctorCommand(),
		installCommand(),
		cli.InstallSkills(),
		cli.GetSkill(),
		cli.Completion(),
		cli.Complete(),
		cli.Call(),
		sessionCommand(),
		sessionListCommand(),
		doCommand(),
		chatCommand(),
		voiceCommand(),
		killCommand(),
		closeCommand(),
		daemonCommand(),
	}
}

// told is the result of a local command: its value for --json, and its text.
func told(value any, format string, args ...any) command.Result {
	return command.Told{Value: value, Words: fmt.Sprintf(format, args...)}
}

type fields = command.Fields

func main() {
	os.Exit(cli.New(locals()).Run(context.Background(), os.Args[1:]))
}
