package snapshot

// Difference is what the in-page script found between two states of a page.
type Difference struct {
	Added   []Line `json:"added"`
	Removed []Line `json:"removed"`
	// Moved starts at the first line that is out of its former order.
	Moved []Line `json:"moved"`
	// Unsent counts the lines of a very large difference that stayed in the page.
	Unsent int `json:"unsent"`
	// Passed are messages that were shown and are gone again.
	Passed []string `json:"passed"`
}

// Join appends another frame's difference.
func (d *Difference) Join(other Difference) {
	d.Added, d.Removed = append(d.Added, other.Added...), append(d.Removed, other.Removed...)
	d.Moved, d.Passed = append(d.Moved, other.Moved...), append(d.Passed, other.Passed...)
	d.Unsent += other.Unsent
}
