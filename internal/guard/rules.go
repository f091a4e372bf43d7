// Package guard holds the limits that a user puts on callers: where the browser may go, what may be
// done there, and which local files may be touched. Rules from several sources only narrow each other.
package guard

import (
	"slices"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// The kinds of action. The names are agent-browser's.
const (
	Navigate = "navigate"
	Click    = "click"
	Fill     = "fill"
	Interact = "interact"
	Scroll   = "scroll"
	Wait     = "wait"
	Snapshot = "snapshot"
	Get      = "get"
	Eval     = "eval"
	Upload   = "upload"
	Download = "download"
	Network  = "network"
	State    = "state"
)

// Housekeeping is the kind of skeg's own affairs, such as listing tabs. No policy can name it.
const Housekeeping = "housekeeping"

// Kinds lists the kinds of action.
var Kinds = []string{Navigate, Click, Fill, Interact, Scroll, Wait, Snapshot, Get, Eval, Upload, Download, Network, State}

// Action is what a call is about to do.
type Action struct {
	// Wraps is the command whose work it does, if that is another.
	Command, Wraps string
	// Kinds is empty for skeg's own housekeeping.
	Kinds []string
	// Harmless actions are those that read-only mode allows.
	Harmless bool
}

// Policy sorts actions by their kinds, or by the names of their commands.
type Policy struct {
	// Default is allow or deny. Left out, it is deny if anything is allowed by name.
	Default string   `json:"default"`
	Allow   []string `json:"allow"`
	Deny    []string `json:"deny"`
	Confirm []string `json:"confirm"`
	Schema  string   `json:"$schema"`
	source  string
}

// Rules are the guards in force. The zero value allows everything.
type Rules struct {
	Domains Domains
	// Folders must all hold a file that a remote caller uses.
	Folders    []string
	ReadOnly   bool
	NoFileURLs bool
	policies   []Policy
	// policyFiles must not be written by those whom they bind.
	policyFiles []string
}

// And is what both allow.
func (r Rules) And(other Rules) Rules {
	return Rules{
		r.Domains.Within(other.Domains), slices.Concat(r.Folders, other.Folders), r.ReadOnly || other.ReadOnly,
		r.NoFileURLs || other.NoFileURLs, slices.Concat(r.policies, other.policies), slices.Concat(r.policyFiles, other.policyFiles),
	}
}

// Names says which guards are in force, other than folders.
func (r Rules) Names() (names []string) {
	if r.Domains != nil {
		names = append(names, "allowed domains ("+r.Domains.String()+")")
	}
	if r.ReadOnly {
		names = append(names, "read-only")
	}
	if r.NoFileURLs {
		names = append(names, "no-file-urls")
	}
	for _, p := range r.policies {
		if !slices.Contains(names, p.source) {
			names = append(names, p.source)
		}
	}
	return names
}

// lift is the next step of every refusal. It is worded for an agent, which must not try to get round a guard.
const lift = "ask the user, who alone can lift a guard; skeg status lists them"

func refuse(format string, args ...any) *fault.Error {
	return fault.New(fault.Refused, format, args...).WithNext(lift)
}

// Judge refuses an action, or says whether a person must confirm it.
func (r Rules) Judge(action Action) (confirm bool, err error) {
	if r.ReadOnly && !action.Harmless {
		return false, refuse("%s is refused by the guard read-only", action.Command)
	}
	for _, p := range r.policies {
		if denied := p.denied(action); denied != "" {
			return false, refuse("%s is refused by the guard %s, which does not allow %s", action.Command, p.source, denied)
		}
		confirm = confirm || action.among(p.Confirm) != ""
	}
	return confirm, nil
}

// StopsDownloads reports whether the browser itself must refuse downloads, which any click can start.
func (r Rules) StopsDownloads() bool {
	return slices.ContainsFunc(r.policies, func(p Policy) bool { return p.denied(Action{Kinds: []string{Download}}) != "" })
}

// among returns the entry that names the action: one of its kinds, its command, or the command's first words.
func (a Action) among(entries []string) string {
	for _, entry := range entries {
		if slices.Contains(a.Kinds, entry) || a.named(entry) {
			return entry
		}
	}
	return ""
}

func (a Action) named(entry string) bool {
	return entry != "" && (strings.HasPrefix(a.Command+" ", entry+" ") || strings.HasPrefix(a.Wraps+" ", entry+" ") || entry == a.Command+" "+a.Wraps)
}

// denied names what the policy holds against the action, or is "".
func (p Policy) denied(a Action) string {
	if entry := a.among(p.Deny); entry != "" || p.Default == "allow" || (p.Default == "" && len(p.Allow) == 0) {
		return entry
	}
	// The name of a route allows nothing, because it stands for several commands.
	permitted := slices.DeleteFunc(slices.Concat(p.Allow, p.Confirm), func(entry string) bool { return entry == a.Command && strings.HasPrefix(entry, "/") })
	for i, kind := range a.Kinds {
		// Naming a command allows its own kind, which is the first, and not what its arguments add.
		byName := i == 0 && slices.ContainsFunc(permitted, func(entry string) bool { return a.named(entry) && !slices.Contains(Kinds, entry) })
		if !byName && !slices.Contains(permitted, kind) {
			return kind
		}
	}
	return ""
}

// From turns flags and variables into rules. commands are the names that a policy may use besides Kinds.
func From(given config.Guards, commands func() []string) (Rules, error) {
	rules := Rules{Folders: given.Folders, ReadOnly: given.ReadOnly, NoFileURLs: given.NoFileURLs, policyFiles: given.Policies}
	for _, list := range given.Domains {
		domains, err := ParseDomains(list)
		if err != nil {
			return rules, err
		}
		rules.Domains = rules.Domains.Within(domains)
	}
	for _, off := range []struct {
		isSet        bool
		kind, source string
	}{{given.NoEval, Eval, "no-eval"}, {given.NoUploads, Upload, "no-uploads"}, {given.NoDownloads, Download, "no-downloads"}} {
		if off.isSet {
			rules.policies = append(rules.policies, Policy{Deny: []string{off.kind}, source: off.source})
		}
	}
	if len(given.Confirm) > 0 {
		policy := Policy{Confirm: given.Confirm, source: "confirm-actions (" + strings.Join(given.Confirm, ", ") + ")"}
		if err := policy.check(commands()); err != nil {
			return rules, fault.New(fault.BadArgument, "confirm-actions: %w", err)
		}
		rules.policies = append(rules.policies, policy)
	}
	for _, path := range given.Policies {
		policy := Policy{source: "action-policy " + path}
		if err := readJSON(path, &policy, func() error { return policy.check(commands()) }); err != nil {
			return rules, err
		}
		rules.policies = append(rules.policies, policy)
	}
	return rules, nil
}
