package effect

import (
	"cmp"
	"slices"
	"strings"
)

// Then is the effect of two actions in a row. A line that the second has changed again, or taken away, is told as it ended.
func (e Effect) Then(next Effect) Effect {
	if next.Earlier != nil {
		if len(e.Lines()) == 0 {
			e.Earlier = next.Earlier
		} else {
			e.Events = e.then(*next.Earlier)
		}
	}
	if to := next.Navigation; to != nil && !to.SameDocument {
		e.Traces, e.Pending, e.Warnings, e.Scrolled = nil, nil, nil, 0
	}
	next.Events, next.Earlier, next.Scrolled = e.then(next.Events), e.Earlier, e.Scrolled+next.Scrolled
	next.Traces, next.PageErrors = union(e.Traces, next.Traces), union(e.PageErrors, next.PageErrors)
	next.Pending, next.Warnings = union(e.Pending, next.Pending), union(e.Warnings, next.Warnings)
	next.FileChooser = next.FileChooser || e.FileChooser
	if quiet := next.QuietMs; quiet > 0 {
		if next.QuietMs = 0; len(next.Lines()) == 0 {
			next.QuietMs = quiet
		}
	}
	return next
}

func union[T comparable](first, second []T) []T {
	return append(slices.Clone(first), slices.DeleteFunc(slices.Clone(second), func(v T) bool { return slices.Contains(first, v) })...)
}

func (e Events) then(next Events) Events {
	if to := next.Navigation; to != nil && !to.SameDocument {
		e.Changes = Changes{Passed: e.Passed}
	}
	return Events{
		Navigation: cmp.Or(next.Navigation, e.Navigation), NewTabs: union(e.NewTabs, next.NewTabs), Dialogs: slices.Concat(e.Dialogs, next.Dialogs),
		Downloads: union(e.Downloads, next.Downloads), Requests: FewRequests(slices.Concat(e.Requests, next.Requests)),
		Prompts: slices.Concat(e.Prompts, next.Prompts), Notices: union(e.Notices, next.Notices), Changes: e.followedBy(next.Changes),
	}
}

// told is an item with its line.
type told struct {
	Item
	line string
}

func (c *Changes) listOf(item Item) *[]string {
	switch {
	case item.Gone:
		return &c.Removed
	case item.New:
		return &c.Added
	}
	return &c.Changed
}

func (c Changes) told() (all []told) {
	for _, item := range c.Items {
		if list := c.listOf(item); len(*list) > 0 {
			all, *list = append(all, told{item, (*list)[0]}), (*list)[1:]
		}
	}
	return all
}

func (t told) ref() string {
	_, rest, _ := strings.Cut(strings.TrimPrefix(t.line, t.Role+` "`+t.Name+`"`), "[ref=")
	ref, _, _ := strings.Cut(rest, "]")
	return ref
}

// replacedBy reports whether a later line tells of the same thing.
func (t told) replacedBy(later told) bool {
	switch {
	case t.Gone || t.Role != later.Role || later.New:
		return false
	case later.Gone:
		return t.Name == later.Name && (t.Control || strings.HasPrefix(t.Text, strings.TrimSuffix(later.Text, "…")))
	case t.Control:
		return t.ref() != "" && t.ref() == later.ref()
	}
	return t.Name == later.Name && withoutDigits(t.Text) == withoutDigits(later.Text)
}

func (c Changes) followedBy(next Changes) Changes {
	kept := c.told()
	joined := Changes{Passed: union(c.Passed, next.Passed), Order: next.Order, Omitted: c.Omitted + next.Omitted, OmittedRemoved: c.OmittedRemoved + next.OmittedRemoved}
	if joined.Order == nil {
		joined.Order = c.Order
	}
	var added []told
	for _, later := range next.told() {
		same := func(t told) bool { return t.replacedBy(later) }
		// Of twins, nobody knows which has changed again, so both stay.
		if at := slices.IndexFunc(kept, same); at >= 0 && !slices.ContainsFunc(kept[at+1:], same) {
			wasNew := kept[at].New
			if kept = slices.Delete(kept, at, at+1); wasNew && later.Gone {
				continue
			}
			later.New = wasNew
		}
		added = append(added, later)
	}
	all := append(kept, added...)
	for _, gone := range []bool{false, true} {
		for _, t := range all {
			if list := joined.listOf(t.Item); t.Gone == gone {
				*list, joined.Items = append(*list, t.line), append(joined.Items, t.Item)
			}
		}
	}
	return joined
}
