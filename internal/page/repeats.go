package page

import "skeg/internal/snapshot"

// sentLines are the lines of a document's last snapshot, which the next need not send again. Nothing changes them.
type sentLines struct {
	edition int
	lines   []snapshot.Line
}

// repeat is a run of lines that stands At this place, and stood From that one in the last snapshot.
type repeat struct {
	At    int `json:"at"`
	From  int `json:"from"`
	Count int `json:"count"`
}

// around gives all of a snapshot's lines: the repeats, and the fresh ones between them.
func (s sentLines) around(fresh []snapshot.Line, repeats []repeat) []snapshot.Line {
	total := len(fresh)
	for _, run := range repeats {
		total += run.Count
	}
	lines := make([]snapshot.Line, 0, total)
	for _, run := range repeats {
		between := run.At - len(lines)
		lines = append(append(lines, fresh[:between]...), s.lines[run.From:run.From+run.Count]...)
		fresh = fresh[between:]
	}
	return append(lines, fresh...)
}
