package fault

import (
	"log/slog"
	"runtime/debug"
)

// Recover keeps one bug from taking every caller's browser with it. Deferred, it logs a panic and gives it
// to then, unless that is nil. Every goroutine and timer in the daemon begins with it.
func Recover(then func(bug *Error)) {
	if bug := recover(); bug != nil {
		stack := debug.Stack()
		if slog.Error("skeg ran into a bug", "panic", bug, "stack", string(stack)); then != nil {
			then(New(Internal, "skeg ran into a bug: %v\n%s", bug, stack))
		}
	}
}
