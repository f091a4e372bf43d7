package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/agent/model"
	"skeg/internal/command"
	"skeg/internal/fault"
)

// react carries out the line if it is a reflex. It goes through the model's tools, so that it meets
// the same guards and the model later knows of it.
func (r *run) react(ctx context.Context, line string) (handled bool, err error) {
	reflex, ok := parseReflex(line)
	if !ok {
		return false, nil
	}
	switch reflex.kind {
	case stopReflex:
		r.answer("Stopped.")
		return true, nil
	case numbersReflex:
		return true, r.showNumbers(ctx, reflex.word == "show")
	case tabReflex:
		return true, r.pickTab(ctx, reflex)
	case labelReflex:
		return r.clickLabel(ctx, reflex.word)
	case helpReflex:
		r.help()
		return true, nil
	case numberReflex:
		if !r.numbered && r.Model != nil {
			return false, nil // it may answer the model's question
		}
		return true, r.clickNumber(ctx, reflex.count)
	case "click":
		if !r.numbered {
			return r.clickLabel(ctx, strconv.Itoa(reflex.count))
		}
		return true, r.clickNumber(ctx, reflex.count)
	case "scroll":
		return true, r.use(ctx, "scroll", command.Fields{"direction": reflex.word, "amount": reflex.count})
	case "open":
		return true, r.use(ctx, "open", command.Fields{"url": reflex.word})
	case "go":
		return true, r.use(ctx, "go", command.Fields{"to": reflex.word})
	}
	return true, r.use(ctx, "tabs", command.Fields{"action": reflex.word})
}

func (r *run) answer(text string) {
	r.outcome.Answer = strings.TrimSpace(r.outcome.Answer + " " + text)
	r.person.Say(text)
}

func (r *run) help() {
	r.answer(`You can say "go to example.com", "click" and a label, "scroll down", "go back", "new tab", "list tabs" or "stop".`)
	r.answer(`"Show numbers" numbers the controls, and a number then clicks one.`)
	if r.Model == nil {
		r.answer("Anything more needs a model, and none is set up.")
	} else {
		r.answer("For anything more, ask in your own words.")
	}
}

// clickNumber clicks only what the person can see under that number.
func (r *run) clickNumber(ctx context.Context, n int) error {
	switch {
	case !r.numbered:
		return fault.New(fault.NotFound, "no numbers are showing").WithNext(`say "show numbers"`)
	case !slices.Contains(r.drawn, n):
		return fault.New(fault.NotFound, "number %d is not showing", n).WithNext("say one that is")
	}
	return r.use(ctx, "click", command.Fields{"ref": n})
}

// use runs a tool. Success needs no words, since the person sees it, but a failure is said.
func (r *run) use(ctx context.Context, tool string, with command.Fields) error {
	arguments, _ := json.Marshal(with) // words and numbers always encode
	step, err := r.take(ctx, model.Reply{Calls: []model.Function{{Name: tool, Arguments: string(arguments)}}})
	if err == nil && step.Failure != "" {
		return fault.New(step.Failure, "I could not %s", step.Title).WithNext("") // the step has shown why
	}
	return err
}

func (r *run) showNumbers(ctx context.Context, show bool) error {
	reply, err := r.call(ctx, "marks", args{Show: &show})
	if err != nil {
		return err
	}
	var showing struct{ Marks []struct{ Number int } }
	if err := json.Unmarshal(reply.Data, &showing); err != nil {
		return err
	}
	r.numbered, r.drawn = show, nil
	for _, mark := range showing.Marks {
		r.drawn = append(r.drawn, mark.Number)
	}
	step := Step{Tool: "marks", Args: json.RawMessage("{}"), Title: "hide numbers", Result: replyText(reply)}
	if show {
		step.Title = "show numbers"
	}
	r.outcome.Steps = append(r.outcome.Steps, step)
	r.person.Show(step)
	return nil
}

// clickLabel clicks the one control with that label. If there is none or several, the model decides.
func (r *run) clickLabel(ctx context.Context, label string) (handled bool, err error) {
	matches := matchLabel(r.glance.controls, label)
	if len(matches) != 1 {
		controls, err := r.controls(ctx)
		if err != nil {
			return r.Model == nil || ctx.Err() != nil, err
		}
		matches = matchLabel(controls, label)
	}
	switch _, isNumber := number(label); {
	case len(matches) == 1:
		n, _ := number(matches[0])
		return true, r.use(ctx, "click", command.Fields{"ref": n})
	case isNumber: // a model would take it for a ref
		return true, fault.New(fault.NotFound, "no numbers are showing, and %d controls are labelled %s", len(matches), label).WithNext(`say "show numbers"`)
	case r.Model != nil:
		return false, nil
	}
	return true, fault.New(fault.NotFound, "%d controls match %q, and there is no model to choose", len(matches), label).
		WithNext(`say "show numbers", then "click" and a number`)
}

// matchLabel returns the refs that fit best: by whole name, else by its first words, else by any run of them.
func matchLabel(controls map[string]control, label string) []string {
	short, role := strings.TrimPrefix(label, "the "), ""
	for _, kind := range []string{"button", "link", "tab", "checkbox"} {
		if name, ok := strings.CutSuffix(short, " "+kind); ok {
			short, role = name, kind
		}
	}
	// These words point at something, and only by chance are they also in a name.
	points := slices.ContainsFunc(Words(short), func(word string) bool {
		return hasWord("it that this there here one first second third fourth fifth last next previous other top bottom and then button link", word)
	})
	_, isNumber := number(short)
	var whole, bare, start, partial []string
	for ref, c := range controls {
		switch name := plain(c.Name); {
		case c.Role == "heading":
		case name == label:
			whole = append(whole, ref)
		case role != "" && c.Role != role:
		case name == short:
			bare = append(bare, ref)
		case points || isNumber || len(short) < 2:
		case strings.HasPrefix(name, short+" "):
			start = append(start, ref)
		case len(short) > 3 && strings.Contains(" "+name+" ", " "+short+" "):
			partial = append(partial, ref)
		}
	}
	for _, matches := range [][]string{whole, bare, start} {
		if len(matches) > 0 {
			return matches
		}
	}
	return partial
}

type listedTab struct {
	TabID  string
	Title  string
	Active bool
}

// pickTab counts tabs from one, as people do.
func (r *run) pickTab(ctx context.Context, want reflex) error {
	var list struct{ Tabs []listedTab }
	if err := r.query(ctx, "tab list", args{}, &list); err != nil {
		return err
	}
	count := len(list.Tabs)
	at := slices.IndexFunc(list.Tabs, func(t listedTab) bool { return t.Active })
	switch want.word {
	case "list":
		for i, tab := range list.Tabs {
			r.answer(fmt.Sprintf("Tab %d: %s.", i+1, clip(tab.Title, 60)))
		}
		return nil
	case "next":
		at = (at + 1) % max(count, 1)
	case "previous":
		at = (max(at, 0) + count - 1) % max(count, 1)
	case "first":
		at = 0
	case "last":
		at = count - 1
	default:
		at = want.count - 1
	}
	if at < 0 || at >= count {
		return fault.New(fault.TabNotFound, "there is no such tab: %d are open", count).WithNext(`say "list tabs"`)
	}
	return r.use(ctx, "tabs", command.Fields{"action": "switch", "tab": list.Tabs[at].TabID})
}
