package grammar

import (
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
)

// Candidates lists the words that may follow these, for a shell that has begun with partial.
func Candidates(commands []*command.Command, before []string, partial string) []string {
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
		words = NextWords(commands, p.line.Group)
	case c != nil:
		if len(p.positionals) == 0 {
			words = NextWords(commands, c.Name)
		}
		if params := positional(p.params); len(p.positionals) < len(params) {
			words = append(words, params[len(p.positionals)].Enum...)
		}
	}
	return words
}
