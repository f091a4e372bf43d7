package guard

import (
	"encoding/json"
	"errors"
)

// storedRules are Rules as a daemon keeps them for its successor. Policies are kept whole, since their files may change.
type storedRules struct {
	Version              int
	Domains              Domains
	ReadOnly, NoFileURLs bool
	Policies             []Policy
	Sources, PolicyFiles []string
}

// Store writes all but the folders, of which each server has its own.
func (r Rules) Store() []byte {
	stored := storedRules{1, r.Domains, r.ReadOnly, r.NoFileURLs, r.policies, nil, r.policyFiles}
	for _, p := range r.policies {
		stored.Sources = append(stored.Sources, p.source)
	}
	data, _ := json.Marshal(stored) // it holds only strings and bools
	return data
}

// ReadStored reads what Store wrote.
func ReadStored(path string) (Rules, error) {
	var stored storedRules
	if err := readJSON(path, &stored, func() error {
		if stored.Version != 1 || len(stored.Sources) != len(stored.Policies) {
			return errors.New("this skeg did not write it")
		}
		return nil
	}); err != nil {
		return Rules{}, err
	}
	for i := range stored.Policies {
		stored.Policies[i].source = stored.Sources[i]
	}
	return Rules{stored.Domains, nil, stored.ReadOnly, stored.NoFileURLs, stored.Policies, stored.PolicyFiles}, nil
}
