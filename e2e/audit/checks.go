package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// taken is a step with skeg's answer. bound says that the observer knows its target.
type taken struct {
	step
	answer
	answeredAt time.Time
	bound      bool
}

// judge counts a check. It has failed if there is something to say.
func (w *walk) judge(check Check, t taken, wrong ...string) {
	w.tally.Made[check]++
	if wrong = slices.DeleteFunc(wrong, func(text string) bool { return text == "" }); len(wrong) > 0 {
		w.tally.Failed[check]++
		w.Found(Violation{check, w.Seed, fmt.Sprintf("%.500s", strings.Join(wrong, "; ")), t.raw, slices.Clone(w.trail)})
	}
}

// review makes every check that applies to a step, and leaves the walk with a new snapshot.
func (w *walk) review(ctx context.Context, t taken) error {
	asked, err := w.tidy(ctx, t.answer)
	if err != nil {
		return err
	}
	var changes, soon, late, slipped []string
	if err := w.observer.ask(ctx, &changes, "changes", w.observer.tickers); err != nil {
		return err
	}
	for _, text := range slices.Concat(t.Data.Effect.Added, t.Data.Effect.Changed, t.Data.Effect.Warnings) {
		if w.mentioned += letters(text); !strings.Contains(text, "[ref=") {
			w.announced += letters(text)
		}
	}
	answered := t.Success && !asked
	w.checkReceived(t)
	if answered {
		w.checkValue(ctx, t)
		w.checkNoChange(t, changes)
		if err := w.observer.ask(ctx, nil, "unsettle"); err != nil {
			return err
		}
		chosenAt := w.lookedAt
		if _, err := w.look(ctx); err != nil {
			return err
		}
		var last recent
		if err := errors.Join(w.observer.ask(ctx, &soon, "lateWords"), w.observer.ask(ctx, &last, "recent")); err != nil {
			return err
		}
		// What the page did after skeg's last look is late, and so is G's. What it did at once cannot be.
		inputs, _ := w.observer.heard()
		atOnce := len(inputs) > 0 && last.Change-inputs[len(inputs)-1].At < oneFrame.Milliseconds()
		switch untold, applies := w.unexplained(t, last, chosenAt); {
		case !applies || len(soon) > 0:
		case len(untold) > 0 && !atOnce && t.answeredAt.Sub(time.UnixMilli(last.Change)) < lastLook:
			slipped = untold
		default:
			w.judge(Explained, t, untold...)
		}
	}
	pass(ctx, lateWindow-time.Since(t.answeredAt))
	if err := w.observer.ask(ctx, &late, "lateWords"); err != nil {
		return err
	}
	next, err := w.look(ctx)
	if err != nil {
		return err
	}
	w.checkHeld(ctx, t)
	if err := w.checkListed(ctx, t); err != nil || !answered {
		return err
	}
	return w.checkOver(ctx, t, append(late, slipped...), soon, next)
}

// checkReceived is A. A dropdown's later presses go to its options, and the pointer passes other things on its way.
func (w *walk) checkReceived(t taken) {
	inputs, _ := w.observer.heard()
	switch {
	case !t.bound || len(inputs) == 0 || !t.Success && !t.Acted:
	case t.verb == "select" && inputs[0].Option == t.value: // its list was open already
		w.judge(Received, t)
	case t.verb == "hover":
		w.judge(Received, t, inputs[len(inputs)-1].Astray)
	default:
		w.judge(Received, t, inputs[0].Astray)
	}
}

// checkHeld is B, for every ref that the walk still holds.
func (w *walk) checkHeld(ctx context.Context, t taken) {
	w.held = slices.DeleteFunc(w.held, func(l line) bool {
		a, err := w.must(ctx, "get", "box", "@"+l.ref)
		return err != nil || !w.checkSame(ctx, t, l, a.Data.Box)
	})
}

// checkSame reports whether the observer could tell.
func (w *walk) checkSame(ctx context.Context, t taken, l line, at box) bool {
	var wrong *string
	if w.observer.ask(ctx, &wrong, "compare", l.ref, at) != nil || wrong == nil {
		return false
	}
	if *wrong != "" {
		*wrong = l.text + ": " + *wrong
	}
	w.judge(SameThing, t, *wrong)
	return true
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// checkValue is C, and the check that "sent" was needed.
func (w *walk) checkValue(ctx context.Context, t taken) {
	node, err := w.observer.chromeOn(ctx, t.target.ref)
	if err != nil || !t.bound || t.Data.Outcome != "confirmed" && t.Data.Outcome != "sent" {
		return
	}
	has, holds := strings.TrimSpace(node.Value.String()), false
	switch t.verb {
	case "fill":
		holds = has == t.value
	case "type":
		// Where the page has placed the caret, the text is not at the end.
		holds = strings.HasSuffix(has, t.value) || strings.Contains(has, t.value) && has == strings.TrimSpace(fmt.Sprint(t.Data.Value))
	case "check", "uncheck":
		has = node.property("checked")
		holds = (has == "true") == (t.verb == "check")
	case "focus":
		has = "focused=" + node.property("focused")
		holds = has == "focused=true" || w.observer.ask(ctx, &holds, "holdsFocus", t.target.ref) == nil && holds
	case "select":
		if has == "" && w.observer.ask(ctx, &has, "wordsAround", t.target.ref) != nil {
			return
		}
		// An option may be named otherwise than it reads, and a menu may show its choice only when it is open.
		var ticked []string
		_ = w.observer.ask(ctx, &ticked, "tickedIn", t.target.ref) // without them, the check fails
		inputs, _ := w.observer.heard()
		holds = strings.Contains(letters(has), letters(t.value)) || slices.Contains(ticked, t.value) ||
			slices.ContainsFunc(inputs, func(i input) bool { return i.Option == t.value && i.Words == has })
	}
	switch wrong := fmt.Sprintf("Chrome says %q", has); {
	case t.Data.Outcome == "sent" && holds:
		w.judge(Sent, t, wrong)
	case t.Data.Outcome == "sent":
		w.judge(Sent, t)
	case holds:
		w.judge(Value, t)
	default:
		w.judge(Value, t, wrong)
	}
}

// checkNoChange is D. What begins at the very end of the time that skeg names is left to G.
func (w *walk) checkNoChange(t taken, changes []string) {
	inputs, traffic := w.observer.heard()
	if t.Data.Effect.QuietMs == 0 || len(inputs) == 0 {
		return
	}
	from := time.UnixMilli(inputs[0].At)
	for _, x := range traffic {
		if x.began.After(from) && x.began.Sub(from).Milliseconds() < int64(t.Data.Effect.QuietMs)-50 {
			changes = append(changes, x.what)
		}
	}
	w.judge(NoChange, t, slices.DeleteFunc(changes, w.hasExpired)...)
}

// hasExpired is true of the going of a message that skeg has told of. A line with a ref is one only if its markup says so.
func (w *walk) hasExpired(change string) bool {
	return change[0] == '-' && strings.Contains(w.announced, letters(change)) ||
		strings.HasPrefix(change, "-!") && strings.Contains(w.mentioned, letters(change))
}

// unexplained is E, for the lines that have refs.
func (w *walk) unexplained(t taken, last recent, since time.Time) (untold []string, applies bool) {
	fx := t.Data.Effect
	if fx.Navigation != nil && !fx.Navigation.SameDocument || len(fx.Pending) > 0 {
		return nil, false
	}
	if fx.Earlier != nil {
		fx.Added, fx.Removed = slices.Concat(fx.Added, fx.Earlier.Added, fx.Earlier.Changed), append(fx.Removed, fx.Earlier.Removed...)
		fx.Omitted, fx.OmittedRemoved = fx.Omitted+fx.Earlier.Omitted, fx.OmittedRemoved+fx.Earlier.OmittedRemoved
	}
	// A ticker may cost the controls beside it their refs, and a tooltip is counted apart.
	excused := func(l line, others []line) bool {
		renumbered := last.Tick > since.UnixMilli() && slices.ContainsFunc(others, func(o line) bool { return o.facts() == l.facts() })
		return renumbered || slices.ContainsFunc(last.Tooltips, func(words string) bool {
			return t.verb != "hover" && l.role == "generic" && letters(words) != "" && strings.HasPrefix(letters(l.name), letters(words))
		})
	}
	said := strings.Join(append(fx.Added, fx.Changed...), "\n")
	find := func(lines []line, ref string) int {
		return slices.IndexFunc(lines, func(l line) bool { return l.ref == ref })
	}
	for _, l := range w.lines {
		at := find(w.before, l.ref)
		edited := l.ref == t.Data.Element.Ref && t.Data.Outcome != ""
		if (at < 0 || w.before[at].facts() != l.facts()) && !edited && fx.Omitted == 0 && !strings.Contains(said, "[ref="+l.ref+"]") && !excused(l, w.before) {
			untold = append(untold, "now "+l.text)
		}
	}
	for _, l := range w.before {
		// What goes is told by its outermost line, so any word of a loss covers it.
		if find(w.lines, l.ref) < 0 && len(fx.Removed)+fx.OmittedRemoved+fx.Omitted == 0 && !strings.Contains(said, "was "+l.ref) && !excused(l, w.lines) {
			untold = append(untold, "gone "+l.text)
		}
	}
	return untold, true
}

// checkListed is F. A control is matched by its name, or else by its role.
func (w *walk) checkListed(ctx context.Context, t taken) error {
	controls, err := w.observer.chromesControls(ctx)
	var changed []string
	if err != nil || w.observer.ask(ctx, nil, "settle") != nil {
		return err
	}
	spare := slices.Clone(w.lines)
	for _, alike := range []func(axNode, line) bool{
		func(n axNode, l line) bool {
			return l.role == n.Role.String() && letters(l.name) == letters(n.Name.String())
		},
		func(n axNode, l line) bool {
			return l.name != "" && strings.HasPrefix(letters(n.Name.String()), letters(l.name))
		},
		func(n axNode, l line) bool { return l.role == n.Role.String() },
		// Chrome calls an anchor with a listener a link, though it leads nowhere.
		func(n axNode, l line) bool {
			return n.Role.String() == "link" && n.property("url") == "" && l.role == "generic" && l.name == n.Name.String()
		},
	} {
		controls = slices.DeleteFunc(controls, func(n axNode) bool {
			at := slices.IndexFunc(spare, func(l line) bool { return alike(n, l) })
			if at >= 0 {
				spare = slices.Delete(spare, at, at+1)
			}
			return at >= 0
		})
	}
	var missing []string
	for _, n := range controls {
		if w.observer.isOnTop(ctx, n) {
			missing = append(missing, fmt.Sprintf("no line for %s %q", n.Role, n.Name))
		}
	}
	if len(missing) > 0 { // it may have come since the snapshot
		listed := w.lines
		if _, err := w.look(ctx); err != nil || len(listed) != len(w.lines) || w.observer.ask(ctx, &changed, "lateWords") != nil || len(changed) > 0 {
			return err
		}
	}
	w.judge(Listed, t, missing...)
	return nil
}

// checkOver is G, the check that the next call tells what came late, and the check that "pending" was needed.
// The snapshot right after the answer has already told of soon.
func (w *walk) checkOver(ctx context.Context, t taken, late, soon []string, next answer) error {
	_, traffic := w.observer.heard()
	if pending := t.Data.Effect.Pending; len(pending) > 0 {
		var over []string
		for _, what := range pending {
			method, path, _ := strings.Cut(strings.Split(what, " →")[0], " ")
			named := slices.DeleteFunc(slices.Clone(traffic), func(x exchange) bool { return x.what != method+" "+w.origin+path })
			if len(named) > 0 && !slices.ContainsFunc(named, func(x exchange) bool { return x.ended.IsZero() || t.answeredAt.Sub(x.ended) < 500*time.Millisecond }) {
				over = append(over, what+" had ended")
			}
		}
		w.judge(Pending, t, over...)
		return nil
	}
	drop := func(count *int, spared func(change string) bool) {
		if rest := slices.DeleteFunc(slices.Clone(late), spared); len(rest) < len(late) {
			if late = rest; len(late) == 0 {
				*count++
			}
		}
	}
	drop(&w.tally.Tooltips, func(change string) bool {
		return strings.HasPrefix(change, "-~") || strings.HasPrefix(change, "+~") && t.verb != "hover"
	})
	drop(&w.tally.Expired, w.hasExpired)
	var untold []string
	for _, change := range late {
		words := letters(fmt.Sprintf("%.40s", change))
		if change[0] == '+' && !slices.Contains(soon, change) && !strings.Contains(letters(next.raw), words) && !strings.Contains(string(next.Data.Earlier), "omitted") {
			untold = append(untold, change)
		}
	}
	if len(late) > 0 {
		w.judge(ToldLater, t, untold...)
	}
	var writes []string
	for _, x := range traffic {
		if x.write && x.began.After(t.answeredAt) && x.began.Sub(t.answeredAt) < lateWindow {
			writes = append(writes, x.what)
		}
	}
	waited := w.observer.tryForPolls(ctx, writes, w.Idle)
	w.judge(Over, t, append(late, slices.DeleteFunc(writes, w.observer.isPoll)...)...)
	if !waited {
		return nil
	}
	_, err := w.look(ctx)
	return err
}
