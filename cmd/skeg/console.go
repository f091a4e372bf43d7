package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"skeg/internal/agent"
	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/voice"
)

// console is the person behind standard input, who is asked one thing at a time.
type console struct {
	app   *cli.App
	lines <-chan string
	// said is held back until a step shows that it was narration, because the answer goes to stdout.
	said []string
}

func (c *console) Say(sentence string) { c.said = append(c.said, sentence) }

func (c *console) narrate() {
	if len(c.said) > 0 {
		c.app.Say("%s", strings.Join(c.said, " "))
	}
	c.said = nil
}

func (c *console) Show(step agent.Step) {
	c.narrate()
	c.app.Say("%s", stepLine(step.Title, step.Result, step.Caveat, step.Failure != ""))
}

func stepLine(title, result, caveat string, failed bool) string {
	if !failed && caveat != "" {
		return "⚠ " + title + ": " + caveat
	} else if !failed {
		return "✓ " + title
	}
	cause, _, _ := strings.Cut(strings.TrimPrefix(result, "Failed: "), "\n")
	return "✗ " + title + ": " + cause
}

func (c *console) Ask(ctx context.Context, question string) (string, error) {
	c.narrate()
	fmt.Fprintln(c.app.Stderr, question, "(yes or no)") // with --json too, since it waits for an answer
	return c.next(ctx)
}

func (*console) Yield(ctx context.Context) error { return ctx.Err() }

// next returns the next line that is not blank, or io.EOF.
func (c *console) next(ctx context.Context) (string, error) {
	if c.lines == nil {
		c.lines = readLines(c.app.Stdin)
	}
	select {
	case line, open := <-c.lines:
		if !open {
			return "", io.EOF
		}
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// readLines reads in a goroutine that lasts as long as the process, because a read cannot be interrupted.
func readLines(input io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		reader := bufio.NewReader(input)
		for err := error(nil); err == nil; {
			var line string
			line, err = reader.ReadString('\n')
			if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line != "" {
				lines <- line
			}
		}
	}()
	return lines
}

// printEvent writes the conversation on stdout, with --json one event a line.
func printEvent(app *cli.App, event voice.Event) {
	text := event.Text
	switch event.Kind {
	case voice.Level:
		return
	case voice.State:
		text = map[string]string{"asleep": `(asleep: say "hey browser")`, "muted": "(muted)", "retrying": "⚠ " + event.Detail}[text] // the others pass too quickly to print
	case voice.Partial:
		if text != "" {
			text = "  … " + text
		}
	case panelAddress:
		text = "The panel is at " + text
	case voice.Heard:
		text = "you: " + text
	case voice.Ignored:
		text = "(ignored: " + text + ")"
	case voice.Said:
		text = "skeg: " + text
	case voice.Step:
		text = stepLine(text, event.Detail, event.Caveat, event.Failed)
	case voice.Problem:
		text = strings.TrimSuffix("⚠ "+text+"\n  next: "+event.Detail, "\n  next: ")
	}
	_ = app.Report(command.Spec{}, told(event, "%s", text), nil) // the panel and the voice go on without a terminal
}
