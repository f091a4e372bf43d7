package snapshot

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MinBudget is the smallest budget that leaves room for more than the notes around the text.
const MinBudget = 200

// Window is the part of a long text that one answer holds. Lines count from 1.
type Window struct {
	// Budget is the most tokens to spend, or 0 for no limit.
	Budget int `json:"budget,omitempty"`
	// From is the first line. When 0, the text starts at what is on screen.
	From int `json:"from,omitempty"`
	// Until is the line at which the reading began, so that it wraps round to the top and ends there.
	Until int `json:"until,omitempty"`
}

type cutting struct {
	start, end int
	notes      []string
	next       *Window
}

// cut chooses the lines that fit, and says how to get the rest. spent is what the answer's other parts cost.
func (w Window) cut(lines []string, screen, spent int, command string) cutting {
	start, origin := min(max(w.From-1, 0), len(lines)), min(max(w.Until-1, 0), len(lines))
	if w.Budget == 0 {
		return cutting{start: start, end: stopOf(start, origin, len(lines))}
	}
	const margin, note = 20, 45 // a twentieth in case the estimate is low, and the note below
	room := w.Budget - w.Budget/margin - spent - Tokens(command) - note
	if w.From == 0 && fitting(lines, room) < len(lines) {
		start, origin = screen, screen
	}
	stop := stopOf(start, origin, len(lines))
	end := min(stop, start+max(1, fitting(lines[start:stop], room)))
	c := cutting{start: start, end: end}
	left := stop - end
	if start >= origin {
		left += origin
	}
	if left == 0 {
		return c
	}
	c.next = &Window{Budget: w.Budget, From: end%len(lines) + 1}
	more := fmt.Sprintf("%s --budget %d --from %d", command, w.Budget, c.next.From)
	if origin > 0 {
		c.next.Until = origin + 1
		more += fmt.Sprintf(" --until %d", c.next.Until)
	}
	c.notes = []string{fmt.Sprintf("lines %d to %d of %d; %d more: %s", start+1, end, len(lines), left, more)}
	return c
}

func stopOf(start, origin, total int) int {
	if start < origin {
		return origin
	}
	return total
}

// fitting is how many of the first lines cost no more than room.
func fitting(lines []string, room int) int {
	for i, line := range lines {
		if room -= Tokens(line) + 1; room < 0 {
			return i
		}
	}
	return len(lines)
}

// pieces cuts a text into parts of at most limit tokens, at spaces where it can.
func pieces(text string, limit int) []string {
	if len(text) <= limit || Tokens(text) <= limit {
		return []string{text}
	}
	middle := len(text) / 2
	if space := strings.IndexByte(text[middle:min(middle+40, len(text)-1)], ' '); space >= 0 {
		return append(pieces(text[:middle+space], limit), pieces(text[middle+space+1:], limit)...)
	}
	for !utf8.RuneStart(text[middle]) {
		middle--
	}
	return append(pieces(text[:middle], limit), pieces(text[middle:], limit)...)
}

// Tokens estimates what a text costs a model. It errs on the high side, so that a budget holds for
// the common tokenisers without skeg carrying a vocabulary.
func Tokens(text string) int {
	const whole = 100
	cost, letters, digits, previous := 0, 0, 0, ' '
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf && unicode.IsLetter(r):
			switch letters++; {
			case letters == 1:
				cost += whole
			case unicode.IsUpper(r):
				cost += 55
			case letters > 4:
				cost += 28
			}
		case r >= '0' && r <= '9':
			if digits%3 == 0 {
				cost += whole
			}
			if digits++; previous == ' ' {
				cost += whole
			}
		case r == ' ':
			if previous == ' ' {
				cost += 15
			}
		case r < utf8.RuneSelf:
			cost += 75
		case r < 0x800:
			cost += 70
		case r < 0x10000:
			cost += 125
		default:
			cost += 3 * whole
		}
		if r >= utf8.RuneSelf || !unicode.IsLetter(r) {
			letters = 0
		}
		if r < '0' || r > '9' {
			digits = 0
		}
		previous = r
	}
	return (cost + whole - 1) / whole
}
