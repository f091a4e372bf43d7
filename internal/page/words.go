package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/inpage"
	"skeg/internal/snapshot"
)

// words is the text of a field, an editor or any other element.
type words struct {
	Text string `json:"text"`
	Code bool   `json:"code"`
	// Rich text is made of nodes. LookAt has an index into Looks for each of its UTF-16 units.
	Rich   bool     `json:"rich"`
	Looks  []string `json:"looks"`
	LookAt []int    `json:"lookAt"`
}

// span is a part of a text, in bytes.
type span struct{ start, end int }

// pageSpan is a span as the page counts it.
type pageSpan struct {
	byID
	Start int `json:"start"`
	End   int `json:"end"`
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

func (el element) spanIn(text string, s span) pageSpan {
	return pageSpan{byID{el.ID}, units(text[:s.start]), units(text[:s.end])}
}

func (el element) words(ctx context.Context) (words, error) {
	w, err := ask[*words](ctx, el.world, "readWords", byID{el.ID})
	if err != nil {
		return words{}, err
	} else if w == nil {
		return words{}, obstacle{Problem: "gone"}.explain(el, el.world)
	} else if !w.Code {
		return *w, nil
	}
	whole, err := el.wholeText(ctx)
	if err != nil {
		return words{}, err
	} else if whole == nil {
		return words{}, fault.New(fault.WrongElement, "%s does not give its whole text", el.Label()).WithNext("skeg fill replaces all of it")
	}
	w.Text = strings.ReplaceAll(*whole, "\r\n", "\n")
	return *w, nil
}

// renamed is the same code editor, under the identity that it has now.
func (el element) renamed(ctx context.Context, w words) element {
	if w.Code {
		if line, _ := ask[*snapshot.Line](ctx, el.world, "lastReadElement", nil); line != nil { // else reading it fails too
			el.Line = *line
		}
	}
	return el
}

// spelled writes a caller's text as these words would have it.
func (w words) spelled(text string) string {
	if text = strings.ReplaceAll(text, "\r\n", "\n"); !w.Rich {
		return text
	}
	for text = strings.ReplaceAll(text, "\u00a0", " "); strings.Contains(text, "\n\n") && !strings.Contains(w.Text, text); {
		text = strings.ReplaceAll(text, "\n\n", "\n")
	}
	return text
}

func occurrences(text, wanted string) (found []span) {
	for from := 0; from < len(text); {
		at := strings.Index(text[from:], wanted)
		if at < 0 {
			break
		}
		found, from = append(found, span{from + at, from + at + len(wanted)}), from+at+1
	}
	return found
}

// excerpt quotes a span with a few words on each side.
func excerpt(text string, s span) string {
	const around = 25
	before, after := []rune(text[:s.start]), []rune(strings.TrimRight(text[s.end:], "\n"))
	if len(before) > around {
		before = append([]rune("…"), before[len(before)-around:]...)
	}
	cut := func(runes []rune, limit int) string {
		if len(runes) > limit {
			return string(runes[:limit]) + "…"
		}
		return string(runes)
	}
	return snapshot.Quote(string(before) + cut([]rune(text[s.start:s.end]), 120) + cut(after, around))
}

func listSpans(el element, text string, found []span) (list string) {
	const most = 8
	if el.Is(snapshot.Private) { // the log keeps the error
		return ""
	}
	for _, s := range found[:min(len(found), most)] {
		list += fmt.Sprintf("\n    line %d: %s", strings.Count(text[:s.start], "\n")+1, excerpt(text, s))
	}
	if len(found) > most {
		list += fmt.Sprintf("\n    and %d more", len(found)-most)
	}
	return list
}

// only finds the one place of a text, or says what there is instead.
func (w words) only(el element, wanted string) (span, error) {
	found := occurrences(w.Text, w.spelled(wanted))
	quoted := snapshot.Quote(snapshot.Shorten(wanted, 100))
	if len(found) == 1 {
		return found[0], nil
	} else if len(found) > 1 {
		return span{}, fault.New(fault.Ambiguous, "%s is in %s %d times%s", quoted, el.Label(), len(found), listSpans(el, w.Text, found)).
			WithNext("give more of the words around the one that you mean")
	}
	near := listSpans(el, w.Text, nearly(w.Text, wanted))
	if near != "" {
		near = "; nearest to it:" + near
	} else if !el.Is(snapshot.Private) {
		near = ", which holds " + snapshot.Quote(snapshot.Shorten(w.Text, 200))
	}
	failure := fault.New(fault.NotFound, "the text %s was not found in %s%s", quoted, el.Label(), near).WithNext("give the words as the page has them, in the same case")
	return span{}, &hindrance{failure, firmPatience, el.world}
}

// nearly finds the text in another case, or else its longest word that is there.
func nearly(text, wanted string) []span {
	folded := func(s string) string { // it keeps every offset
		return strings.Map(func(r rune) rune {
			if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
				return lower
			}
			return r
		}, s)
	}
	parts := strings.Fields(wanted)
	slices.SortStableFunc(parts, func(a, b string) int { return len(b) - len(a) })
	if text = folded(text); len(parts) == 0 {
		return nil
	}
	for _, part := range append([]string{wanted}, parts[:min(len(parts), 5)]...) {
		if found := occurrences(text, folded(part)); len(found) > 0 {
			return found
		}
	}
	return nil
}

// editorSelection selects in CodeMirror or Ace if given a span, and gives what is selected. It is nil for another editor.
func (el element) editorSelection(ctx context.Context, s *pageSpan) (selected *string, err error) {
	answer, err := el.CallInPage(ctx, inpage.EditorSelection, s)
	if err == nil {
		_ = json.Unmarshal(answer, &selected) // anything but a string is not its selection
	}
	return selected, err
}

// selected is nil if the element has gone.
func (el element) selected(ctx context.Context, w words) (*string, error) {
	if !w.Code {
		return ask[*string](ctx, el.world, "selectedWords", byID{el.ID})
	}
	if text, err := el.editorSelection(ctx, nil); text != nil || err != nil {
		return text, err
	}
	return ask[*string](ctx, el.world, "monacoSelection", byID{el.ID})
}

// selectSpan reports whether the page then has just that selected.
func (el element) selectSpan(ctx context.Context, w words, s span) (held bool, err error) {
	at, placed := el.spanIn(w.Text, s), true
	var known *string
	if !w.Code {
		err = el.world.do(ctx, "selectWords", at)
	} else if known, err = el.editorSelection(ctx, &at); known == nil && err == nil {
		placed, err = ask[bool](ctx, el.world, "selectInMonaco", struct {
			pageSpan
			Text string `json:"text"`
		}{at, w.Text})
	}
	if err != nil || !placed {
		return false, err
	}
	selected, err := el.selected(ctx, w)
	return selected != nil && w.sameSelection(*selected, w.Text[s.start:s.end]), err
}

// sameSelection allows for the breaks between blocks, which are no letters that could be selected.
func (w words) sameSelection(got, want string) bool {
	return got == want || (w.Rich && strings.Trim(got, "\n") == strings.Trim(want, "\n"))
}

// rereadUntil gives an editor that draws late a moment to do so.
func (el element) rereadUntil(ctx context.Context, done func() bool) {
	for deadline := time.Now().Add(quietWatch); !done() && time.Now().Before(deadline); {
		if el.world.do(ctx, "pause", millis{recheckEvery.Milliseconds()}) != nil {
			return
		}
	}
}

// holdsWords refuses the fields whose value is not text that could be selected.
func holdsWords(el element, f *field) error {
	if f != nil && (f.Secret || f.Terminal || f.Slider != nil || f.Format != "") {
		return fault.New(fault.WrongElement, "%s has no words that could be picked out", el.Label()).WithNext("skeg fill sets all of it")
	}
	return nil
}

// wordPoints are on the first and the last letter. Pressable is set if a press there would work a control.
type wordPoints struct {
	From      Point `json:"from"`
	To        Point `json:"to"`
	Pressable bool  `json:"pressable"`
}

// SelectText selects the one place of a text in the target, and reads the selection back.
func (t *Tab) SelectText(ctx context.Context, target Target, text string) (Outcome, error) {
	var held words
	var place span
	var after *string
	var isField bool
	withText := need{aiming: anywhere, accept: func(el element, _ *field) (err error) {
		if held, err = el.words(ctx); err == nil {
			place, err = held.only(el, text)
		}
		return err
	}}
	// An element may have words of its own beside a field, so only one that has none stands for the field.
	err := t.persist(ctx, target.Wait, func() error {
		el, f, err := t.resolveControl(ctx, target.Selector, "text")
		if isField = f != nil; err != nil || f == nil {
			return err
		}
		if own, err := t.resolve(ctx, target.Selector); err == nil && own.ID != el.ID {
			if w, err := own.words(ctx); err == nil && f.SingleLine && strings.Contains(w.Text, text) {
				isField = false
				return nil
			}
		}
		withText.kind, withText.edits = "text", true // an editor that scrolls draws other lines
		return holdsWords(el, f)
	})
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := t.act(ctx, func(a *action) error {
		a.evident = true
		a.afterwards = func(ctx context.Context, _ *field) { after, _ = a.target.renamed(ctx, held).selected(ctx, held) } // nil if the page has moved on
		return a.prepare(ctx, target, withText, func(s spot) error {
			if isField {
				if err := a.takeFocus(ctx, s, "end"); err != nil {
					return err
				}
			}
			a.sent = true
			return a.sweep(ctx, held, place)
		})
	})
	outcome.Effect.Traces = slices.DeleteFunc(outcome.Effect.Traces, func(t effect.Trace) bool { return t.Kind == "selected text" })
	switch outcome.Effect.QuietMs = 0; {
	case err != nil:
	case after == nil:
		outcome.as(effect.Sent, wentAway)
	case held.sameSelection(*after, held.Text[place.start:place.end]):
		outcome.as(effect.Confirmed, "")
	case *after != "":
		outcome.as(effect.Adjusted, "the page changed the selection to "+snapshot.Quote(snapshot.Shorten(*after, 200)))
	default:
		err = notTaken(outcome, "nothing is selected in %s: the page has used or dropped the selection", outcome.Element.Label).WithNext("skeg snapshot shows what it made of it")
	}
	return outcome, err
}

// sweep selects with the pointer where it safely can, since many toolbars come only when the button is let go.
func (a *action) sweep(ctx context.Context, w words, place span) error {
	t, el := a.tab, a.target
	var ends *wordPoints
	var err error
	if w.Rich {
		ends, err = ask[*wordPoints](ctx, el.world, "pointsOfWords", el.spanIn(w.Text, place))
	}
	if err == nil && ends != nil && !ends.Pressable {
		from, fromErr := t.carryUp(ctx, el, ends.From, true)
		to, toErr := t.carryUp(ctx, el, ends.To, true)
		if fromErr == nil && toErr == nil {
			el.world.post("clearSelection", nil)
			cdp.Post(from.session, dispatchMouse, t.mouseEvent("mouseMoved", from.inSession))
			cdp.Post(from.session, dispatchMouse, t.buttonEvent(from, "left", true, 1))
			if err = t.moveTo(ctx, to); err == nil {
				_, err = el.selectSpan(ctx, w, place) // a pointer is not exact
			}
			if _, releaseErr := cdp.Send(to.session, dispatchMouse, t.buttonEvent(to, "left", false, 1)).Wait(ctx); err != nil || releaseErr != nil {
				return cmp.Or(err, asReplaced(releaseErr))
			}
			if selected, err := el.selected(ctx, w); err != nil || selected == nil || *selected == "" || w.sameSelection(*selected, w.Text[place.start:place.end]) {
				return err
			}
		}
	}
	if err == nil {
		_, err = el.selectSpan(ctx, w, place)
	}
	return err
}

// onWord moves a spot to the word that a text selector has named.
func (a *action) onWord(ctx context.Context, s spot, wanted string) (spot, error) {
	el := a.target
	w, err := ask[words](ctx, el.world, "readWords", byID{el.ID})
	if err != nil || !w.Rich || s.scripted {
		return s, err
	}
	found := occurrences(w.Text, wanted)
	if len(found) == 0 {
		found = slices.DeleteFunc(nearly(w.Text, wanted), func(s span) bool { return s.end-s.start != len(wanted) })
	}
	if whole := slices.DeleteFunc(slices.Clone(found), func(s span) bool { return !startsWord(w.Text, s.start) || !startsWord(w.Text, s.end) }); len(whole) > 0 {
		found = whole
	}
	if len(found) == 0 {
		return s, nil
	}
	ends, err := ask[*wordPoints](ctx, el.world, "pointsOfWords", el.spanIn(w.Text, found[0]))
	switch {
	case err != nil:
		return s, err
	case ends == nil: // the words take no pointer events, or are covered; looking for them may have scrolled
		return a.tab.aim(ctx, el, aiming{Press: true})
	case len(found) > 1 && !ends.Pressable:
		return s, fault.New(fault.Ambiguous, "%s is in %s %d times%s", snapshot.Quote(wanted), el.Label(), len(found), listSpans(el, w.Text, found)).
			WithNext("add the words that follow the one that you mean; the first word is the one that is hit")
	}
	return a.tab.carryUp(ctx, el, ends.From, true)
}

// startsWord reports whether no word runs across this offset.
func startsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return lettersOf(string(before)) == "" || lettersOf(string(after)) == ""
}
