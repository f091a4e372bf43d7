package flow

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/fault"
	"skeg/internal/secret"
)

func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		hash.Write([]byte(text + "\x00"))
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func (row Row) digest(columns []string) string {
	var values []string
	for _, name := range columns {
		values = append(values, row.Values[name])
	}
	return digest(values...)
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// binds reports whether the site may hold something of the row, which a later run must then respect.
func (r Result) binds() bool { return r.Status == Passed || r.Status == Unfinished }

// sign notes what a later run must know of the row's values. A variable that no step has reached had no part in it.
func (b *Batch) sign(result *Result, row Row, used map[string]bool) {
	result.Given = map[string]string{}
	for _, name := range b.Flow.Variables {
		private, reached := used[name]
		switch {
		case private || secret.IsPrivateName(name):
			result.Private = append(result.Private, name)
		case reached && row.Values[name] == "":
			result.Given[name] = digest(result.Key, b.Values[name])
		}
	}
	if public := without(b.Results.columns, result.Private); len(public) > 0 && len(public) < len(b.Results.columns) {
		result.Public = row.digest(public)
	}
}

// match gives each row its earlier result, or one with only its key. It fails if a row could be repeated or skipped by accident.
func (b *Batch) match() ([]Result, error) {
	path, rows, earlier := b.Results.path, b.Table.Rows, maps.Clone(b.Results.earlier)
	refuse := func(next, format string, args ...any) error {
		return fault.New(fault.Refused, "nothing was run: "+format, args...).WithNext("%s", next)
	}
	var private []string
	for _, result := range earlier {
		private = append(private, without(result.Private, private)...)
	}
	counted := func(columns []string) []string {
		return slices.Sorted(slices.Values(slices.DeleteFunc(without(columns, private), secret.IsPrivateName)))
	}
	if was, now := counted(b.Results.columns), counted(b.Table.InUse); !slices.Equal(was, now) {
		return nil, refuse("put the columns back, or give another --results and a table of only the rows that are still to do",
			"%s knows its rows by the columns [%s], and the flow now uses [%s]", path, strings.Join(was, ", "), strings.Join(now, ", "))
	}

	// Rows with the same values are told apart by their order.
	results, seen := make([]Result, len(rows)), map[string]int{}
	for i, row := range rows {
		key := row.digest(b.Results.columns)
		seen[key]++
		key += "-" + strconv.Itoa(seen[key])
		results[i] = earlier[key]
		results[i].Key = key
		delete(earlier, key)
	}
	gone := slices.SortedFunc(maps.Values(earlier), func(a, b Result) int { return a.Row - b.Row })
	gone = slices.DeleteFunc(gone, func(r Result) bool { return !r.binds() })
	var fresh []int
	for i, row := range rows {
		if results[i].Status == "" {
			at := slices.IndexFunc(gone, func(r Result) bool {
				return r.Public != "" && r.Public == row.digest(without(b.Results.columns, r.Private))
			})
			if at < 0 {
				fresh = append(fresh, row.Number)
			} else { // only a private value differs
				results[i] = gone[at]
				gone = slices.Delete(gone, at, at+1)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(results[i].Given)) {
			value, has := b.Values[name]
			if has && results[i].binds() && !slices.Contains(private, name) && results[i].Given[name] != digest(results[i].Key, value) {
				return nil, refuse("give the earlier value to resume, or another --results to run every row with the new one",
					"the value of %s is not the one with which row %d in %s was run", name, row.Number, path)
			}
		}
		results[i].Row = row.Number
	}
	var missing []int
	for _, result := range gone {
		if !slices.Contains(b.Retry, result.Status) {
			missing = append(missing, result.Row)
		}
	}
	if len(missing) > 0 && len(fresh) > 0 {
		return nil, refuse("if a spreadsheet has changed values, as 007 to 7, put them back; if you have corrected an unfinished row that took no effect, "+
			"add --retry unfinished; if the rows are really new, give them a table and --results of their own",
			"rows that %s has as passed or unfinished are no longer in the table, and new ones are, which may be the same%s%s", path, listRows("gone", missing), listRows("new", fresh))
	}
	return results, nil
}
