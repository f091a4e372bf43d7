// Package flow saves what was done in a tab as a text file of commands, and replays it without a
// model: once, or once for each row of a table.
package flow

import (
	"bytes"
	"io"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/grammar"
)

const (
	// Version is the format that is written, and the newest that is read.
	Version = 2
	// MaxFile is the size limit of a flow or a table, in bytes.
	MaxFile = 32 << 20
)

// Flow is a parsed file.
type Flow struct {
	// Path names the file in messages.
	Path  string
	Steps []Step
	// Variables are those that the steps use or the file declares, in order, without the built-in ones.
	Variables []string
	Defaults  map[string]string
	version   int
	text      string
}

// Step is one command of a flow.
type Step struct {
	Line int
	// Text is the line as written, so it holds no variable's value.
	Text string
	// Optional steps, written with "try", may fail.
	Optional bool
	command  *command.Command
	args     []byte
	timeout  time.Duration
}

// readText gives lines that end in \n. The file may be a pipe.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.New(fault.FileError, "%w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFile+1))
	if err != nil {
		return "", fault.New(fault.FileError, "%w", err)
	} else if len(data) > MaxFile {
		return "", fault.New(fault.TooLarge, "%s is over the limit of %d MB", path, MaxFile>>20).WithNext("split it")
	}
	if data, err = config.DecodeText(data); err != nil || bytes.ContainsRune(data, 0) {
		return "", fault.New(fault.FileError, "%s is not UTF-8 text", path).WithNext("save it as plain text or CSV in UTF-8")
	}
	return config.PlainLines(data), nil
}

// Load reads a flow. Every line is checked here, so that a typing mistake does not stop a run halfway.
func Load(path string) (*Flow, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads the text of a flow.
func Parse(path, text string) (*Flow, error) {
	f := &Flow{Path: path, Defaults: map[string]string{}, text: text}
	for i, line := range strings.Split(text, "\n") {
		if line = withoutComment(plainSpaces(line)); line == "" {
			continue
		}
		var err error
		if f.version > 0 {
			err = f.readLine(i+1, line)
		} else {
			f.version, err = readVersion(line)
		}
		if err != nil {
			failure := fault.From(err)
			failure.Message = path + ":" + strconv.Itoa(i+1) + ": " + failure.Message
			return nil, failure
		}
	}
	if len(f.Steps) == 0 {
		return nil, fault.New(fault.FileError, "%s has no steps", path).WithNext("skeg flow save FILE writes a flow")
	}
	return f, nil
}

// plainSpaces takes a non-breaking space outside quotes for a space, as a line copied from a web page may have them.
func plainSpaces(line string) string {
	var out strings.Builder
	var quotes quoting
	for _, r := range line {
		if quotes.read(r, `"'`); r == '\u00a0' && quotes.open == 0 {
			r = ' '
		}
		out.WriteRune(r)
	}
	return out.String()
}

// withoutComment cuts at a # that begins the line or stands by itself outside quotes. Any other begins an id.
func withoutComment(line string) string {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
		return ""
	}
	spaced := strings.ReplaceAll(line, "\t", " ") + " "
	for at := range spaced {
		if strings.HasPrefix(spaced[at:], " # ") {
			if _, err := grammar.Split(line[:at]); err == nil {
				return strings.TrimSpace(line[:at])
			}
		}
	}
	return line
}

func readVersion(line string) (int, error) {
	number, named := strings.CutPrefix(strings.ToLower(strings.Join(strings.Fields(line), " ")), "skeg flow ")
	version, err := strconv.Atoi(number)
	switch {
	case !named || err != nil || version < 1:
		return 0, fault.New(fault.FileError, "a flow begins by naming its format").WithNext("make the first line: skeg flow %d", Version)
	case version > Version:
		return 0, fault.New(fault.Unsupported, "this flow has format %d, and this skeg reads up to %d", version, Version).WithNext("update skeg")
	}
	return version, nil
}

func (f *Flow) readLine(number int, line string) error {
	words, err := grammar.Split(line)
	if err != nil {
		return err
	}
	begins := func(keyword string) bool {
		found := len(words) > 1 && strings.EqualFold(words[0], keyword)
		if found {
			words = words[1:]
		}
		return found
	}
	if begins("var") {
		return f.declare(words)
	}
	step := Step{Line: number, Text: line, Optional: begins("try")}
	begins("skeg") // a line pasted from a shell
	if len(words) > 0 {
		words[0] = strings.ToLower(words[0])
	}
	req, err := grammar.Bind(words)
	if err != nil {
		return err
	}
	step.command, step.args, step.timeout = command.Find(req.Command), req.Args, req.Timeout
	if step.command.ForPeople {
		return fault.New(fault.Refused, "%s is for a person to run, not a flow", req.Command).WithNext("take the line out")
	}
	if err := refuseGlobalFlags(req); err != nil {
		return err
	}
	f.Steps = append(f.Steps, step)
	_, err = step.expand(func(name string) (string, error) {
		f.use(name)
		return "1", nil
	})
	return err
}

// refuseGlobalFlags keeps a flow that someone else wrote from choosing the tab, the browser or the guards.
func refuseGlobalFlags(req engine.Request) error {
	plain, err := grammar.Bind([]string{"open"})
	plain.Command, plain.Args, plain.Timeout = req.Command, req.Args, req.Timeout
	if err == nil && !reflect.DeepEqual(req, plain) {
		return fault.New(fault.BadArgument, "of the global flags, a step takes only --timeout").WithNext("give the others to skeg flow run")
	}
	return err
}

func (f *Flow) declare(words []string) error {
	if len(words) > 2 && words[1] == "=" {
		words = slices.Delete(words, 1, 2)
	}
	name := Name(words[0])
	if _, twice := f.Defaults[name]; twice || name == "" || isBuiltIn(name) || strings.Contains(words[0], "=") {
		return fault.New(fault.BadArgument, "a variable is declared once, by a name that is not built in").
			WithNext("write var NAME, or var NAME DEFAULT")
	}
	if f.use(name); len(words) > 1 {
		f.Defaults[name] = strings.Join(words[1:], " ")
	}
	return nil
}

func (f *Flow) use(name string) {
	if !isBuiltIn(name) && !slices.Contains(f.Variables, name) {
		f.Variables = append(f.Variables, name)
	}
}
