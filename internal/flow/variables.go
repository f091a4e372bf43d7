package flow

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"skeg/internal/command"
	"skeg/internal/fault"
)

// newline is the built-in variable that lets a text of several lines stand on one.
const newline = "newline"

// Values maps the names of variables to their values.
type Values map[string]string

// Name gives "Card number", "card-number" and "CARD_NUMBER" one spelling.
func Name(written string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(written), func(r rune) bool { return !isWordly(r) }), "_")
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// tabNumber reads the built-in variables tab1, tab2 and so on: the run's tabs in order of appearance.
func tabNumber(name string) (int, bool) {
	digits, named := strings.CutPrefix(name, "tab")
	number, err := strconv.Atoi(digits)
	return number, named && err == nil && number > 0
}

// tabList holds the ids of a flow's tabs in order of appearance.
type tabList []string

func (l *tabList) meet(ids ...string) {
	for _, id := range ids {
		if id != "" && !slices.Contains(*l, id) {
			*l = append(*l, id)
		}
	}
}

func isBuiltIn(name string) bool {
	_, isTab := tabNumber(name)
	return isTab || name == newline
}

// EnvironmentName is the environment variable that can give a variable its value.
func EnvironmentName(name string) string { return "SKEG_VAR_" + strings.ToUpper(name) }

// Resolve gives the variables their values: from NAME=VALUE pairs, else from SKEG_VAR_NAME, else the
// defaults. Those that a table's columns will give may stay without.
func (f *Flow) Resolve(pairs []string, getenv func(string) string, columns []string) (Values, error) {
	values := Values(maps.Clone(f.Defaults))
	for _, name := range f.Variables {
		if value := getenv(EnvironmentName(name)); value != "" {
			values[name] = value
		}
	}
	for _, pair := range pairs {
		written, value, paired := strings.Cut(pair, "=")
		switch name := Name(written); {
		case !paired: // it may be a password, so it is not repeated
			return nil, fault.New(fault.BadArgument, "--var takes NAME=VALUE").WithNext("skeg flow run --help")
		case !slices.Contains(f.Variables, name):
			return nil, fault.New(fault.BadArgument, "%s has no variable %q", f.Path, written).WithNext("%s", f.listVariables())
		case slices.Contains(columns, name):
			return nil, fault.New(fault.BadArgument, "%s is given both by --var and by a column", name).WithNext("leave one out")
		default:
			values[name] = value
		}
	}
	missing := slices.DeleteFunc(slices.Clone(f.Variables), func(name string) bool {
		_, has := values[name]
		return has || slices.Contains(columns, name)
	})
	if len(missing) > 0 {
		return nil, fault.New(fault.MissingArguments, "%s needs a value for: %s", f.Path, strings.Join(missing, ", ")).
			WithNext("give --var %s=VALUE, set SKEG_VAR_%s, or add a column to --data", missing[0], strings.ToUpper(missing[0]))
	}
	return values, nil
}

func (f *Flow) listVariables() string {
	if len(f.Variables) == 0 {
		return "write ${name} in the flow where the value belongs"
	}
	return "use its variables: " + strings.Join(f.Variables, ", ")
}

// escape makes a text stand for itself on one line of a flow.
func escape(text string) string {
	return strings.NewReplacer("$", "$$", "\r\n", "${newline}", "\n", "${newline}", "\r", "${newline}").Replace(text)
}

// expand puts values into the step's arguments. They are bound already, so no value can become a flag or another word.
func (s Step) expand(valueOf func(name string) (string, error)) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(s.args, &fields)
	for _, param := range s.command.Params() {
		if err == nil && fields[param.Name] != nil {
			quote := quoterFor(param)
			fields[param.Name], err = mapStrings(fields[param.Name], func(text string) (string, error) { return interpolate(text, valueOf, quote) })
		}
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

// mapStrings changes a string, or the strings in a list or a map. It leaves other values as they are.
func mapStrings(value json.RawMessage, change func(string) (string, error)) (json.RawMessage, error) {
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	err := decoder.Decode(&decoded)
	decoded = command.MapStrings(decoded, func(text string) string {
		if err == nil {
			text, err = change(text)
		}
		return text
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(decoded)
}

// interpolate replaces ${name} by its value, and $$ by a dollar sign.
func interpolate(text string, valueOf func(string) (string, error), quote quoter) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found {
			return out.String(), nil
		}
		if !strings.HasPrefix(rest, "{") {
			out.WriteByte('$')
			text = strings.TrimPrefix(rest, "$")
			continue
		}
		written, after, closed := strings.Cut(rest[1:], "}")
		name := Name(written)
		if text = after; !closed || name == "" {
			return "", fault.New(fault.BadArgument, "a ${ is not followed by a name and }").WithNext("write ${name} for a variable, and $${ for the two signs themselves")
		}
		if name == newline {
			out.WriteByte('\n')
			continue
		}
		value, err := valueOf(name)
		if err != nil {
			return "", err
		}
		quoted, fits := quote(out.String(), value)
		if !fits {
			return "", fault.New(fault.BadArgument, "the value of %s would change the meaning of what stands around it", name).
				WithNext(`put the variable in double quotes, as in text="${%s}"`, name)
		}
		out.WriteString(quoted)
	}
}
