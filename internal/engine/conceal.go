package engine

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/page"
	"skeg/internal/secret"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

const (
	// maxLoggedArgument and maxLoggedText bound a record, in bytes and in characters.
	maxLoggedArgument = 8 << 10
	maxLoggedText     = 2000
	maxLoggedWords    = 60
)

var (
	// privateInURL finds a password before the host, and parameters that carry one.
	privateInURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(://[^/\s:@]*:)[^/\s]*(@)|([?&#][\w-]*(?:password|passwd|token|secret|api_?key)=)[^&#\s]+`)
	})
)

// typedPrivately reports whether a command has typed into a password field or the like. In doubt, it has.
func typedPrivately(ctx context.Context, cmd *command.Bound, call *command.Call, facts command.Facts) bool {
	switch {
	case facts.Element == nil || !slices.ContainsFunc(cmd.Params(), cmd.Types):
		return false
	case isPrivate(facts.Element):
		return true
	case facts.Readable:
		return false
	}
	ref, err := selector.Parse(facts.Element.Ref)
	if err != nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ctx, cancel = call.Tab.WhileResponsive(ctx)
	defer cancel()
	field, err := call.Tab.Describe(ctx, &page.Target{Selector: ref})
	return err != nil || field.Secret
}

func isPrivate(el *page.Element) bool { return el.Private || secret.IsPrivateName(el.Name) }

// privateValues are the texts that the command has typed, if their field or their form says that they are private.
func (r *recording) privateValues() (values []typedValue) {
	if r.cmd == nil {
		return nil
	}
	for _, param := range r.cmd.Params() {
		var text string
		if !r.cmd.Types(param) || json.Unmarshal(r.cmd.Fields[param.Name], &text) != nil {
			continue
		}
		if r.privateField != nil && param.Is == command.IsKey {
			values = append(values, typedValue{r.privateField.Param, "-"}) // a key's name is no value to look for
		} else if r.privateField != nil {
			values = append(values, typedValue{r.privateField.Param, strings.TrimRight(text, "\n")})
		} else if secret.HasPrivateForm(text) {
			values = append(values, typedValue{text: text})
		}
	}
	return values
}

// conceal gives the record its arguments, and takes what is private or too long out of every part of it.
// It keeps no field that the command lacks, since what that holds is unknown.
func (r *recording) conceal(typed *typedMasks) {
	var params []command.Param
	if r.cmd != nil {
		params = r.cmd.Params()
	}
	kept := map[string]json.RawMessage{}
	var hidden []string
	for _, param := range params {
		given, shown := r.cmd.Fields[param.Name], actionlog.Mask
		var text string
		_ = json.Unmarshal(given, &text) // other types have no text to look for elsewhere
		switch isURL := param.Name == "url" || param.Is == command.IsAddress; {
		case given == nil:
			continue
		case param.Is == command.IsPairs:
			kept[param.Name], r.Masked = withoutValues(given), append(r.Masked, param.Name)
			continue
		case param.Is == command.IsPrivate || (r.cmd.Types(param) && (r.private || secret.HasPrivateForm(text))):
			if quoted := snapshot.Quote(text); len(text) > 2 {
				hidden = append(hidden, text, actionlog.Mask, quoted[1:len(quoted)-1], actionlog.Mask)
			}
		case !isURL && len(given) <= maxLoggedArgument && typed.text(text) != text:
			shown = typed.text(text)
		case text == "" && typed.text(string(given)) != string(given): // a list or an object
		case len(given) <= maxLoggedArgument && (!isURL || concealURLs(typed.text(text)) == text):
			kept[param.Name] = given
			continue
		case isURL:
			shown = snapshot.Shorten(concealURLs(typed.text(text)), 200)
		}
		kept[param.Name], _ = json.Marshal(shown) // a string always encodes
		r.Masked = append(r.Masked, param.Name)
	}
	if slices.Sort(r.Masked); len(kept) > 0 {
		r.Args, _ = json.Marshal(kept) // its values have just been decoded
	}
	r.concealIn(hidden, typed)
}

// withoutValues keeps the targets of a list of pairs. If the list is uneven, any word may be a part of a value.
func withoutValues(pairs json.RawMessage) json.RawMessage {
	var words []string
	_ = json.Unmarshal(pairs, &words) // anything else is left out
	for i, word := range words[:min(len(words), maxLoggedWords)] {
		if _, err := selector.Parse(word); err != nil || i%2 == 1 || len(words)%2 == 1 {
			word = actionlog.Mask
		}
		words[i] = snapshot.Shorten(word, 100)
	}
	shown, _ := json.Marshal(words[:min(len(words), maxLoggedWords)]) // strings always encode
	return shown
}

// concealIn takes pairs of a private text and its mask.
func (r *recording) concealIn(hidden []string, typed *typedMasks) {
	var values []string
	var quoted effect.Effect
	if r.Error != nil {
		quoted, _ = r.Error.Quotes.(effect.Effect)
		r.Error.Quotes = nil
	}
	for _, events := range append(r.Effect.WithEarlier(), quoted.WithEarlier()...) {
		for _, item := range events.Items {
			if item.Text != "" && (item.Private || (item.Control && secret.HasPrivateForm(item.Text)) || (item.Role == "textbox" && secret.IsPrivateName(item.Name))) {
				values, hidden = append(values, item.Text), append(hidden, snapshot.Quote(item.Text), actionlog.Mask)
			}
		}
	}
	replacer := strings.NewReplacer(hidden...)
	clean := func(text string) string {
		if slices.Contains(values, text) {
			return actionlog.Mask
		}
		return snapshot.Shorten(concealURLs(typed.text(replacer.Replace(text))), maxLoggedText)
	}
	r.URL, r.To, r.Effect.Effect = clean(r.URL), clean(r.To), r.Effect.Map(clean)
	for i, note := range r.Recoveries {
		r.Recoveries[i] = clean(note)
	}
	for _, el := range []*actionlog.Element{r.Element, r.Onto} {
		// A password that is the word "password" must not take its field's name away.
		if el != nil && !secret.IsPrivateName(el.Name) {
			el.Name, el.Row = typed.text(el.Name), typed.text(el.Row)
		}
	}
	if r.Error != nil {
		r.Error.Message = clean(r.Error.Message)
	}
}

func concealURLs(text string) string {
	if !strings.ContainsAny(text, "@?#") {
		return text
	}
	return privateInURL().ReplaceAllString(text, "${1}${3}"+actionlog.Mask+"${2}")
}
