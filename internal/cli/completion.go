package cli

import (
	"context"
	"embed"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
)

//go:embed completion
var completionScripts embed.FS

// Text is the result of a local command that has nothing else to say.
type Text struct {
	Content string `json:"content"`
}

// Text returns the content without its last line end, which printing adds.
func (t Text) Text() string { return strings.TrimSuffix(t.Content, "\n") }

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
		return Text{strings.ReplaceAll(string(script), "PROGRAM", Join([]string{app.Program}))}, nil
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
		candidates := slices.DeleteFunc(candidates(app.Commands(), args.Words[:last], args.Words[last]), func(candidate string) bool {
			return !strings.HasPrefix(candidate, args.Words[last])
		})
		return Text{strings.Join(slices.Compact(slices.Sorted(slices.Values(candidates))), "\n")}, nil
	})
}

func candidates(commands []*command.Command, before []string, partial string) []string {
	p := read(commands, before)
	if len(before) > 0 && isFlag(before[len(before)-1]) {
		flag := before[len(before)-1]
		setting, global := config.FindFlag(strings.TrimPrefix(flag, "--"))
		if param, own := flagged(p.params, flag); own && !isSwitch(param) {
			return slices.Clone(param.Enum)
		} else if flag == "--channel" {
			return slices.Clone(config.Channels)
		} else if !own && global && setting.Value != "" && setting.Value != config.OptionalBool {
			return nil
		}
	}
	var words []string
	switch c := p.line.Command; {
	case strings.HasPrefix(partial, "-"):
		for _, flag := range p.flagNames() {
			words = append(words, dashed(flag))
		}
	case c == nil && len(p.positionals) == 0:
		words = nextWords(commands, p.line.Group)
	case c != nil:
		if len(p.positionals) == 0 {
			words = nextWords(commands, c.Name)
		}
		if params := positional(p.params); len(p.positionals) < len(params) {
			words = append(words, params[len(p.positionals)].Enum...)
		}
	}
	return words
}
