package cli

import (
	"context"
	"embed"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/grammar"
)

//go:embed completion
var completionScripts embed.FS

// text is the result of a command that has nothing else to say. Printing adds its last line end.
func text(content string) command.Result {
	return command.Told{Value: command.Fields{"content": content}, Words: strings.TrimSuffix(content, "\n")}
}

type completionArgs struct {
	Shell string `json:"shell" arg:"SHELL" enum:"bash,zsh,fish" jsonschema:"the shell"`
}

// Completion is the command that prints a shell's completion script.
func Completion() *Local {
	return Define(command.Spec{
		Name: "completion", Topic: command.Manage, Summary: "Print a completion script for a shell.",
		Details: "Load it from the shell's start-up file, with `source <(skeg completion bash)`, " +
			"`source <(skeg completion zsh)` or `skeg completion fish | source`.",
	}, func(_ context.Context, app *App, args completionArgs) (command.Result, error) {
		script, err := completionScripts.ReadFile("completion/skeg." + args.Shell)
		if err != nil {
			return nil, err
		}
		return text(strings.ReplaceAll(string(script), "PROGRAM", grammar.Join([]string{app.Program}))), nil
	})
}

type completeArgs struct {
	Words []string `json:"words" arg:"WORD…" jsonschema:"the line up to the cursor"`
}

// Complete is the hidden command that those scripts call.
func Complete() *Local {
	spec := command.Spec{Name: "__complete", Hidden: true, Summary: "List what the last word could become."}
	return Define(spec, func(_ context.Context, app *App, args completeArgs) (command.Result, error) {
		app.Settings.JSON = false // whatever the environment says
		last := len(args.Words) - 1
		candidates := slices.DeleteFunc(grammar.Candidates(app.Commands(), args.Words[:last], args.Words[last]), func(candidate string) bool {
			return !strings.HasPrefix(candidate, args.Words[last])
		})
		return text(strings.Join(slices.Compact(slices.Sorted(slices.Values(candidates))), "\n")), nil
	})
}
