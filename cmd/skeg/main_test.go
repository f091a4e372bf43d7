package main

import (
	"io"
	"testing"

	"skeg/internal/cli"
)

// BenchmarkStart is what every call pays in the CLI's own code before it reaches the socket.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		app := cli.New(locals())
		app.Stdout = io.Discard
		if app.Run(b.Context(), []string{"get", "url", "--version"}) != 0 {
			b.Fatal("it failed")
		}
	}
}
