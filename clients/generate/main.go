// Command generate writes the methods and types of the TypeScript and Python clients, from the command table.
// It runs in the repository's root, and git ignores what it writes.
package main

import (
	"log"
	"strings"

	"github.com/natefinch/atomic"

	"skeg/internal/command"
)

const banner = "Made from the command table by clients/generate. Do not edit."

func main() {
	described := describe(command.Offered())
	for path, source := range map[string]string{
		"clients/typescript/src/commands.ts": typeScript(described),
		"clients/python/skeg/commands.py":    python(described),
	} {
		if err := atomic.WriteFile(path, strings.NewReader(source)); err != nil {
			log.Fatal(err)
		}
	}
}
