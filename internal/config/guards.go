package config

import (
	"errors"
	"slices"
	"strings"
)

// Guards are the limits that flags and variables put on a call. Each entry can only narrow the others.
type Guards struct {
	// Domains holds lists of hosts, all of which must allow a host.
	Domains [][]string `json:"domains,omitempty"`
	// Policies are the paths of action policies.
	Policies []string `json:"policies,omitempty"`
	Confirm  []string `json:"confirm,omitempty"`
	// Folders must all hold a file that is used over HTTP or MCP.
	Folders []string `json:"folders,omitempty"`
	Switches
}

// Switches are the guards that are on or off.
type Switches struct {
	ReadOnly    bool `json:"readOnly,omitempty"`
	NoEval      bool `json:"noEval,omitempty"`
	NoFileURLs  bool `json:"noFileUrls,omitempty"`
	NoUploads   bool `json:"noUploads,omitempty"`
	NoDownloads bool `json:"noDownloads,omitempty"`
}

// And is the guards of both.
func (g Guards) And(other Guards) Guards {
	a, b := g.Switches, other.Switches
	return Guards{
		slices.Concat(g.Domains, other.Domains), slices.Concat(g.Policies, other.Policies), slices.Concat(g.Confirm, other.Confirm), slices.Concat(g.Folders, other.Folders),
		Switches{a.ReadOnly || b.ReadOnly, a.NoEval || b.NoEval, a.NoFileURLs || b.NoFileURLs, a.NoUploads || b.NoUploads, a.NoDownloads || b.NoDownloads},
	}
}

func guardSettings() []Setting {
	once := func(flag, help string, field func(*Switches) *bool) Setting {
		return Setting{Flag: flag, Env: strings.ToUpper(strings.ReplaceAll(flag, "-", "_")), Guard: true, Help: help,
			Set: func(s *Settings, value string) error {
				on, err := Boolean(value)
				*field(&s.Guards.Switches) = on || *field(&s.Guards.Switches)
				return err
			}}
	}
	return []Setting{
		{Flag: "allowed-domains", Env: "ALLOWED_DOMAINS", Value: "HOSTS", Guard: true, Help: "Keep the whole browser to these hosts, such as example.com,*.example.org, until skeg kill.",
			Set: add(names, func(s *Settings) *[][]string { return &s.Guards.Domains })},
		{Flag: "action-policy", Env: "ACTION_POLICY", Value: "FILE", Guard: true, Help: "Allow, deny or hold actions as this JSON file says.",
			Set: add(path, func(s *Settings) *[]string { return &s.Guards.Policies })},
		{Flag: "confirm-actions", Env: "CONFIRM_ACTIONS", Value: "ACTIONS", Guard: true, Help: "Hold these actions, such as eval,upload, until a person runs skeg confirm.",
			Set: func(s *Settings, value string) error {
				actions, err := names(value)
				s.Guards.Confirm = append(s.Guards.Confirm, actions...)
				return err
			}},
		once("read-only", "Allow opening, scrolling and reading pages, and no input.", func(s *Switches) *bool { return &s.ReadOnly }),
		once("no-eval", "Refuse everything that runs a caller's script.", func(s *Switches) *bool { return &s.NoEval }),
		once("no-file-urls", "Refuse file: addresses.", func(s *Switches) *bool { return &s.NoFileURLs }),
		once("no-uploads", "Refuse uploads.", func(s *Switches) *bool { return &s.NoUploads }),
		once("no-downloads", "Stop every download of the browser, until skeg kill.", func(s *Switches) *bool { return &s.NoDownloads }),
		{Flag: "files", Env: "FILES", Value: "DIR", Guard: true, Otherwise: "none", Help: "The one folder whose files HTTP and MCP callers may read and write.",
			Set: add(path, func(s *Settings) *[]string { return &s.Guards.Folders })},
	}
}

func names(value string) ([]string, error) {
	list := strings.Fields(strings.ReplaceAll(value, ",", " "))
	if len(list) == 0 {
		return nil, errors.New("one or more names, separated by commas")
	}
	return list, nil
}
