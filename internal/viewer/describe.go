package viewer

import (
	"cmp"
	"encoding/json"
	"strings"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// Arguments writes a record's arguments for a person, with the element in place of the ref that named it.
func Arguments(record actionlog.Record) string {
	cmd := command.Find(record.Command)
	var fields map[string]json.RawMessage
	if cmd == nil || json.Unmarshal(record.Args, &fields) != nil {
		return snapshot.Plain(snapshot.Shorten(string(record.Args), 200))
	}
	var words []string
	for _, param := range cmd.Params() {
		value := string(fields[param.Name])
		var text string
		switch el := record.ElementOf(param.Name); {
		case value == "" || value == "null":
			continue
		case el != nil && el.Name+el.Row != "":
			value = strings.TrimPrefix(selector.Locator(el.Role, el.Name, el.Row), "@")
		case json.Unmarshal(fields[param.Name], &text) != nil:
		case text == "" || (strings.ContainsAny(text, " \n") && !strings.Contains(text, `"`)):
			value = `"` + text + `"`
		default:
			value = text
		}
		if param.Arg == "" {
			flag := cmp.Or(cmp.Or(param.Flags...), param.Name)
			value = strings.TrimSuffix("--"+flag+" "+value, " true")
		}
		words = append(words, snapshot.Plain(snapshot.Shorten(value, 200)))
	}
	return strings.Join(words, " ")
}
