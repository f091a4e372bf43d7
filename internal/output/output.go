// Package output prints replies and errors as the command line does, which is also what MCP clients get.
package output

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
)

// Printer prints text, or JSON if the settings say so.
type Printer struct {
	// Program is the name under which skeg was called.
	Program        string
	Settings       config.Settings
	Stdout, Stderr io.Writer
	Getenv         func(string) string

	notes []string
	// notesMu lets a long command, such as voice, print from one goroutine while it calls from another.
	notesMu sync.Mutex
}

// Outcome is what --json prints besides the data.
type Outcome struct {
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
func (p *Printer) Warn(text string) { p.Say("⚠ %s", text) }

// Note adds warnings to whatever is printed next.
func (p *Printer) Note(texts ...string) {
	p.notesMu.Lock()
	defer p.notesMu.Unlock()
	p.notes = append(p.notes, texts...)
}

func (p *Printer) takeNotes(more []string) []string {
	p.notesMu.Lock()
	defer p.notesMu.Unlock()
	notes := slices.Concat(p.notes, more)
	p.notes = nil
	return notes
}

// Print prints a reply, as text or as JSON.
func (p *Printer) Print(spec command.Spec, reply engine.Reply) error {
	if p.Settings.JSON {
		data, rest := p.Success(spec, reply)
		return p.PrintEnvelope(true, data, rest)
	}
	p.printNotes(p.takeNotes(reply.Notes))
	text := reply.Text
	if spec.PageText {
		text, _ = cut(text, p.Settings.MaxOutput)
		if p.Settings.ContentBoundaries {
			nonce := rand.Text()
			text = "--- PAGE_CONTENT nonce=" + nonce + " ---\n" + text + "\n--- END_PAGE_CONTENT nonce=" + nonce + " ---"
		}
	} else if !spec.ForPeople {
		text = cutLines(text, p.Settings.MaxOutput)
	}
	if text == "" {
		return nil
	}
	return p.writeLine(p.Stdout, text)
}

// Say prints a line for people on stderr, unless JSON was asked for.
func (p *Printer) Say(format string, args ...any) {
	if !p.Settings.JSON {
		_ = p.writeLine(p.Stderr, fmt.Sprintf(format, args...)) // there is nowhere else to complain
	}
}

// PrintError prints a failure, as text or as JSON.
func (p *Printer) PrintError(err error) {
	rest := p.Failure(err)
	if p.Settings.JSON && p.PrintEnvelope(false, nil, rest) == nil {
		return
	}
	p.printNotes(rest.Notes)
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
	_ = p.writeLine(p.Stderr, text) // there is nowhere else to complain
}

func (p *Printer) printNotes(notes []string) {
	for _, note := range notes {
		p.Warn(cutLines(note, p.Settings.MaxOutput))
	}
}

// Success and Failure give the parts of what --json prints.
func (p *Printer) Success(spec command.Spec, reply engine.Reply) (json.RawMessage, Outcome) {
	data, rest := reply.Data, Outcome{Notes: p.takeNotes(reply.Notes)}
	if len(data) == 0 {
		data = json.RawMessage("{}")
	}
	if spec.PageText && p.Settings.MaxOutput > 0 {
		data, rest.Truncated = cutData(data, p.Settings.MaxOutput)
	} else if p.Settings.MaxOutput > 0 && !spec.ForPeople {
		data, rest.Truncated = cutData(data, max(p.Settings.MaxOutput, leastLine))
	}
	if spec.PageText && p.Settings.ContentBoundaries {
		rest.Boundary = &boundary{rand.Text()}
	}
	return data, rest
}

func (p *Printer) Failure(err error) Outcome {
	failure := fault.From(err)
	failure.Message, failure.Next = cutLines(failure.Message, p.Settings.MaxOutput), cutLines(failure.Next, p.Settings.MaxOutput)
	rest := Outcome{
		Error: new(strings.Replace(failure.Message, "\nUsage: skeg ", "\nUsage: "+p.Program+" ", 1)),
		Code:  failure.Code, Next: p.Named(failure.Next), Acted: failure.Acted, Notes: p.takeNotes(failure.Notes),
	}
	if failure.Code == fault.UnknownCommand || failure.Code == fault.UnknownSubcommand || failure.Code == fault.MissingArguments {
		rest.Type = failure.Code
	}
	return rest
}

// Named puts the name under which the program was called into skeg's own words.
func (p *Printer) Named(text string) string { return strings.ReplaceAll(text, "skeg ", p.Program+" ") }

// PrintEnvelope splices the data in as it is, because encoding would scan megabytes again.
func (p *Printer) PrintEnvelope(success bool, data json.RawMessage, rest Outcome) error {
	if data == nil {
		data = json.RawMessage("null")
	}
	tail, err := command.Marshal(rest)
	if err != nil {
		return err
	}
	return Write(p.Stdout, fmt.Sprintf(`{"success":%t,"data":%s,%s`+"\n", success, bytes.TrimSpace(data), tail[1:]))
}

// Write prints text as it is.
func Write(w io.Writer, text string) error {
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

func (p *Printer) writeLine(w io.Writer, text string) error {
	if IsTerminal(w) {
		text = forTerminal(text, p.Getenv("NO_COLOR") == "" && p.Getenv("TERM") != "dumb")
	}
	return Write(w, text+"\n")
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
