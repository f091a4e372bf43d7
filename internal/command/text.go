package command

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/snapshot"
)

// Marshal is json.Marshal, but leaves <, > and & readable.
func Marshal(value any) ([]byte, error) {
	if told, ok := value.(Told); ok { // MarshalJSON would have a large value scanned a second time
		value = told.Value
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

func compact(value any) string {
	data, _ := Marshal(value) // only plain data is passed
	return string(data)
}

func pretty(value any) string { return indented([]byte(compact(value))) }

func indented(value json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, value, "", "  ") != nil {
		return string(value)
	}
	return snapshot.Printable(out.String())
}

// EachLine writes one line for each entry.
func EachLine[T any](entries []T, line func(T) string) string {
	return strings.Join(mapped(entries, line), "\n")
}

func mapped[T any](entries []T, text func(T) string) []string {
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = text(entry)
	}
	return texts
}

// either is a choice of words.
func either(when bool, yes, otherwise string) string {
	if when {
		return yes
	}
	return otherwise
}

// commandLine writes a command with those of its flags that are set, each given as its spelling and its value.
func commandLine(name string, flags ...any) string {
	words := []string{"skeg", name}
	for i := 0; i < len(flags); i += 2 {
		flag, _ := flags[i].(string)
		switch value := flags[i+1].(type) {
		case bool:
			if value {
				words = append(words, flag)
			}
		case *int:
			if value != nil {
				words = append(words, flag, strconv.Itoa(*value))
			}
		case string:
			if value != "" {
				words = append(words, strings.TrimSpace(flag+" '"+strings.ReplaceAll(value, "'", `'\''`)+"'"))
			}
		}
	}
	return strings.Join(words, " ")
}

// MapStrings changes the strings in decoded JSON, in place, but for those below the keys to skip.
func MapStrings(value any, change func(string) string, skip ...string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i := range value {
			value[i] = MapStrings(value[i], change, skip...)
		}
	case map[string]any:
		for key := range value {
			if !slices.Contains(skip, key) {
				value[key] = MapStrings(value[key], change, skip...)
			}
		}
	}
	return value
}
