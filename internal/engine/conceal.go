package engine

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/page"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

const (
	// maxLoggedArgument and maxLoggedText bound a record, in bytes and in characters.
	maxLoggedArgument = 8 << 10
	maxLoggedText     = 2000

	privateNames = `\b(?:pass(?:word|code|phrase)|pin|cv[cv]2?|otp|secret|token|api key|card number|iban|` +
		`(?:security|verification|one-time|authentication|recovery|access) code)\b`
)

var (
	// privateField spots fields that show what is typed, though it is as private as a password.
	privateField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + privateNames) })
	// privateValue finds the value of such a field in a line of an effect.
	privateValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(textbox "[^"]*` + privateNames + `[^"]*"(?: \[[^\]]*\])*: )"(?:[^"\\]|\\.)*"`)
	})
	// privateInURL finds a password before the host, and parameters that carry one.
	privateInURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(://[^/\s:@]*:)[^/\s]*(@)|([?&#][\w-]*(?:password|passwd|token|secret|api_?key)=)[^&#\s]+`)
	})
)

// typedField is the argument that holds what a command types, or "".
func typedField(name string, fields map[string]json.RawMessage) string {
	verb, _, _ := strings.Cut(name, " ")
	switch verb {
	case "fill", "type", "keyboard", "find":
		if text := fields["text"]; text != nil && string(text) != `""` {
			return "text"
		}
	case "press", "keydown", "keyup":
		var key string
		if json.Unmarshal(fields["key"], &key) == nil && utf8.RuneCountInString(strings.TrimPrefix(key, "Shift+")) == 1 {
			return "key"
		}
	}
	return ""
}

// typedPrivately reports whether a command has typed into a password field or the like. In doubt, it has.
func typedPrivately(ctx context.Context, name string, req Request, call *command.Call, result command.Result) bool {
	facts := command.FactsOf(result)
	switch {
	case facts.Element == nil:
		return false
	case typedField(name, fieldsOf(req.Args)) == "":
		return false
	case privateField().MatchString(facts.Element.Name):
		return true
	case facts.Readable:
		return false
	}
	ref, err := selector.Parse(facts.Element.Ref)
	if err != nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ctx, cancel = call.Tab.WhileResponsive(ctx)
	defer cancel()
	field, err := call.Tab.Describe(ctx, &page.Target{Selector: ref})
	return err != nil || field.Secret
}

func fieldsOf(args json.RawMessage) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(args, &fields) // the command reports bad arguments, and the log leaves them out
	return fields
}

// alwaysPrivate reports whether an argument carries credentials, whatever page it is meant for.
func alwaysPrivate(name, field string) bool {
	switch verb, _, _ := strings.Cut(name, " "); verb {
	case "cookies", "storage":
		return field == "value"
	case "clipboard":
		return field == "text"
	case "connect":
		return true
	}
	return field == "password" || field == "headers"
}

// conceal gives the record its arguments, and takes what is private or too long out of every part of it.
func (r *recording) conceal(args json.RawMessage) {
	fields, kept := fieldsOf(args), map[string]json.RawMessage{}
	cmd, typed := command.Find(r.Command), typedField(r.Command, fields)
	var hidden []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		// What an unknown field holds is unknown too.
		if cmd == nil || !slices.ContainsFunc(cmd.Params(), func(p command.Param) bool { return p.Name == name }) {
			continue
		}
		var text string
		_ = json.Unmarshal(fields[name], &text) // other types have no text to look for elsewhere
		switch {
		case alwaysPrivate(r.Command, name) || (name == typed && r.private):
			if len(text) > 2 {
				hidden = append(hidden, text, actionlog.Mask)
			}
		case len(fields[name]) <= maxLoggedArgument && (name != "url" || concealURLs(text) == text):
			kept[name] = fields[name]
			continue
		}
		shown := actionlog.Mask
		if name == "url" && r.Command != "connect" {
			shown = snapshot.Shorten(concealURLs(text), 200)
		}
		kept[name], _ = json.Marshal(shown) // a string always encodes
		r.Masked = append(r.Masked, name)
	}
	if len(kept) > 0 {
		r.Args, _ = json.Marshal(kept) // its values have just been decoded
	}
	r.concealIn(hidden)
}

// concealIn takes pairs of a private text and its mask.
func (r *recording) concealIn(hidden []string) {
	replacer := strings.NewReplacer(hidden...)
	clean := func(text string) string {
		if strings.Contains(text, `textbox "`) {
			text = privateValue().ReplaceAllString(text, "${1}"+actionlog.Mask)
		}
		return snapshot.Shorten(concealURLs(replacer.Replace(text)), maxLoggedText)
	}
	r.URL, r.To = clean(r.URL), clean(r.To)
	for i, line := range r.Effect {
		r.Effect[i] = clean(line)
	}
	if r.Error != nil {
		r.Error.Message = clean(r.Error.Message)
	}
}

func concealURLs(text string) string {
	if !strings.ContainsAny(text, "@?#") {
		return text
	}
	return privateInURL().ReplaceAllString(text, "${1}${3}"+actionlog.Mask+"${2}")
}
