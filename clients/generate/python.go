package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const pythonHead = `"""%s"""

from abc import ABC, abstractmethod
from typing import Any, Literal, NotRequired, TypedDict

from .reply import Reply

ErrorCode = Literal[%s]
`

const pythonClass = `

class Commands(ABC):
    @abstractmethod
    def _call(self, command: str, args: dict[str, object], timeout_ms: int | None) -> Reply[Any]: ...
`

func python(a *api) string {
	var out strings.Builder
	fmt.Fprintf(&out, pythonHead, banner, quoted(a.codes, ", "))
	// This form takes any key, "from" too.
	for _, r := range a.records {
		fmt.Fprintf(&out, "\n%s = TypedDict(%[1]q, {\n%s})\n", r.name, joined(r.fields, "", func(f field) string {
			typed := strings.ReplaceAll(pyType(f.shape), "["+r.name+"]", `["`+r.name+`"]`)
			if f.optional {
				typed = "NotRequired[" + typed + "]"
			}
			return fmt.Sprintf("    %q: %s,\n", f.name, typed)
		}))
	}
	return out.String() + pythonClass + joined(a.methods, "", pyMethod)
}

func pyMethod(m method) string {
	parameter := func(f field) string {
		if f.optional {
			return "        " + snake(f.name) + ": " + pyType(f.shape) + " | None = None,\n"
		}
		return "        " + snake(f.name) + ": " + pyType(f.shape) + ",\n"
	}
	all := slices.Concat(m.positional, m.named)
	help := m.Summary + "\n\n" + m.Details + "\n" + joined(all, "", func(f field) string { return "\n" + snake(f.name) + ": " + f.help })
	help = joined(strings.Split(strings.TrimSpace(help), "\n"), "\n        ", func(line string) string {
		escaped := strconv.Quote(line)
		return escaped[1 : len(escaped)-1]
	})
	return fmt.Sprintf(`
    def %s(
        self,
%s        *,
%s        timeout_ms: int | None = None,
    ) -> Reply[%s]:
        """%s
        """
        return self._call(%q, {%s}, timeout_ms)
`, snake(m.Name), joined(m.positional, "", parameter), joined(m.named, "", parameter), m.result, help, m.Name,
		joined(all, ", ", func(f field) string { return strconv.Quote(f.name) + ": " + snake(f.name) }))
}

func snake(name string) string {
	name = strings.ToLower(regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(name, "${1}_$2"))
	if slices.Contains([]string{"as", "async", "class", "for", "from", "if", "in", "is", "not", "pass", "with"}, name) {
		return name + "_"
	}
	return strings.NewReplacer(" ", "_", "-", "_").Replace(name)
}

func pyType(s shape) string {
	switch s.kind {
	case choice:
		return "Literal[" + quoted(s.values, ", ") + "]"
	case list:
		return "list[" + pyType(*s.item) + "]"
	case dictionary:
		return "dict[str, " + pyType(*s.item) + "]"
	case nullable:
		return pyType(*s.item) + " | None"
	case named:
		return s.record
	}
	return map[kind]string{anything: "Any", text: "str", truth: "bool", whole: "int", number: "float"}[s.kind]
}
