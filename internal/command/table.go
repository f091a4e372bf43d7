package command

import (
	"slices"
	"sync"
)

// All returns every command, in the order in which help lists them.
var All = sync.OnceValue(func() []*Command {
	return slices.Concat[[]*Command]()
})
