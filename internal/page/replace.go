package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"skeg/internal/effect"
	"skeg/internal/fault"
)

// edit puts a text in the place of a span.
type edit struct {
	span
	text string
}

func (e edit) apply(text string) string { return text[:e.start] + e.text + text[e.end:] }

// tokens cuts a text into words and the single characters between them.
func tokens(text string) (all []string) {
	from := 0
	for at := range text {
		if at > 0 && startsWord(text, at) {
			all, from = append(all, text[from:at]), at
		}
	}
	if from < len(text) {
		all = append(all, text[from:])
	}
	return all
}

// narrowed leaves out the words that the old and the new text share, whose formatting typing them again would lose.
// The edits come last first, so that none moves the next.
func narrowed(text string, whole edit) (edits []edit) {
	old, now := tokens(text[whole.start:whole.end]), tokens(whole.text)
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		whole.start, old, now = whole.start+len(old[0]), old[1:], now[1:]
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		whole.end, old, now = whole.end-len(old[len(old)-1]), old[:len(old)-1], now[:len(now)-1]
	}
	// A word that each has once is the same word.
	for i, word := range old {
		j := slices.Index(now, word)
		if j < 0 || lettersOf(word) == "" || slices.Contains(old[i+1:], word) || slices.Contains(old[:i], word) || slices.Contains(now[j+1:], word) {
			continue
		}
		at := whole.start + len(strings.Join(old[:i], ""))
		return append(narrowed(text, edit{span{at + len(word), whole.end}, strings.Join(now[j+1:], "")}), narrowed(text, edit{span{whole.start, at}, strings.Join(now[:j], "")})...)
	}
	if len(old)+len(now) == 0 {
		return nil
	}
	return []edit{{whole.span, strings.Join(now, "")}}
}

// looksOf gives the formatting of each character of a span that is not white space.
func (w words) looksOf(s span) (looks []string) {
	at := units(w.Text[:s.start])
	for _, r := range w.Text[s.start:s.end] {
		if !unicode.IsSpace(r) && at < len(w.LookAt) && w.LookAt[at] >= 0 {
			looks = append(looks, w.Looks[w.LookAt[at]])
		}
		at += utf16.RuneLen(r)
	}
	return looks
}

// wordByWord gives each new word the formatting of the old one in its place, where those differ and are as many.
func (w words) wordByWord(e edit) (edits []edit) {
	old, now := tokens(w.Text[e.start:e.end]), tokens(e.text)
	if len(old) != len(now) || len(slices.Compact(w.looksOf(e.span))) < 2 {
		return []edit{e}
	}
	for i, word := range slices.Backward(old) {
		if word != now[i] {
			edits = append(edits, edit{span{e.end - len(word), e.end}, now[i]})
		}
		e.end -= len(word)
	}
	return edits
}

// plan gives the edits that make the whole one.
func (w words) plan(whole edit) (edits []edit) {
	if !w.Rich {
		return []edit{whole}
	}
	var parts []edit
	for _, e := range narrowed(w.Text, whole) {
		parts = append(parts, w.wordByWord(e)...)
	}
	for _, e := range parts {
		looks := slices.Compact(w.looksOf(e.span))
		_, first := utf8.DecodeRuneInString(w.Text[e.start:e.end])
		if len(looks) != 1 || !strings.Contains(looks[0], "link") || e.text == "" || e.start+first == e.end || strings.Contains(e.text, "\n") {
			edits = append(edits, e)
			continue
		}
		// What is typed over the edge of a link falls outside it, so the new words go in its middle and the old ones are erased.
		inside := e.start + first
		edits = append(edits, edit{span{inside, inside}, e.text}, edit{span{inside + len(e.text), e.end + len(e.text)}, ""}, edit{span{e.start, inside}, ""})
	}
	return edits
}

// reads reports whether this is the text. Rich text does not keep white space exactly.
func (w words) reads(text string) bool {
	squeezed := func(s string) (lines []string) {
		for line := range strings.Lines(s) {
			if line = strings.Join(strings.Fields(line), " "); line != "" {
				lines = append(lines, line)
			}
		}
		return lines
	}
	return w.Text == text || (w.Rich && slices.Equal(squeezed(w.Text), squeezed(text)))
}

// Replace changes the one place of a text in a field or editor, and leaves the rest. It also gives the new words in their context.
func (t *Tab) Replace(ctx context.Context, target Target, old, text string) (Outcome, string, error) {
	var before words
	var after *words
	var whole edit
	editable := need{kind: "text", edits: true, accept: func(el element, f *field) (err error) {
		if f == nil {
			return notAField(el)
		}
		if err = cmp.Or(holdsWords(el, f), el.writable(f)); err != nil {
			return err
		}
		if before, err = el.words(ctx); err == nil {
			whole.span, err = before.only(el, old)
			whole.text = strings.ReplaceAll(text, "\r\n", "\n")
		}
		return err
	}}
	outcome, err := t.act(ctx, func(a *action) error {
		a.evident, a.quietTarget, a.typing = true, true, true
		a.afterwards = func(ctx context.Context, _ *field) { after = a.target.renamed(ctx, before).wordsAfter(ctx, before) }
		return a.prepare(ctx, target, editable, func(s spot) error {
			if err := a.takeFocus(ctx, s, "end"); err != nil {
				return err
			}
			return a.makeEdits(ctx, before, before.plan(whole))
		})
	})
	if err != nil {
		return outcome, "", err
	}
	return judgeReplacement(outcome, before, after, whole)
}

// wordsAfter is nil if the page has moved on.
func (el element) wordsAfter(ctx context.Context, before words) (after *words) {
	el.rereadUntil(ctx, func() bool {
		now, err := el.words(ctx)
		if after = &now; err != nil {
			after = nil
		}
		return err != nil || now.Text != before.Text
	})
	return after
}

// makeEdits types only into a selection that it has read back. If the page does something else with one edit, it makes no more.
func (a *action) makeEdits(ctx context.Context, expected words, edits []edit) error {
	el := a.target
	for i, e := range edits {
		// Even the focus may have made the page rewrite its text.
		now, err := el.words(ctx)
		if err != nil {
			return err
		}
		held := len(now.Text) >= e.end && now.Text[:e.end] == expected.Text[:e.end]
		if held {
			if held, err = el.selectSpan(ctx, now, e.span); err != nil {
				return err
			}
		}
		if !held && i > 0 {
			return nil // the reading back tells how far it came
		} else if !held {
			return fault.New(fault.NotApplied, "%s did not let those words be selected, so nothing was typed", el.Label()).
				WithNext("skeg get value shows what it holds now, and skeg fill replaces all of it")
		}
		a.sent = true
		if err := a.enter(ctx, e.text, now); err != nil {
			return err
		}
		if expected.Text = e.apply(expected.Text); i+1 < len(edits) {
			el.wordsAfter(ctx, now)
		}
	}
	return nil
}

// enter puts a text in the place of the selection.
func (a *action) enter(ctx context.Context, text string, in words) error {
	if text == "" {
		return a.tab.strikeNamed(ctx, "Backspace")
	}
	if in.Rich || in.Code {
		pasted, err := ask[bool](ctx, a.target.world, "pasteText", struct {
			byID
			Text string `json:"text"`
			Code bool   `json:"code"`
		}{byID{a.target.ID}, text, in.Code})
		if pasted || err != nil {
			return err
		}
	}
	return awaitStrokes(ctx, a.tab.compose(text))
}

func judgeReplacement(outcome Outcome, before words, after *words, whole edit) (Outcome, string, error) {
	if after == nil {
		outcome.as(effect.Sent, wentAway)
		return outcome, "", nil
	}
	want := whole.apply(before.Text)
	switch {
	case after.Text == before.Text && want != before.Text:
		return outcome, "", notTaken(outcome, "the page refused the change: %s holds what it held", outcome.Element.Label).WithNext("check the format that the field wants")
	case !after.reads(want):
		outcome.as(effect.Adjusted, "the page changed or cut the text: it holds "+excerpt(after.Text, differing(before.Text, after.Text)))
		return outcome, "", nil
	}
	if remark := formattingLost(before, *after, whole); remark != "" {
		outcome.as(effect.Adjusted, remark)
	} else {
		outcome.as(effect.Confirmed, "")
	}
	return outcome, excerpt(after.Text, differing(before.Text, after.Text)), nil
}

// differing is the part of a text in which it differs from an older one.
func differing(old, text string) span {
	s := span{0, len(text)}
	for s.start < min(len(old), len(text)) && old[s.start] == text[s.start] {
		s.start++
	}
	for gap := len(old) - len(text); s.end > s.start && s.end+gap > s.start && old[s.end+gap-1] == text[s.end-1]; {
		s.end--
	}
	for s.start > 0 && s.start < len(text) && !utf8.RuneStart(text[s.start]) {
		s.start--
	}
	for s.end < len(text) && !utf8.RuneStart(text[s.end]) {
		s.end++
	}
	return s
}

// formattingLost compares two rich texts that differ by the edit, and is empty if all is as it was.
func formattingLost(before, after words, whole edit) string {
	if !before.Rich {
		return ""
	}
	head, old, tail := before.looksOf(span{0, whole.start}), before.looksOf(whole.span), before.looksOf(span{whole.end, len(before.Text)})
	now := after.looksOf(span{0, len(after.Text)})
	if len(now) < len(head)+len(tail) || !slices.Equal(now[:len(head)], head) || !slices.Equal(now[len(now)-len(tail):], tail) {
		return "the formatting of the text around it has changed too; skeg get value --markdown shows it"
	}
	now = now[len(head) : len(now)-len(tail)]
	for _, look := range old {
		if len(now) > 0 && !slices.Contains(now, look) {
			return "the new words are formatted as " + cmp.Or(now[0], "plain text") + ", and some of the old ones were " + cmp.Or(look, "plain text")
		}
	}
	return ""
}
