package agent

import (
	"net/url"
	"strings"

	"skeg/internal/agent/remote"
	"skeg/internal/config"
)

// Setup is what is needed to reach the services: the settings, and where keys are found.
type Setup struct {
	config.Agent
	Getenv func(name string) string
	// Retrying is told when a request to any service is repeated.
	Retrying func(reason string)
	// Waiting is told how a slow model's reply is coming on.
	Waiting func(progress string)
}

// LoadSetup reads the environment, and the file .env in dir.
func LoadSetup(dir string) (Setup, error) {
	getenv, err := config.DotEnv(dir)
	if err != nil {
		return Setup{}, err
	}
	settings, err := config.Load(nil, getenv)
	return Setup{Agent: settings.Agent, Getenv: getenv}, err
}

// Service is the service at an address, with the key from the first of the variables that is set.
func (s Setup) Service(name, address string, keySettings ...string) remote.Service {
	service := remote.Service{Name: name, URL: address, KeySetting: keySettings[0], Retrying: s.Retrying, Waiting: s.Waiting}
	for _, setting := range keySettings {
		if key := strings.TrimSpace(s.Getenv(setting)); key != "" {
			service.Key, service.KeySetting = key, setting
			break
		}
	}
	return service
}

// Compatible is a server that the user has named. A vendor's own key is sent to that vendor alone.
func (s Setup) Compatible(address, keySetting string) remote.Service {
	parsed, _ := url.Parse(address) // the settings table has checked it
	keySettings := []string{keySetting}
	if v, ok := s.vendorAt(address); ok {
		keySettings = append(keySettings, v.keys...)
	}
	if parsed.Path == "" {
		address += "/v1"
	}
	return s.Service("the server at "+parsed.Host, address, keySettings...)
}
