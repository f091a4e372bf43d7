// Command skeg gives agents, and a person's voice, a real logged-in browser.
package main

import (
	"context"
	"os"

	"skeg/internal/cli"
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

func main() {
	os.Exit(cli.New(locals()).Run(context.Background(), os.Args[1:]))
}
