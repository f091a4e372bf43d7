package page

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// dropdown does with a drawn list what a person does: open it, search or scroll it, press options, and close it.
type dropdown struct {
	*action
	values []string
	mode   Mode
	// chosen are the labels that the values mean, and dropped those that were taken out.
	chosen, dropped []string
	// toggled are those that were pressed, to add or to remove.
	toggled []string
	// brought are the labels that came with the options in standIns, and were not asked for by name.
	brought, standIns []string
	// first and now are the first and last readings, and listed the last in which the list was open. stale says that something was pressed since.
	first, now, listed listing
	stale              bool
	// held is what was selected at the start, as far as it could be seen.
	held []string
	// staysOpen says that the list did not close on a choice, as one of a single choice would.
	staysOpen               bool
	leftOpen, sawUnsearched bool
	// screens is the length of a list that draws only a part. Once it is swept, allTicks are those of the whole of it.
	screens  int
	swept    bool
	allTicks []string
	// ticks are the options that had one when they were last drawn.
	ticks []string
	// searchBox is the last that was typed in. It keeps its words when an option takes the focus.
	searchBox *snapshot.Line
	// erased is the text that the control showed in that box.
	erased string
	// branch is an option that showed others when it was pressed.
	branch string
}

// listing is how a drawn dropdown stands. A Fixed list is always open, a Stateful one shows what is selected,
// and only one that draws just the options in view has Screens.
type listing struct {
	Gone        bool           `json:"gone"`
	Control     snapshot.Line  `json:"control"`
	Open        bool           `json:"open"`
	Expanded    bool           `json:"expanded"`
	AwaitsKey   bool           `json:"awaitsKey"`
	Fixed       bool           `json:"fixed"`
	Multiple    bool           `json:"multiple"`
	Stateful    bool           `json:"stateful"`
	Screens     int            `json:"screens"`
	Options     []string       `json:"options"`
	Matches     []*option      `json:"matches"`
	Ticked      []option       `json:"ticked"`
	Chips       []option       `json:"chips"`
	ChipMatches []string       `json:"chipMatches"`
	Shown       []string       `json:"shown"`
	Scrolled    bool           `json:"scrolled"`
	Search      *snapshot.Line `json:"search"`
	InDialog    bool           `json:"inDialog"`
	// Behind is what the hidden select holds that the widget stands for, and is nil without one.
	Behind []string `json:"behind"`
}

// option is an item of the list, or a pill and the part that removes it.
type option struct {
	Label string        `json:"label"`
	Line  snapshot.Line `json:"line"`
	// Exact is false for a match that only begins with the value.
	Exact bool `json:"exact"`
	// A Barred match looks disabled, and a Branch says that it has options of its own.
	Barred bool `json:"barred"`
	Branch bool `json:"branch"`
	// Tick is "checked", or "selected", which may be only the highlight.
	Tick string `json:"tick"`
}

func labelsOf(options []option) (labels []string) {
	for _, o := range options {
		labels = append(labels, o.Label)
	}
	return labels
}

// shows reports whether the closed control displays a label, alone or in a list of them.
func (l listing) shows(label string) bool {
	return slices.ContainsFunc(l.Shown, func(text string) bool {
		return slices.ContainsFunc(append(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",:;\n", r) }), text),
			func(part string) bool {
				return lettersOf(label) != "" && strings.EqualFold(lettersOf(part), lettersOf(label))
			})
	})
}

type listQuery struct {
	Values  []string `json:"values"`
	Opening bool     `json:"opening"`
	Scroll  bool     `json:"scroll"`
}

func (d *dropdown) read(ctx context.Context, query listQuery) (err error) {
	w := d.target.world
	if _, err := w.learn(ctx, 0); err != nil {
		return err
	}
	if d.now, err = ask[listing](ctx, w, "readDropdown", query); d.now.Open {
		d.now.dropHighlight()
		d.listed, d.stale, d.screens = d.now, false, max(d.screens, d.now.Screens)
		d.sawUnsearched = d.sawUnsearched || d.searchBox == nil
		d.ticks = unite(without(d.ticks, d.now.Options), labelsOf(d.now.Ticked))
	}
	return err
}

// settleAndRead lets the list appear, go or redraw first.
func (d *dropdown) settleAndRead(ctx context.Context, values ...string) error {
	if err := d.target.world.do(ctx, "quiet", nil); err != nil {
		return err
	}
	return d.read(ctx, listQuery{Values: values})
}

func (d *dropdown) choose(ctx context.Context) error {
	if d.target.Role == "link" {
		return fault.New(fault.WrongElement, "%s is not a dropdown", d.target.Label()).WithNext("skeg click it")
	}
	// A choice may lead to another page, which then never answers.
	ctx, cancel := d.whileStaying(ctx)
	defer cancel()
	err := d.read(ctx, listQuery{Opening: true})
	d.first, d.held = d.now, unite(labelsOf(d.now.Chips), d.now.Behind)
	for _, value := range d.values {
		if err == nil {
			err = d.set(ctx, value)
		}
	}
	if err == nil {
		err = d.dropOthers(ctx)
	}
	switch {
	case err == nil:
		return d.close(ctx)
	case d.sent && (fault.Is(err, fault.NoOption) || fault.Is(err, fault.Disabled)):
		return d.giveUp(ctx, fault.From(err))
	}
	return err
}

// pressOn presses what find gives, looking again if a search's later answer has redrawn the list.
func (d *dropdown) pressOn(ctx context.Context, find func() *snapshot.Line, values ...string) error {
	err := d.tab.persist(ctx, optionPatience, func() error {
		line := find()
		if line == nil {
			return cmp.Or(d.read(ctx, listQuery{Values: values}), obstacle{Problem: "gone"}.explain(d.target, d.target.world))
		}
		el := element{*line, d.target.world}
		at, err := d.tab.aim(ctx, el, aiming{})
		if err == nil {
			err = d.press(ctx, el, at, Press{})
		}
		if fault.Is(err, fault.StaleRef) {
			return cmp.Or(d.read(ctx, listQuery{Values: values}), err)
		}
		return err
	})
	if err != nil {
		return fault.From(err)
	}
	d.stale = true
	return d.settleAndRead(ctx, values...)
}

func (d *dropdown) pressControl(ctx context.Context, values ...string) error {
	stale := d.stale
	err := d.pressOn(ctx, func() *snapshot.Line { return &d.now.Control }, values...)
	d.stale = d.stale && stale // it chooses nothing
	return err
}

func (d *dropdown) open(ctx context.Context, values ...string) error {
	if err := d.read(ctx, listQuery{Values: values}); err != nil || d.now.Open || d.now.Expanded || d.now.Gone {
		return err
	}
	err := d.pressControl(ctx, values...)
	if err == nil && !d.now.Open && d.now.AwaitsKey {
		if _, unfocused := (element{d.now.Control, d.target.world}).focus(ctx, ""); unfocused == nil {
			err = cmp.Or(d.tab.strikeNamed(ctx, "Alt+ArrowDown"), d.settleAndRead(ctx, values...))
		}
	}
	if err != nil || d.now.Search == nil || d.now.Search.ID == d.now.Control.ID || d.searchBox != nil {
		return err
	}
	// A search box may have kept its words since the last time, and hide what is selected.
	box := element{*d.now.Search, d.target.world}
	if f, err := box.field(ctx, ""); f == nil || f.Length == 0 {
		return err
	}
	return cmp.Or(d.search(ctx, box, ""), d.read(ctx, listQuery{Values: values}))
}

func lineOf(options []option, label string) *snapshot.Line {
	if at := slices.IndexFunc(options, func(o option) bool { return o.Label == label }); at >= 0 {
		return &options[at].Line
	}
	return nil
}

// set brings one option into the state that is wanted, and presses nothing if it is there.
func (d *dropdown) set(ctx context.Context, value string) error {
	wanted := d.mode != Remove
	if err := d.read(ctx, listQuery{Values: []string{value}}); err != nil || d.now.Gone {
		return cmp.Or(err, obstacle{Problem: "gone"}.explain(d.target, d.target.world))
	}
	// A list often leaves out what it shows as a pill. One that only begins with the value yields to an option of that very name.
	pill := d.now.ChipMatches[0]
	if !strings.EqualFold(pill, value) {
		err := d.seek(ctx, value)
		switch {
		case wanted || pill == "" || err == nil && d.now.Matches[0].Exact:
			pill = ""
		case fault.Is(err, fault.NoOption):
			err = nil
		}
		if err != nil {
			return err
		}
	}
	if pill != "" {
		if d.chosen = append(d.chosen, pill); wanted {
			return nil
		}
		return d.takeOut(ctx, pill)
	}
	label := d.now.Matches[0].Label
	d.chosen = append(d.chosen, label)
	match := func() *snapshot.Line {
		if len(d.now.Matches) == 0 || d.now.Matches[0] == nil {
			return nil
		}
		return &d.now.Matches[0].Line
	}
	ticked := func() bool { return lineOf(d.now.Ticked, label) != nil }
	// In a list of one choice, "selected" may only be the highlight, and the control's text only what was typed.
	toggles := d.now.Multiple || len(d.values) > 1 || d.mode != Only || d.first.shows(label) && !d.first.Open && d.now.Search == nil
	if !wanted && d.mayBeHighlight(label) { // a press would add it
		if err := d.moveHighlight(ctx, label); err != nil {
			return err
		}
	}
	if toggles && ticked() == wanted && (!wanted || !d.mayBeHighlight(label)) {
		return nil
	}
	if !wanted {
		return d.takeOut(ctx, label)
	}
	before, wasTicked := d.now, ticked()
	if before.Matches[0].Barred {
		return fault.New(fault.Disabled, "option %s of %s is disabled", snapshot.Quote(label), d.target.Label()).WithNext("choose another")
	}
	err := d.pressOn(ctx, match, label)
	if fault.Is(err, fault.StaleRef) && d.now.Open && match() == nil { // a list that has just opened may scroll by itself
		if err = d.seek(ctx, label); err == nil {
			err = d.pressOn(ctx, match, label)
		}
	}
	if err == nil {
		d.toggled = unite(d.toggled, []string{label})
	}
	d.staysOpen = d.now.Open && (d.now.Expanded || d.now.Fixed)
	if err == nil && !wasTicked {
		d.noteBrought(before, label)
	}
	grew := d.searchBox == nil && covers(d.now.Options, before.Options) && !covers(before.Options, d.now.Options)
	if d.now.Open && !ticked() && (grew || before.Matches[0].Branch) {
		d.branch = label
	}
	if err == nil && wasTicked && !d.now.Open && !d.now.Gone && d.first.shows(label) && !d.now.shows(label) {
		err = d.seek(ctx, label)
	}
	if err == nil && wasTicked && d.now.Open && match() != nil && !ticked() { // it toggles after all
		err = d.pressOn(ctx, match, label)
	}
	return err
}

// noteBrought keeps what an option has selected under other names: a pill in other words, or all that "Select all" means.
func (d *dropdown) noteBrought(before listing, label string) {
	brought := without(labelsOf(d.now.Chips), labelsOf(before.Chips))
	if ticked := without(labelsOf(d.now.Ticked), labelsOf(before.Ticked)); d.now.Multiple {
		brought = unite(brought, among(ticked, before.Options)) // a search may have hidden older ticks
	}
	if brought = without(brought, []string{label}); len(brought) == 0 {
		return
	}
	d.brought, d.standIns = unite(d.brought, brought), append(d.standIns, label)
	if len(brought) > 1 || slices.Contains(before.Options, brought[0]) {
		d.mode = Add // it may mean what was selected already, too
	}
}

func unite(known, more []string) []string {
	for _, label := range more {
		if !slices.Contains(known, label) {
			known = append(known, label)
		}
	}
	return known
}

// goal is what the selection is to be.
func (d *dropdown) goal() []string {
	switch d.mode {
	case Add:
		return unite(slices.Clone(d.held), d.chosen)
	case Remove:
		return without(d.held, d.chosen)
	}
	return d.chosen
}

func without(labels, others []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return slices.Contains(others, label) })
}

func among(labels, others []string) []string { return without(labels, without(labels, others)) }

// covers reports whether a list has every one of the labels.
func covers(list, labels []string) bool { return len(without(labels, list)) == 0 }

// showsGoal reports whether the closed control displays the goal, and nothing that was to go.
func (d *dropdown) showsGoal() bool {
	goal := d.goal()
	return len(goal) > 0 && !slices.ContainsFunc(goal, func(label string) bool { return !d.now.shows(label) }) &&
		!slices.ContainsFunc(without(d.held, goal), d.now.shows)
}

// spotBeside is a place near the control where a press works nothing, if there is one.
func (d *dropdown) spotBeside(ctx context.Context) (*spot, error) {
	point, err := ask[*Point](ctx, d.target.world, "blankSpot", nil)
	if err != nil || point == nil {
		return nil, err
	}
	at, err := d.tab.carryUp(ctx, d.target, *point, false)
	return &at, err
}

// close tries a person's ways in turn, since many lists save only as they close.
func (d *dropdown) close(ctx context.Context) error {
	t, w := d.tab, d.target.world
	thenRead := func(err error) error { return cmp.Or(err, d.settleAndRead(ctx)) }
	ways := []func() error{
		func() error {
			if _, err := t.aim(ctx, element{d.now.Control, w}, aiming{}); err != nil || d.now.Search != nil && d.now.Search.ID == d.now.Control.ID {
				return nil // a backdrop covers it, or a press would only move the caret
			}
			return d.pressControl(ctx)
		},
		func() error {
			beside, err := d.spotBeside(ctx)
			if err != nil || beside == nil {
				return err
			}
			at := *beside
			if err = t.moveTo(ctx, at); err != nil {
				return err
			}
			cdp.Post(at.session, dispatchMouse, t.buttonEvent(at, "left", true, 1))
			return thenRead(cdp.Do(ctx, at.session, dispatchMouse, t.buttonEvent(at, "left", false, 1)))
		},
		func() error {
			if d.now.InDialog {
				return nil
			}
			return thenRead(t.strikeNamed(ctx, "Escape"))
		},
		func() error { return thenRead(w.do(ctx, "dropFocus", nil)) },
	}
	for _, way := range ways {
		if d.leftOpen = d.sent && (d.now.Open || d.now.Expanded) && !d.now.Fixed; !d.leftOpen {
			return nil
		}
		if err := way(); err != nil {
			return err
		}
	}
	d.leftOpen = d.now.Open && d.now.Expanded
	return nil
}
