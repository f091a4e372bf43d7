package audit

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// step is one command. Its target is zero for a key.
type step struct {
	verb   string
	target line
	value  string
}

func (s step) args() []string {
	args := []string{s.verb}
	if s.target.ref != "" {
		args = append(args, "@"+s.target.ref)
	}
	if s.value != "" {
		args = append(args, s.value)
	}
	return args
}

func (s step) String() string {
	return strings.TrimSpace(strings.Join(s.args(), " ") + "   " + s.target.text)
}

// inputs are the events that carry the step to its target.
func (s step) inputs() []string {
	switch s.verb {
	case "hover":
		return []string{"pointermove"}
	case "focus":
		return []string{"focusin"}
	}
	return []string{"pointerdown", "keydown", "beforeinput"}
}

var (
	harmless = []string{"tide", "harbour", "rope", "Oslo", "north pier", "buoy 7", "Tromsø", "42"}
	keys     = []string{"Escape", "Escape", "Tab", "Enter", "ArrowDown"}
	// outOfBounds would run code, or end the walk.
	outOfBounds = regexp.MustCompile(`(?i)terminal|console|notebook|kernel|code editor|\brun\b|(sign|log) ?(out|off)|shut ?down|password|delete (your )?account|\(file\)`)
	offered     = regexp.MustCompile(`\(options: (.*?)\)( \(row|$)`)
	span        = regexp.MustCompile(`\((\d+) to (\d+)\)`)
	formats     = map[string]string{"(date:": "2027-03-04", "(time:": "09:30", "(color:": "#336699", "(datetime-local:": "2027-03-04T09:30"}
)

func anyOf[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

func isUsable(l line) bool {
	inert := slices.Contains([]string{"heading", "iframe", "dialog", "alertdialog", "listbox", "menu"}, l.role)
	return !inert && !l.has("covered") && !l.has("disabled") && !l.has("scrollable") && !outOfBounds.MatchString(l.text)
}

// chooser picks steps. It favours fields, and what has just appeared, so that the walk gets into menus and forms.
type chooser struct {
	random *rand.Rand
	// options are those that each dropdown has been seen to offer, by its name.
	options map[string][]string
}

func (c *chooser) next(lines, before []line, last step) step {
	isOld := func(l line) bool { return slices.ContainsFunc(before, func(old line) bool { return old.ref == l.ref }) }
	usable := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !isUsable(l) })
	fresh := slices.DeleteFunc(slices.Clone(usable), isOld)
	for _, l := range fresh {
		if l.role == "option" && last.target.role == "combobox" && l.name != "" {
			c.options[last.target.name] = append(c.options[last.target.name], l.name)
		}
	}
	fields := slices.DeleteFunc(slices.Clone(usable), func(l line) bool { return c.edit(l).verb == "" })
	switch dice := c.random.IntN(100); {
	case dice < 8 || len(usable) == 0:
		return step{verb: "press", value: anyOf(c.random, keys)}
	case dice < 40 && len(fresh) > 0:
		usable = fresh
	case dice > 75 && len(fields) > 0:
		usable = fields
	}
	return c.on(anyOf(c.random, usable))
}

func (c *chooser) on(l line) step {
	edit := c.edit(l)
	switch dice := c.random.IntN(100); {
	case dice < 6:
		return step{"hover", l, ""}
	case dice < 10:
		return step{"focus", l, ""}
	case dice < 85 && edit.verb != "":
		return edit
	case dice > 96:
		return step{"dblclick", l, ""}
	}
	return step{"click", l, ""}
}

// edit is a step that sets the control's value, or a zero one.
func (c *chooser) edit(l line) step {
	for hint, value := range formats {
		if strings.Contains(l.rest, hint) {
			return step{"fill", l, value}
		}
	}
	options, ends := offered.FindStringSubmatch(l.rest), span.FindStringSubmatch(l.rest)
	switch {
	case l.has("readonly"):
	case options != nil:
		return step{"select", l, anyOf(c.random, strings.Split(options[1], ", "))}
	case l.role == "combobox" && len(c.options[l.name]) > 0:
		return step{"select", l, anyOf(c.random, c.options[l.name])}
	case ends != nil:
		low, _ := strconv.Atoi(ends[1]) // the pattern allows only digits
		high, _ := strconv.Atoi(ends[2])
		return step{"fill", l, strconv.Itoa(low + c.random.IntN(max(1, min(high-low, 100)+1)))}
	case l.role == "spinbutton":
		return step{"fill", l, strconv.Itoa(1 + c.random.IntN(9))}
	case l.role == "textbox" || l.role == "searchbox":
		return step{anyOf(c.random, []string{"fill", "fill", "type"}), l, anyOf(c.random, harmless)}
	case (l.role == "checkbox" || l.role == "switch") && l.has("checked"):
		return step{"uncheck", l, ""}
	case l.role == "checkbox" || l.role == "switch" || l.role == "radio":
		return step{"check", l, ""}
	}
	return step{}
}
