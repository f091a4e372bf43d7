package command

// Call is what a running command works with.
type Call struct{}
