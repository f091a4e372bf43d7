package flow

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/secret"
)

// This file puts variables where a history has masks, or values that the user has named.

// named is a value that becomes a variable.
type named struct {
	name, value string
	met         bool
}

func parseNamed(pairs []string) (all []*named, err error) {
	for _, pair := range pairs {
		written, value, _ := strings.Cut(pair, "=")
		name := Name(written)
		if name == "" || value == "" || isBuiltIn(name) || slices.ContainsFunc(all, func(n *named) bool { return n.name == name || n.value == value }) {
			return nil, fault.New(fault.BadArgument, "--var takes NAME=VALUE, each with a name and a value of its own").WithNext("give the value as it was typed: --var title='Crane is stuck'")
		}
		all = append(all, &named{name: name, value: value})
	}
	return all, nil
}

func hasMask(text string) bool {
	return strings.Contains(text, actionlog.Mask) || secret.Masks().MatchString(text)
}

// withVariables escapes a text. A named value counts where it is the whole of an entry or, unless it is short, whole words.
func (w *writer) withVariables(text string, param command.Param) string {
	if at := slices.IndexFunc(w.named, func(n *named) bool { return n.value == text }); at >= 0 && param.Is != command.IsSelector && param.Is != command.IsKey {
		w.named[at].met = true
		return "${" + w.named[at].name + "}"
	}
	var out strings.Builder
	for copied, at := 0, 0; ; {
		if at == len(text) {
			return out.String() + escape(text[copied:])
		}
		length, variable := w.variableAt(text, at, param)
		if length == 0 {
			at++
			continue
		}
		out.WriteString(escape(text[copied:at]) + variable)
		at += length
		copied = at
	}
}

var leadingMask = pattern(`^(?:` + regexp.QuoteMeta(actionlog.Mask) + `|\[secret:([^\]]*)\])`)

func (w *writer) variableAt(text string, at int, param command.Param) (length int, variable string) {
	if mask := leadingMask().FindStringSubmatch(text[at:]); mask != nil {
		if variable = w.masks[mask[1]]; variable == "" || mask[1] == "" {
			variable = w.variable(strings.TrimSpace(mask[1] + " value"))
			w.masks[mask[1]] = variable
			w.warn("The log has masked a part of the next step, so it is the variable %s.", variable)
		}
		return len(mask[0]), variable
	}
	const leastInside = 3
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	inText := param.Is != command.IsKey && param.Is != command.IsScript && param.Is != command.IsAddress && (param.Is != command.IsSelector || openQuote(text[:at], `"`) != 0)
	for _, n := range w.named {
		rest, found := strings.CutPrefix(text[at:], n.value)
		after, _ := utf8.DecodeRuneInString(rest)
		if found && inText && len(n.value) >= leastInside && len(n.value) > length && !isWordly(before) && !isWordly(after) {
			length, variable, n.met = len(n.value), "${"+n.name+"}", true
		}
	}
	return length, variable
}
