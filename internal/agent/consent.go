package agent

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"skeg/internal/engine"
	"skeg/internal/fault"
)

// maxAsks is how often a person is asked about one action whose terms keep changing.
const maxAsks = 3

// agreement is a person's yes to an action on a control, as it then was.
type agreement struct {
	control
	phrase func(control) string
}

// confirm asks the person before an action that is hard to undo, such as `open /posts/3/delete`.
func (a *action) confirm(ctx context.Context, what string) error { return a.ask(ctx, "", what) }

// titled is the phrase of an action whose title says it all.
func (a *action) titled(control) string { return a.title }

// confirmOn asks about an action on a control, and holds the next command to what the person was told.
func (a *action) confirmOn(ctx context.Context, c control, phrase func(control) string) error {
	return a.agree(ctx, "", c, phrase)
}

func (a *action) agree(ctx context.Context, preface string, c control, phrase func(control) string) error {
	a.agreed = &agreement{c, phrase}
	what := phrase(c)
	return a.ask(ctx, preface, what+c.terms.Beside(what))
}

func (a *action) ask(ctx context.Context, preface, what string) error {
	reply, err := a.person.Ask(ctx, preface+"Shall I "+what+"?")
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil || !isYes(reply) {
		return &declined{what, reply}
	}
	return nil
}

// callAsAgreed runs a command, and asks again if the page has changed what the person agreed to.
func (a *action) callAsAgreed(ctx context.Context, command string, with any) (engine.Reply, error) {
	defer func() { a.agreed = nil }()
	for asks := 1; a.agreed != nil; asks++ {
		was := *a.agreed
		reply, err := a.callOn(ctx, &was.terms, command, with)
		changed := fault.Is(err, fault.TermsChanged) || fault.Is(err, fault.StaleRef)
		if !changed || fault.From(err).Acted || asks == maxAsks {
			return reply, err
		}
		now, found := a.findAgain(ctx, was.control)
		if !found {
			return reply, err
		}
		if given, ok := with.(args); ok && given.Target != "" {
			given.Target = now.terms.Of
			with = given
		}
		a.title = strings.Replace(a.title, was.String(), now.String(), 1)
		preface := "The page has changed. "
		if change := now.terms.ChangeSince(was.terms); change != "" {
			preface = "Wait: " + clip(change, 200) + ". "
		}
		if err := a.agree(ctx, preface, now, was.phrase); err != nil {
			return reply, err
		}
		if err := a.person.Yield(ctx); err != nil {
			return reply, err
		}
	}
	return a.call(ctx, command, with)
}

// findAgain describes the control as it now is. A new amount makes its ref stale, and the one control that
// differs from it in nothing else then takes its place.
func (a *action) findAgain(ctx context.Context, was control) (now control, found bool) {
	now, err := a.describe(ctx, was.terms.Of)
	if !fault.Is(err, fault.StaleRef) {
		return now, err == nil
	}
	controls, _ := a.controls(ctx) // without them, the stale ref is what is reported
	var successors []control
	for ref, c := range controls {
		if c.Role != was.Role || withoutDigits(c.Name) != withoutDigits(was.Name) {
			continue
		}
		if c, err = a.describe(ctx, "@"+ref); err == nil && c.apartFromAmounts() == was.apartFromAmounts() && !slices.Equal(c.terms.Amounts, was.terms.Amounts) {
			successors = append(successors, c)
		}
	}
	if len(successors) != 1 {
		return now, false
	}
	return successors[0], true
}

func (c control) apartFromAmounts() string {
	words := c.terms.Control
	for _, amount := range c.terms.Amounts {
		words = strings.Replace(words, amount, "", 1)
	}
	return words
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// isYes is strict: "yes, but the blue one" is a new request, and "sure?" is a question.
func isYes(reply string) bool {
	return !isQuestion(reply) && plain(reply) != "please" &&
		madeOf(plain(reply), "yes|y|yeah|yep|sure|ok|okay|please|do it|go ahead|confirm|i confirm|of course")
}

func isQuestion(reply string) bool { return strings.ContainsAny(reply, "?？¿؟‽") }
