package engine

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"skeg/internal/actionlog"
	"skeg/internal/secret"
)

const (
	// maxTyped is how many private values are remembered, and maxTypedLength how long each may be.
	maxTyped       = 100
	maxTypedLength = 1000
	// leastTelling is the length from which a value is unlikely to stand anywhere by chance.
	leastTelling = 6
)

// typedValues are those that went into private fields. They are kept in memory alone.
type typedValues struct {
	mu     sync.Mutex
	values []typedValue
	masks  *typedMasks
}

// typedValue has the name under which a form sends it.
type typedValue struct{ param, text string }

// typedMasks never changes, and a nil one masks nothing.
type typedMasks struct {
	anywhere *secret.Masker
	inParams []*regexp.Regexp
}

func (t *typedValues) add(value typedValue) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if value.text == "" || len(value.text) > maxTypedLength || slices.Contains(t.values, value) {
		return
	}
	t.values = append(t.values, value)
	masks, added := typedMasks{}, t.values
	if len(t.values) > 2*maxTyped { // masks can only grow, so they are made anew once in a while
		t.values = slices.Clone(t.values[maxTyped:])
		added = t.values
	} else if t.masks != nil {
		masks, added = typedMasks{t.masks.anywhere, slices.Clone(t.masks.inParams)}, []typedValue{value}
	}
	for _, v := range added {
		if utf8.RuneCountInString(v.text) >= leastTelling {
			masks.anywhere = masks.anywhere.WithMask(actionlog.Mask, v.text)
		}
		if secret.HasPrivateForm(v.text) {
			masks.anywhere = withCardForms(masks.anywhere, v.text)
		}
		// Whatever stands in the parameter is masked, since the value may have been typed in pieces.
		if param, err := regexp.Compile(`([?&]` + regexp.QuoteMeta(url.QueryEscape(v.param)) + `=)[^&#\s"]+`); err == nil && v.param != "" &&
			!slices.ContainsFunc(masks.inParams, func(known *regexp.Regexp) bool { return known.String() == param.String() }) {
			masks.inParams = append(masks.inParams, param)
		}
	}
	t.masks = &masks
}

// withCardForms adds the ways in which pages write a card number or an IBAN.
func withCardForms(m *secret.Masker, text string) *secret.Masker {
	compact := strings.NewReplacer(" ", "", "-", "").Replace(text)
	return m.WithMask(actionlog.Mask, compact).WithMask(actionlog.Mask, inFours(compact))
}

func inFours(text string) string {
	var groups []string
	for group := range slices.Chunk([]byte(text), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, " ")
}

func (t *typedValues) current() *typedMasks {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.masks
}

func (m *typedMasks) text(text string) string {
	if m == nil {
		return text
	}
	if text = m.anywhere.Text(text); strings.Contains(text, "=") {
		for _, param := range m.inParams {
			text = param.ReplaceAllString(text, "${1}"+actionlog.Mask)
		}
	}
	return text
}
