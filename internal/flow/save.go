package flow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/grammar"
	"skeg/internal/guard"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// Draft is a flow as it was written from a history.
type Draft struct {
	Text          string
	Steps, Checks int
	Variables     []string
	// Warnings name what could not be saved. The text has them as comments too.
	Warnings []string
}

type writer struct {
	Draft
	lines []string
	tabs  tabList
	// current is the tab that the steps have reached.
	current string
	// at is the last address that a step or check has accounted for.
	at string
	// named are the values that become variables, and masks the variables that stand for stored secrets.
	named []*named
	masks map[string]string
	memory
}

// Write turns a history into a flow. Each of pairs is NAME=VALUE, for a value that becomes a variable.
func Write(history []actionlog.Record, pairs ...string) (Draft, error) {
	given, err := parseNamed(pairs)
	if err != nil {
		return Draft{}, err
	}
	w := &writer{memory: newMemory(history), named: given, masks: map[string]string{}}
	for _, n := range given {
		w.Variables, w.typed = append(w.Variables, n.name), append(w.typed, n.value)
	}
	for _, r := range history {
		w.add(r)
		w.remember(r)
	}
	if w.Steps == 0 {
		return Draft{}, fault.New(fault.NotFound, "nothing has been done in this tab that a flow could repeat").
			WithNext("do the task first, under the same --tabname; skeg log shows what was done where")
	}
	for _, n := range given {
		if !n.met {
			return Draft{}, fault.New(fault.BadArgument, "no step has the value given for %s", n.name).
				WithNext("give it exactly as skeg log shows it; what the log masks becomes a variable by itself")
		}
	}
	head := []string{"skeg flow " + strconv.Itoa(Version)}
	for _, name := range w.Variables {
		head = append(head, "var "+name)
	}
	w.Text = strings.Join(slices.Concat(head, []string{""}, w.lines), "\n") + "\n"
	return w.Draft, nil
}

func (w *writer) warn(format string, args ...any) {
	warning := snapshot.Plain(fmt.Sprintf(format, args...))
	w.Warnings, w.lines = append(w.Warnings, warning), append(w.lines, "# "+warning)
}

// repeats reports whether a command belongs in a flow: what acts or waits does, and what fetches a value, but no mere look.
func repeats(cmd *command.Command, r actionlog.Record) bool {
	switch {
	case cmd.ForPeople || cmd.Scope == command.OnDaemon || (cmd.ReadOnly && cmd.Hidden):
		return false
	case cmd.Flow.Has(command.SavedWithArguments):
		return len(r.Args) > 0
	case cmd.Flow.Has(command.SavedWithFile):
		return strings.Contains(string(r.Args), ".") // it names a file
	}
	return !cmd.ReadOnly || cmd.Topic == command.Act || cmd.Flow.Has(command.Saved)
}

func (w *writer) add(r actionlog.Record) {
	cmd := command.Find(r.Command)
	switch {
	case r.Command == actionlog.TookOver:
		w.warn("A person took over here, and what they did is not saved. A handoff step would ask them again.")
		return
	case r.Command == actionlog.Answered:
		w.warn("A person answered a dialog here, which is not saved. A dialog step would answer it.")
		return
	case cmd == nil && r.Element != nil:
		w.warn("Left out: %s, which has no command line.", r.Command)
		return
	case cmd == nil || !repeats(cmd, r):
		return
	case r.Error != nil:
		if r.Error.Acted {
			w.warn("Left out: a %s that failed, though it may have changed the page.", r.Command)
		}
		return
	}
	w.reach(cmd, r)
	words, err := w.wordsOf(cmd, r)
	if err != nil {
		w.warn("Left out: %s, because %s.", r.Command, err)
		return
	}
	checks := w.checksOf(cmd, r)
	if answersCookieBanner(cmd, r) {
		words, checks = append([]string{"try"}, words...), nil
	} else if refused := refusal(r.Effect.Effect); refused != "" {
		w.warn("This %s was turned down (%s), so it is saved with try, and may fail.", r.Command, refused)
		words = append([]string{"try"}, words...)
	} else if cmd.Flow.Has(command.NeedsProof) && r.Outcome == effect.Sent && len(checks) == 0 {
		w.warn("Nothing showed that this %s worked, so it is saved with try. Put a wait for its result in the place of that.", r.Command)
		words = append([]string{"try"}, words...)
	}
	w.step(words...)
	for _, check := range checks {
		w.check(check...)
	}
	if r.Now != "" {
		w.tabs.meet(r.Now)
		w.current, w.at = r.Now, ""
	}
}

func (w *writer) step(words ...string) {
	w.lines = append(w.lines, grammar.Join(words))
	w.Steps++
}

func (w *writer) check(words ...string) {
	w.lines = append(w.lines, "  "+grammar.Join(words))
	w.Checks++
}

// reach writes what it takes to be where the command ran: in its tab, at its address.
func (w *writer) reach(cmd *command.Command, r actionlog.Record) {
	known := slices.Contains(w.tabs, r.TabID)
	w.tabs.meet(r.TabID)
	if w.current != "" && r.TabID != w.current {
		w.step("tab", fmt.Sprintf("${tab%d}", slices.Index(w.tabs, r.TabID)+1))
		if w.at = ""; !known {
			w.lines = slices.Insert(w.lines, len(w.lines)-1, "# No step was seen to open this tab.")
		}
	}
	w.tabs.meet(r.Opened...)
	switch {
	case cmd.Leaves || cmd.Kind == guard.Wait || r.URL == "" || r.URL == "about:blank":
	case w.Steps == 0 && hasMask(r.URL):
		w.step("open", w.variable("url"))
	case w.Steps == 0:
		w.step("open", escape(r.URL))
	case w.at != "" && w.urlPattern(r.URL) != w.urlPattern(w.at): // the page moved on after the last report
		w.check("wait", "--url", w.urlPattern(r.URL))
	}
	w.current, w.at = r.TabID, cmp.Or(r.To, r.URL)
}

func (w *writer) variable(about string) string {
	base := Name(snapshot.Shorten(about, 30))
	name := base
	for n := 2; slices.Contains(w.Variables, name) || isBuiltIn(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	w.Variables = append(w.Variables, name)
	return "${" + name + "}"
}

func (w *writer) wordsOf(cmd *command.Command, r actionlog.Record) ([]string, error) {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(r.Args, &given) // a command without arguments has none in the log
	fields := map[string]json.RawMessage{}
	for _, param := range cmd.Params() {
		if given[param.Name] == nil || (param.Arg == "" && len(param.Flags) == 0) {
			continue
		}
		var err error
		fields[param.Name], err = mapStrings(given[param.Name], func(text string) (string, error) { return w.argument(cmd, r, param, text) })
		if err != nil {
			return nil, err
		}
	}
	args, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	req := engine.Request{Command: cmd.Name, Args: args}
	if limit := time.Duration(r.TimeoutMs) * time.Millisecond; limit > engine.DefaultWait {
		req.Timeout = limit
	}
	return commandLine(req)
}

func commandLine(req engine.Request) ([]string, error) {
	words, err := grammar.Words(req)
	if err == nil && req.Timeout > 0 && !slices.Contains(words, "--") {
		words = slices.Concat(words[2:], words[:2]) // a step reads better with its command first
	}
	return words, err
}

func (w *writer) argument(cmd *command.Command, r actionlog.Record, param command.Param, text string) (string, error) {
	field := param.Name
	switch {
	case slices.Contains(r.Masked, field) && param.Is == command.IsSelector && text != actionlog.Mask: // only a part is masked
	case slices.Contains(r.Masked, field) && r.Element != nil && Name(r.Element.Name) != "":
		return w.variable(r.Element.Name), nil
	case slices.Contains(r.Masked, field):
		return w.variable(field), nil
	case param.Is == command.IsTab && slices.Contains(w.tabs, text):
		return fmt.Sprintf("${tab%d}", slices.Index(w.tabs, text)+1), nil
	case param.Is == command.IsTab:
		return "", fault.New(fault.BadArgument, "the tab %s is not one of the flow's", text)
	case param.Is != command.IsSelector:
		return w.withVariables(text, param), nil
	}
	parsed, _ := selector.Parse(text) // a point or a pause has no ref
	// The caller's own selector has found the element alone, which a doubtful locator may not.
	if el := r.ElementOf(field); el != nil && prefersLocator(cmd, text, parsed, *el) && (parsed.Ref > 0 || !el.Unsure) {
		locator := w.locator(*el)
		switch {
		case el.Unsure:
			w.warn("It is not sure that %s finds this element alone. Replay the flow once, or give a selector.", locator)
		case el.Place > 0:
			w.warn("No words tell this %s from others, so %s goes by its place, which may change.", el.Role, locator)
		case el.Row != "" && w.lastingRow(*el) == "":
			w.warn("Only words that may change tell this %s from others: %s.", el.Role, locator)
		case el.Name == "" && el.Row == "":
			w.warn("This %s has no name, so %s holds only while it is the one such.", el.Role, locator)
		}
		return w.withVariables(locator, param), nil
	}
	if parsed.Ref > 0 {
		return "", fault.New(fault.BadArgument, "its ref %s means nothing in another run; use a selector", text)
	}
	return w.withVariables(text, param), nil
}
