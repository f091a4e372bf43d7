package cli

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
)

// outcome is what --json prints besides the data.
type outcome struct {
	Error     *string    `json:"error"`
	Type      fault.Code `json:"type,omitempty"`
	Code      fault.Code `json:"code,omitempty"`
	Next      string     `json:"next,omitempty"`
	Acted     bool       `json:"acted,omitempty"`
	Notes     []string   `json:"notes,omitempty"`
	Truncated bool       `json:"truncated,omitempty"`
	Boundary  *boundary  `json:"_boundary,omitempty"`
}

type boundary struct {
	Nonce string `json:"nonce"`
}

// Warn prints a warning at once, for a command that goes on for long.
func (a *App) Warn(text string) { a.Say("⚠ %s", text) }

// Note adds warnings to whatever is printed next.
func (a *App) Note(texts ...string) {
	a.notesMu.Lock()
	defer a.notesMu.Unlock()
	a.notes = append(a.notes, texts...)
}

func (a *App) takeNotes(more []string) []string {
	a.notesMu.Lock()
	defer a.notesMu.Unlock()
	notes := slices.Concat(a.notes, more)
	a.notes = nil
	return notes
}

// Print prints a reply, as text or as JSON.
func (a *App) Print(spec command.Spec, reply engine.Reply) error {
	if a.Settings.JSON {
		data, rest := a.success(spec, reply)
		return a.printEnvelope(true, data, rest)
	}
	a.printNotes(a.takeNotes(reply.Notes))
	text := reply.Text
	if spec.PageText {
		text, _ = cut(text, a.Settings.MaxOutput)
		if a.Settings.ContentBoundaries {
			nonce := rand.Text()
			text = "--- PAGE_CONTENT nonce=" + nonce + " ---\n" + text + "\n--- END_PAGE_CONTENT nonce=" + nonce + " ---"
		}
	}
	if text == "" {
		return nil
	}
	return a.writeLine(a.Stdout, text)
}

// Say prints a line for people on stderr, unless JSON was asked for.
func (a *App) Say(format string, args ...any) {
	if !a.Settings.JSON {
		_ = a.writeLine(a.Stderr, fmt.Sprintf(format, args...)) // there is nowhere else to complain
	}
}

// PrintError prints a failure, as text or as JSON.
func (a *App) PrintError(err error) {
	rest := a.failure(err)
	if a.Settings.JSON && a.printEnvelope(false, nil, rest) == nil {
		return
	}
	a.printNotes(rest.Notes)
	text := *rest.Error
	if rest.Type == "" {
		text = "✗ " + text + " (" + string(rest.Code) + ")"
	}
	if rest.Acted {
		text += "\n  input may have reached the page: look before you repeat it"
	}
	if rest.Next != "" {
		text += "\n  next: " + rest.Next
	}
	_ = a.writeLine(a.Stderr, text) // there is nowhere else to complain
}

func (a *App) printNotes(notes []string) {
	for _, note := range notes {
		a.Warn(note)
	}
}

func (a *App) success(spec command.Spec, reply engine.Reply) (json.RawMessage, outcome) {
	data, rest := reply.Data, outcome{Notes: a.takeNotes(reply.Notes)}
	if len(data) == 0 {
		data = json.RawMessage("{}")
	}
	if spec.PageText && a.Settings.MaxOutput > 0 {
		data, rest.Truncated = cutData(data, a.Settings.MaxOutput)
	}
	if spec.PageText && a.Settings.ContentBoundaries {
		rest.Boundary = &boundary{rand.Text()}
	}
	return data, rest
}

func (a *App) failure(err error) outcome {
	failure := fault.From(err)
	rest := outcome{
		Error: new(strings.Replace(failure.Message, "\nUsage: skeg ", "\nUsage: "+a.Program+" ", 1)),
		Code:  failure.Code, Next: a.named(failure.Next), Acted: failure.Acted, Notes: a.takeNotes(failure.Notes),
	}
	if failure.Code == fault.UnknownCommand || failure.Code == fault.UnknownSubcommand || failure.Code == fault.MissingArguments {
		rest.Type = failure.Code
	}
	return rest
}

// named puts the name under which the program was called into skeg's own words.
func (a *App) named(text string) string { return strings.ReplaceAll(text, "skeg ", a.Program+" ") }

// printEnvelope splices the data in as it is, because encoding would scan megabytes again.
func (a *App) printEnvelope(success bool, data json.RawMessage, rest outcome) error {
	if data == nil {
		data = json.RawMessage("null")
	}
	tail, err := command.Marshal(rest)
	if err != nil {
		return err
	}
	return write(a.Stdout, fmt.Sprintf(`{"success":%t,"data":%s,%s`+"\n", success, bytes.TrimSpace(data), tail[1:]))
}

func write(w io.Writer, text string) error {
	if _, err := io.WriteString(w, text); err != nil {
		return fault.New(fault.FileError, "cannot print the result: %w", err)
	}
	return nil
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func (a *App) writeLine(w io.Writer, text string) error {
	if IsTerminal(w) {
		text = forTerminal(text, a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb")
	}
	return write(w, text+"\n")
}

// forTerminal disarms the control characters that a page could send, and colours a leading mark.
func forTerminal(text string, colour bool) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	for mark, code := range map[string]string{"✓": "32", "✗": "31", "⚠": "33"} {
		if rest, marked := strings.CutPrefix(text, mark); marked && colour {
			return "\x1b[" + code + "m" + mark + "\x1b[0m" + rest
		}
	}
	return text
}

// FailPartly ends a local command that got part of the way. With --json, what it has stands beside the error.
func (a *App) FailPartly(data any, failure error) error {
	if !a.Settings.JSON {
		return failure
	}
	raw, err := command.Marshal(data)
	if err == nil {
		err = a.printEnvelope(false, raw, a.failure(failure))
	}
	if err != nil {
		return errors.Join(failure, err)
	}
	return ErrReported
}
