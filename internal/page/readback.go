package page

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// as gives the outcome its reading, and a remark if there is one.
func (o *Outcome) as(read effect.ReadBack, remark string) {
	if o.Read = read; read == effect.Sent {
		remark = "sent, not confirmed: " + remark
	}
	if remark != "" {
		o.Remarks = append(o.Remarks, remark)
	}
}

// notTaken is the failure of an action whose input was sent. What the page did in answer often says why.
func notTaken(outcome Outcome, format string, args ...any) *fault.Error {
	outcome.Effect.QuietMs = 0
	return outcome.Effect.Explain(fault.New(fault.NotApplied, format, args...))
}

const (
	wentAway  = "the page has taken the control away or changed its record, so it could not be read back"
	keepsNone = "it passes keys on and keeps none that could be read back; do not send them again unless the page shows that they are missing"
)

func (f field) holds() string {
	if f.Secret {
		return snapshot.Count(f.Length, "character")
	}
	return snapshot.Quote(snapshot.Shorten(f.Value, 200))
}

// quotedIn tells the log that a failure quotes the field's value, which it keeps no more than the text that was refused.
func (f field) quotedIn(outcome Outcome) Outcome {
	outcome.Effect.Items = append(slices.Clone(outcome.Effect.Items), effect.Item{Text: snapshot.Shorten(f.Value, 200), Private: true})
	return outcome
}

// passedOn reports whether a field that has kept none of the text may have handed it to something else.
func passedOn(fx Effect, text string, f field) bool {
	wrote := slices.ContainsFunc(fx.Requests, func(r effect.Request) bool { return r.Method != "GET" && !r.Background && !r.Failed() })
	echoed := lettersOf(text) != "" && slices.ContainsFunc(fx.Items, func(item effect.Item) bool {
		return item.Role != "alert" && !item.Gone && strings.HasSuffix(lettersOf(item.Name+item.Text), lettersOf(text))
	})
	left := slices.ContainsFunc(fx.Traces, func(t effect.Trace) bool { return t.Kind == sentOnSocket || strings.HasPrefix(t.Kind, "picture") })
	return f.Sink || wrote || echoed || left
}

// judgeFill compares what a field holds with the text that was to replace its own. after is nil if it has gone.
func judgeFill(outcome Outcome, text string, before field, after *field) (Entry, error) {
	entry := Entry{Outcome: outcome}
	switch {
	case after == nil:
		entry.as(effect.Sent, wentAway)
		return entry, nil
	case after.Terminal:
		entry.as(effect.Sent, keepsNone)
		return entry, nil
	case after.Cut && !after.Matches:
		entry.as(effect.Sent, "the editor draws only a part of its text, and does not give the rest")
		return entry, nil
	case !after.Secret:
		entry.Value = &after.Value
	}
	entry.Differs = !after.Matches
	untouched := after.same(before) && (text == "" || before.Slider != nil || !strings.Contains(lettersOf(after.Value), lettersOf(text)))
	switch {
	case after.Matches:
		entry.as(effect.Confirmed, "")
	case after.MaxLength != nil && after.Length == *after.MaxLength && len(utf16.Encode([]rune(text))) > after.Length:
		entry.TruncatedAt = after.Length
		entry.as(effect.Adjusted, fmt.Sprintf("truncated by maxlength=%d: it holds %s", after.Length, after.holds()))
	case !after.Secret && after.Length > 0 && strings.EqualFold(lettersOf(after.Value), lettersOf(text)):
		entry.as(effect.Adjusted, "the page shows it as "+after.holds())
	case after.Length > 0 && !untouched:
		entry.as(effect.Adjusted, "the page changed the text: it holds "+after.holds())
	case before.Slider != nil:
		return entry, notTaken(outcome, "%s did not move: it holds %s", outcome.Element.Label, after.holds()).WithNext("give a value within its range, or skeg drag it")
	case text != "" && passedOn(outcome.Effect, text, *after):
		entry.Value, entry.Differs = nil, false
		entry.as(effect.Sent, keepsNone)
	default:
		return entry, notTaken(after.quotedIn(outcome), "the page refused the text: %s holds %s", outcome.Element.Label, after.holds()).
			WithNext("check the format that the field wants")
	}
	if kept := among(after.Formats, before.Formats); len(kept) > 0 && text != "" {
		entry.Remarks = append(entry.Remarks, "it still has the old text's formatting: "+strings.Join(kept, ", "))
	}
	if lost := slices.DeleteFunc(before.Formats, func(kind string) bool { return slices.Contains(after.Formats, kind) }); len(lost) > 0 && text != "" {
		entry.Remarks = append(entry.Remarks, "the old text's formatting was dropped: "+strings.Join(lost, ", "))
	}
	return entry, nil
}

// judgeTyping is judgeFill for keys that add to a text. before is nil if the target is no field.
func judgeTyping(outcome Outcome, text string, before, after *field) (Entry, error) {
	entry := Entry{Outcome: outcome}
	switch {
	case before == nil || before.Terminal:
		entry.as(effect.Sent, keepsNone)
		return entry, nil
	case after == nil:
		entry.as(effect.Sent, wentAway)
		return entry, nil
	case !after.Secret:
		entry.Value = &after.Value
	}
	length := len(utf16.Encode([]rune(text)))
	gained := after.Length == before.Length+length && (after.Secret || strings.Contains(after.Value, text))
	switch {
	case after.Matches || gained:
		entry.as(effect.Confirmed, "")
	case strings.ContainsAny(text, "\n\t") || (!after.Focused && !after.same(*before)):
		entry.as(effect.Sent, "some keys were commands or went on to other fields; this one holds "+after.holds())
	case !after.same(*before) && (after.Length > 0 || !after.Sink):
		entry.Differs = true
		entry.as(effect.Adjusted, "the page changed or cut the text: it holds "+after.holds())
	case after.Cut || passedOn(outcome.Effect, text, *after):
		entry.Value = nil
		entry.as(effect.Sent, keepsNone)
	default:
		return entry, notTaken(after.quotedIn(outcome), "%s took none of the keys, and holds %s", outcome.Element.Label, after.holds()).
			WithNext("check the format that the field wants")
	}
	return entry, nil
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
