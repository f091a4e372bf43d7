package page

import (
	"context"
	"html"
	"strings"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/markdown"
	"skeg/internal/snapshot"
)

// markdown is nil unless the element is a rich editor.
func (el element) markdown(ctx context.Context) (*string, error) {
	return ask[*string](ctx, el.world, "editorMarkdown", byID{el.ID})
}

func notRich(el element) error {
	return fault.New(fault.WrongElement, "%s is not a rich editor, and keeps no formatting", el.Label()).WithNext("leave out --markdown")
}

// Markdown is what a rich editor holds, with its formatting.
func (t *Tab) Markdown(ctx context.Context, target Target) (text string, err error) {
	err = t.persist(ctx, target.Wait, func() error {
		el, _, err := t.resolveControl(ctx, target.Selector, "text")
		if err != nil {
			return err
		}
		held, err := el.markdown(ctx)
		if err != nil {
			return err
		} else if held == nil {
			return notRich(el)
		}
		text = *held
		return nil
	})
	return text, err
}

// FillMarkdown replaces a rich editor's content with formatted text, and reads it back as Markdown.
func (t *Tab) FillMarkdown(ctx context.Context, target Target, source string) (Entry, error) {
	want := markdown.HTML(source)
	var before, after *string
	var was field
	editor := need{kind: "text", edits: true, accept: func(el element, f *field) (err error) {
		if f == nil {
			return notAField(el)
		}
		if before, err = el.markdown(ctx); err == nil && before == nil {
			return notRich(el)
		} else if err != nil {
			return err
		}
		was = *f
		return el.writable(f)
	}}
	outcome, err := t.act(ctx, func(a *action) error {
		a.evident, a.quietTarget, a.typing = true, true, true
		a.afterwards = func(ctx context.Context, _ *field) {
			a.target.rereadUntil(ctx, func() bool {
				after, _ = a.target.markdown(ctx) // nil if the page has moved on
				return after == nil || *after != *before || markdown.HTML(*after) == want
			})
		}
		return a.prepare(ctx, target, editor, func(s spot) error {
			if err := a.takeFocus(ctx, s, "all"); err != nil {
				return err
			}
			a.sent = true
			// Pasted over the old text, the first block would take on its kind. A second Backspace makes an empty one plain.
			for range min(was.Length, 2) {
				if err := a.replaceSelection(ctx, "", was, nil); err != nil {
					return err
				}
			}
			if want == "" {
				return nil
			}
			return a.target.world.do(ctx, "pasteHTML", struct {
				byID
				HTML string `json:"html"`
				Text string `json:"text"`
			}{byID{a.target.ID}, want, textOfHTML(want)})
		})
	})
	entry := Entry{Outcome: outcome, Value: after}
	switch {
	case err != nil:
		return Entry{}, err
	case after == nil:
		entry.as(effect.Sent, wentAway)
	case markdown.HTML(*after) == want:
		entry.as(effect.Confirmed, "")
	case *after == *before || *after == "":
		return entry, notTaken(outcome, "the editor refused the text: %s holds %s", outcome.Element.Label, snapshot.Quote(snapshot.Shorten(*after, 200))).
			WithNext("skeg fill it without --markdown")
	default:
		entry.Differs = true
		entry.as(effect.Adjusted, "the editor changed the text or its formatting: it holds "+snapshot.Quote(snapshot.Shorten(*after, 600)))
	}
	return entry, nil
}

// textOfHTML is for an editor that pastes only plain text. It relies on the few tags that package markdown writes.
func textOfHTML(rendered string) string {
	var text strings.Builder
	for piece := range strings.SplitSeq(rendered, "<") {
		tag, words, _ := strings.Cut(piece, ">")
		inline := strings.Contains(" a img em strong s code ", " "+strings.TrimPrefix(strings.Split(tag, " ")[0], "/")+" ")
		if !inline && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(html.UnescapeString(words))
	}
	return strings.TrimSuffix(text.String(), "\n")
}
