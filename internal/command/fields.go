package command

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"skeg/internal/config"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

func formCommand() *Command {
	return define(Spec{
		Name: "form", Topic: Act, Kind: guard.Fill, Scope: InSteps, Flow: NoTextCheck,
		Summary: "Set several fields in order, each by its kind, and read them back.",
		Details: "It fills text fields, dates and sliders, and chooses in dropdowns. A checkbox takes true or false, and a group of radio " +
			"buttons the label of one. A field may be one that an earlier one reveals. It stops at the first refusal, says what is set " +
			"and what is not, and then does not submit.",
		Tool:     Tool{Default: true, Help: "Set several fields of any kind in order, up to the first refusal. A checkbox takes true or false."},
		Examples: []string{"form input[type=search] tides"},
	}, form)
}

type formArgs struct {
	Fields  []string `json:"fields" arg:"TARGET VALUE…" is:"pairs" jsonschema:"a ref or selector, its value, the next ref, its value, and so on"`
	Secrets []string `json:"secrets,omitempty" flag:"secret" is:"private" jsonschema:"a TARGET whose VALUE is the name of a stored secret" tool:"targets whose value names a stored secret"`
	Submit  bool     `json:"submit,omitempty" flag:"submit" jsonschema:"then press the form's submit button"`
}

func (a formArgs) needs(n *Needs) { n.addKind(a.Submit, guard.Click) }

// check finds the mistakes that need no page, so that they leave no form half filled.
func (a formArgs) check() error {
	if len(a.Fields) == 0 || len(a.Fields)%2 == 1 {
		return fault.New(fault.MissingArguments, "form takes a value after each target, and got %s", snapshot.Count(len(a.Fields), "word")).
			WithNext("put a value of several words in quotes; for a secret, write @e2 NAME --secret @e2")
	}
	var targets []string
	for pair := range slices.Chunk(a.Fields, 2) {
		if _, err := selector.Parse(pair[0]); err != nil {
			// The word is not repeated: it may be a part of a password that lacked its quotes.
			return fault.New(fault.BadSelector, "target %d of form is no ref or selector", len(targets)+1).WithNext("put a value of several words in quotes")
		}
		targets = append(targets, pair[0])
	}
	if slices.ContainsFunc(a.Secrets, func(target string) bool { return !slices.Contains(targets, target) }) {
		return fault.New(fault.BadArgument, "--secret takes one of the form's targets").WithNext("write @e2 NAME --secret @e2")
	}
	return nil
}

type (
	formResult struct {
		Fields []formField `json:"fields"`
		// Unset are the targets from the one that was refused on.
		Unset     []string `json:"unset,omitempty"`
		Submitted bool     `json:"submitted"`
		Report
		lines []string
	}
	formField struct {
		Target  string          `json:"target"`
		Element page.Element    `json:"element"`
		Outcome effect.ReadBack `json:"outcome,omitempty"`
		// Value is absent for a password or a secret.
		Value       *string `json:"value,omitempty"`
		TruncatedAt int     `json:"truncatedAt,omitempty"`
		// Lost is set if the page has changed it since.
		Lost    bool `json:"lost,omitempty"`
		kind    string
		remarks []string
		held    page.Held
	}
)

func (f formField) line() string {
	line := snapshot.Line{Role: f.Element.Role, Name: f.Element.Name}.Label()
	if f.Element.Name == "" || f.Element.Row != "" {
		line = f.Element.Label
	}
	switch {
	case f.Value != nil && f.kind == page.CheckField:
		line += ": " + either(*f.Value == "true", "checked", "unchecked")
	case f.Value != nil && (f.Outcome == effect.Confirmed || f.kind == page.SelectField):
		line += ": " + snapshot.Quote(snapshot.Shorten(*f.Value, 60))
	}
	return strings.Join(append([]string{line}, f.remarks...), "; ")
}

func (r formResult) setLines() []string {
	return mapped(slices.DeleteFunc(slices.Clone(r.Fields), func(f formField) bool { return f.Lost }), formField.line)
}

func (r formResult) Text() string {
	set := strings.Join(append([]string{"✓ Set " + snapshot.Count(len(r.Fields), "field")}, r.setLines()...), "\n  ")
	return r.Effect.Under(strings.Join(append([]string{set}, r.lines...), "\n"))
}

func form(ctx context.Context, c *Call, args formArgs) (r formResult, err error) {
	if err := args.check(); err != nil {
		return r, err
	}
	r.Fields = []formField{}
	for i := 0; i < len(args.Fields); i += 2 {
		if err := r.set(ctx, c, args.Fields[i], args.Fields[i+1], slices.Contains(args.Secrets, args.Fields[i])); err != nil {
			for ; i < len(args.Fields); i += 2 {
				r.Unset = append(r.Unset, args.Fields[i])
			}
			return r, r.stoppedBy(err, args.Submit)
		}
	}
	var way page.Submitter
	if args.Submit {
		way, err = peek(ctx, c, "form", func(ctx context.Context, c *Call) (page.Submitter, error) {
			return c.Tab.Submitter(ctx, mapped(r.Fields, func(f formField) string { return f.Element.Ref }))
		})
	}
	if err == nil {
		err = r.leave(ctx, c, way)
	}
	if err == nil {
		err = r.readAgain(ctx, c)
	}
	if err != nil {
		return r, r.stoppedBy(err, args.Submit)
	}
	r.Outcome = effect.Confirmed
	for _, f := range r.Fields {
		if f.Outcome != effect.Confirmed && r.Outcome != effect.Sent {
			r.Outcome = f.Outcome
		}
	}
	if args.Submit {
		if err := r.submit(ctx, c, way); err != nil {
			return r, r.stoppedBy(err, !fault.From(err).Acted)
		}
	}
	return r, nil
}

// stepFor is the command that gives a field of this kind its value.
func (r *formResult) stepFor(found page.FormField, target, value string, secret bool) (string, Fields, error) {
	switch {
	case secret:
		return "fill", Fields{"target": target, "secret": value}, nil
	case found.Radio != "":
		return "check", Fields{"target": found.Radio}, nil
	case found.Kind == page.SelectField:
		args := Fields{"target": target, "values": []string{value}}
		if slices.ContainsFunc(r.Fields, func(f formField) bool { return f.Target == target }) {
			args["add"] = true
		}
		return "select", args, nil
	case found.Kind == page.FileField:
		return "upload", Fields{"target": target, "files": []string{value}}, nil
	case found.Kind == page.CheckField:
		on, err := config.Boolean(strings.NewReplacer("unchecked", "off", "checked", "on").Replace(value))
		if err != nil {
			return "", nil, fault.New(fault.BadArgument, "%s takes %w", found.Label, err).WithNext("give it one of those")
		}
		return either(on, "check", "uncheck"), Fields{"target": target}, nil
	}
	return "fill", Fields{"target": target, "text": value}, nil
}

func (r *formResult) set(ctx context.Context, c *Call, source, value string, secret bool) error {
	found, err := peek(ctx, c, "form", func(ctx context.Context, c *Call) (page.FormField, error) {
		target, _ := c.target(source) // it has been checked
		return c.Tab.FormField(ctx, target, value)
	})
	if err != nil {
		return err
	}
	name, args, err := r.stepFor(found, source, value, secret)
	if err != nil {
		return err
	}
	result, err := c.next(ctx, name, args)
	if err != nil {
		return err
	}
	done := result.(interface{ reported() Report }).reported()
	f := formField{Target: source, Element: found.Element, Outcome: done.Outcome, kind: found.Kind, remarks: strings.Split(done.headline, "\n  ")[1:]}
	if done.Element != nil {
		f.Element = *done.Element
	}
	switch result := result.(type) {
	case fillResult:
		if f.Value, f.TruncatedAt = result.Value, result.TruncatedAt; secret {
			f.remarks = append([]string{"the secret " + value}, f.remarks...)
		}
	case selectResult:
		f.Value = new(strings.Join(result.Labels, ", "))
	case checkResult:
		f.Value = new("true")
	case uncheckResult:
		f.Value = new("false")
	}
	// If it cannot be read now, as under a dialog, there is nothing to compare it with later.
	f.held, _ = peek(ctx, c, "form", func(ctx context.Context, c *Call) (page.Held, error) { return c.Tab.Held(ctx, f.Element.Ref), nil })
	for i := range r.Fields {
		if r.Fields[i].Element.Ref == f.Element.Ref {
			r.Fields[i].held = page.Held{} // the caller has set it again
		}
	}
	r.Fields, r.Effect = append(r.Fields, f), r.Effect.Then(done.Effect)
	return nil
}

// readAgain finds the fields that the page has changed in answer to a later one, or as they were left.
func (r *formResult) readAgain(ctx context.Context, c *Call) error {
	lost, err := peek(ctx, c, "form", func(ctx context.Context, c *Call) (lost []string, _ error) {
		for i := range r.Fields {
			f := &r.Fields[i]
			now := c.Tab.Held(ctx, f.Element.Ref)
			switch now.Since(f.held) {
			case page.Reworded:
				f.Outcome, f.remarks = effect.Adjusted, []string{"the page changed it afterwards: it holds " + now.Shown}
			case page.Lost:
				f.Lost, f.Outcome, r.Unset = true, "", append(r.Unset, f.Target)
				lost = append(lost, f.Element.Label+" now holds "+now.Shown)
			default:
				continue
			}
			if f.Value != nil {
				f.Value = &now.Value
			}
		}
		return lost, nil
	})
	if len(lost) > 0 {
		return fault.New(fault.NotApplied, "the page changed what had been set: %s", strings.Join(lost, "; ")).
			WithNext("set that again, with a value that the page keeps")
	}
	return err
}

// leave has the page judge the last field. With nothing to submit, that field gets the focus back.
func (r *formResult) leave(ctx context.Context, c *Call, way page.Submitter) error {
	last := r.Fields[len(r.Fields)-1]
	if last.kind != page.TextField || way.Ref == "" && last.held.Shown == "" { // what cannot be read has no verdict to wait for
		return nil
	}
	left, err := peek(ctx, c, "form", func(ctx context.Context, c *Call) (page.Effect, error) {
		return c.Tab.Leave(ctx, cmp.Or(way.Ref, last.Element.Ref))
	})
	r.Effect = r.Effect.Then(left)
	return err
}

func (r *formResult) submit(ctx context.Context, c *Call, way page.Submitter) error {
	name, args := "click", Fields{"target": way.Ref}
	if way.ByEnter {
		if _, err := c.next(ctx, "focus", args); err != nil {
			return err
		}
		name, args = "press", Fields{"key": "Enter"}
	}
	result, err := c.next(ctx, name, args)
	if err != nil {
		return err
	}
	done := result.(interface{ reported() Report }).reported()
	r.Element, r.lines, r.Effect = done.Element, []string{"✓ " + done.headline}, r.Effect.Then(done.Effect)
	if r.Submitted = done.Effect.StoppedBy == ""; !r.Submitted {
		return fault.New(fault.NotApplied, "the browser did not send the form: it finds %s invalid", done.Effect.StoppedBy).WithNext("set that field, with --submit")
	}
	return nil
}

// stoppedBy adds to a failure how far the form has come.
func (r *formResult) stoppedBy(err error, unsubmitted bool) error {
	failure := *fault.From(err)
	lines := []string{failure.Message}
	for _, line := range r.setLines() {
		lines = append(lines, "set: "+line)
	}
	if len(r.Unset) > 0 {
		lines = append(lines, "not set: "+snapshot.Plain(strings.Join(r.Unset, ", ")))
	}
	if unsubmitted {
		lines = append(lines, "not submitted")
	}
	if r.Effect.QuietMs = 0; len(r.Fields) > 0 {
		failure.Acted = true
	}
	failure.Message, failure.Data = r.Effect.Under(strings.Join(lines, "\n  ")), json.RawMessage(compact(r))
	return &failure
}
