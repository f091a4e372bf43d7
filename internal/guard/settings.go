package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const (
	settingsVersion = 1
	maxFile         = 1 << 20
)

// settingsFile is the user's settings.json.
type settingsFile struct {
	Version int `json:"version"`
	Guards  struct {
		AllowedDomains []string `json:"allowedDomains"`
		ActionPolicy   *Policy  `json:"actionPolicy"`
		ConfirmActions []string `json:"confirmActions"`
		Files          string   `json:"files"`
		config.Switches
	} `json:"guards"`
}

// ReadSettings reads the guards in a settings file.
func ReadSettings(path string, commands func() []string) (rules Rules, err error) {
	var file settingsFile
	err = readJSON(path, &file, func() error {
		if file.Version > settingsVersion {
			return fmt.Errorf("it has version %d, and this skeg knows only version %d", file.Version, settingsVersion)
		}
		saved := file.Guards
		given := config.Guards{Confirm: saved.ConfirmActions, Switches: saved.Switches}
		if saved.AllowedDomains != nil {
			given.Domains = [][]string{saved.AllowedDomains}
		}
		if saved.Files != "" {
			if !filepath.IsAbs(saved.Files) && !strings.HasPrefix(saved.Files, "~/") {
				return errors.New(`"files" must be an absolute path, or start with ~/`)
			}
			given.Folders = []string{config.Absolute(saved.Files)}
		}
		if rules, err = From(given, commands); err != nil || saved.ActionPolicy == nil {
			return err
		}
		saved.ActionPolicy.source = "action-policy in " + path
		err := saved.ActionPolicy.check(commands())
		rules.policies = append(rules.policies, *saved.ActionPolicy)
		return err
	})
	return rules, err
}

// readJSON refuses unknown fields, because a guard with a typing error must not pass for no guard.
func readJSON(path string, into any, check func() error) error {
	data, err := config.ReadText(path, maxFile)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	// A decoder alone would stop after the first value, and say less of a syntax error.
	if err = cmp.Or(json.Unmarshal(data, new(json.RawMessage)), decoder.Decode(into)); err != nil {
		err = config.ExplainJSON(data, err)
	} else if key := repeatedKey(json.NewDecoder(bytes.NewReader(data))); key != "" {
		err = fmt.Errorf("it has the key %s twice, and only one would count", key)
	} else {
		err = check()
	}
	if err != nil {
		return fault.New(fault.FileError, "the guards in %s cannot be used, so nothing was done: %w", path, err).WithNext("correct the file")
	}
	return nil
}

// repeatedKey ignores case, as the decoder does.
func repeatedKey(decoder *json.Decoder) string {
	opening, _ := decoder.Token() // the text has been decoded once
	if _, nested := opening.(json.Delim); !nested {
		return ""
	}
	var seen []string
	for decoder.More() {
		if opening == json.Delim('{') {
			token, _ := decoder.Token()
			key := fmt.Sprint(token)
			if slices.ContainsFunc(seen, func(other string) bool { return strings.EqualFold(other, key) }) {
				return fmt.Sprintf("%q", key)
			}
			seen = append(seen, key)
		}
		if key := repeatedKey(decoder); key != "" {
			return key
		}
	}
	_, _ = decoder.Token()
	return ""
}

// check brings the names into one spelling, and refuses those that would guard nothing.
func (p *Policy) check(commands []string) error {
	if p.Default = strings.ToLower(strings.TrimSpace(p.Default)); !slices.Contains([]string{"", "allow", "deny"}, p.Default) {
		return fmt.Errorf(`"default" must be allow or deny, not %q`, p.Default)
	}
	p.Allow, p.Deny, p.Confirm = spell(p.Allow), spell(p.Deny), spell(p.Confirm)
	for _, entry := range slices.Concat(p.Deny, p.Confirm) {
		if !slices.Contains(Kinds, entry) && len(retired(entry)) == 0 && !slices.ContainsFunc(commands, func(name string) bool { return Action{Command: name}.named(entry) }) {
			return fmt.Errorf("%q is neither a command nor one of %s", entry, strings.Join(Kinds, ", "))
		}
	}
	for _, list := range []*[]string{&p.Allow, &p.Deny, &p.Confirm} {
		for _, entry := range *list {
			*list = append(*list, retired(entry)...)
		}
	}
	return nil
}
