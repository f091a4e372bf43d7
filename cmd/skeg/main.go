// Command skeg gives agents, and a person's voice, a real logged-in browser.
package main

import (
	"context"
	"os"

	"skeg/internal/cli"
)

// locals lists the commands that run in this process, in the order of help. Each has a file of its own.
func locals() []*cli.Local {
	return []*cli.Local{
		demoCommand(),
		killCommand(),
		closeCommand(),
		daemonCommand(),
	}
}

func main() {
	os.Exit(cli.New(locals()).Run(context.Background(), os.Args[1:]))
}
