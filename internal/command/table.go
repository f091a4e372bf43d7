package command

import (
	"slices"
	"sync"
)

// All returns every command, in the order in which help lists them.
var All = sync.OnceValue(func() []*Command {
	return slices.Concat(
		navigateCommands(),
		seeCommands(),
		diffCommands(),
		getCommands(),
		pictureCommands(),
		pointerCommands(),
		formCommands(),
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
		connectCommands(),
		confirmCommands(),
		watchCommands(),
		peopleCommands(),
		audioCommands(),
		replayCommands(),
	)
})

// Names lists the commands by the names that a policy may use.
func Names() []string { return mapped(All(), func(c *Command) string { return c.Name }) }
