package command

import (
	"slices"
	"sync"
)

// table is no OnceValue, because commands that run others refer to it, and Go allows no such cycle.
var table struct {
	once     sync.Once
	commands []*Command
}

// All returns every command, in the order in which help lists them.
func All() []*Command {
	table.once.Do(func() { table.commands = everyCommand() })
	return table.commands
}

func everyCommand() []*Command {
	return slices.Concat(
		navigateCommands(),
		seeCommands(),
		diffCommands(),
		getCommands(),
		pictureCommands(),
		pointerCommands(),
		formCommands(),
		[]*Command{formCommand()},
		editCommands(),
		findCommands(),
		inputCommands(),
		clipboardCommands(),
		fileCommands(),
		waitCommands(),
		tabCommands(),
		dialogCommands(),
		faceCommands(),
		cookieCommands(),
		stateCommands(),
		storageCommands(),
		networkCommands(),
		emulateCommands(),
		debugCommands(),
		videoCommands(),
		connectCommands(),
		confirmCommands(),
		watchCommands(),
		peopleCommands(),
		audioCommands(),
		replayCommands(),
		[]*Command{batchCommand()},
	)
}

// Names lists the commands by the names that a policy may use.
func Names() []string { return mapped(All(), func(c *Command) string { return c.Name }) }
