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
		getCommands(),
		pictureCommands(),
		pointerCommands(),
		formCommands(),
		fileCommands(),
		waitCommands(),
		tabCommands(),
		dialogCommands(),
		faceCommands(),
		routeCommands(),
		watchCommands(),
		audioCommands(),
	)
})
