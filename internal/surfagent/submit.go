package surfagent

import (
	"context"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// watchedForm is the form that an element belongs to, or else the page's first.
type watchedForm struct {
	HasForm bool           `json:"hasForm"`
	Button  *snapshot.Line `json:"button"`
	script  *page.Script
}

// submission is what has happened since a form was watched.
type submission struct {
	Sent bool `json:"sent"`
	// Invalid is the browser's complaint about a field.
	Invalid string `json:"invalid"`
	// NewLine is set when the watched text area has gained a line.
	NewLine bool `json:"newLine"`
}

// submit fails unless the page shows that something was submitted. field is the ref of the last one found.
func (j *job) submit(how, field string) (done *command.Report, err error) {
	byButton := how != "enter" && how != "form" && how != "auto"
	watched := picked{Ref: field}
	if byButton {
		watched, err = j.pick(wanted{Selector: how})
	} else if field == "" {
		watched, err = j.pick(wanted{Selector: ":root"})
	}
	var form watchedForm
	if err == nil {
		form, err = j.watch(watched.Ref)
	}
	switch {
	case err != nil:
	case byButton:
		err = j.run("click", target(watched.Ref), &done)
	case how == "enter":
		if field != "" {
			err = j.run("focus", target(field), nil)
		}
		if err == nil {
			err = j.run("press", fields{"key": "Enter"}, &done)
		}
	case !form.HasForm:
		err = fault.New(fault.NotFound, "the page has no form")
	case how == "form":
		done, err = j.actOn(watched.Ref, func(ctx context.Context, node page.Node) error {
			_, err := page.Ask[any](ctx, node.Script(), "submitForm", fields{"id": node.ID})
			return err
		})
	case form.Button == nil:
		err = fault.New(fault.NotFound, "the form has no submit button")
	default:
		err = j.run("click", target(form.script.Node(*form.Button).RefName()), &done)
	}
	if fault.Is(err, fault.TabGone) { // as a login window does, the tab has closed itself
		return nil, nil //nolint:nilnil // it was submitted, and there is no effect to tell
	} else if err != nil {
		return nil, err
	}
	return done, j.checkSent(form, done)
}

func (j *job) watch(ref string) (watchedForm, error) {
	return own(j, peeking, func(ctx context.Context) (watchedForm, error) {
		node, err := j.Tab.Find(ctx, j.targetOf(ref))
		if err != nil {
			return watchedForm{}, err
		}
		form, err := page.Ask[watchedForm](ctx, node.Script(), "watchSubmission", fields{"id": node.ID})
		form.script = node.Script()
		return form, err
	})
}

// checkSent takes a document that has gone for one that was sent, and a tab too.
func (j *job) checkSent(form watchedForm, done *command.Report) error {
	seen, err := own(j, peeking, func(ctx context.Context) (submission, error) {
		if form.script.Gone() {
			return submission{Sent: true}, nil
		}
		return page.Ask[submission](ctx, form.script, "submissionSoFar", nil)
	})
	switch {
	case fault.Is(err, fault.Navigated) || fault.Is(err, fault.TabGone) || fault.Is(err, fault.TabNotFound):
		return nil
	case err != nil || seen.Sent || done.Effect.Navigation != nil:
		return err
	case seen.Invalid != "":
		return fault.New(fault.NotApplied, "the form was not submitted: %s", seen.Invalid)
	case seen.NewLine:
		return fault.New(fault.NotApplied, "Enter only added a line to the field")
	case done.Effect.QuietMs > 0 && len(done.Effect.Requests) == 0:
		return fault.New(fault.NotApplied, "no form was submitted, and nothing changed within %d ms", done.Effect.QuietMs)
	}
	return nil
}
