package agent

import (
	"cmp"
	"net/url"
	"strings"

	"skeg/internal/agent/model"
	"skeg/internal/agent/remote"
	"skeg/internal/config"
	"skeg/internal/fault"
)

// Setup is what is needed to reach the services: the settings, and where keys are found.
type Setup struct {
	config.Agent
	Getenv func(name string) string
	// Retrying is told when a request to any service is repeated.
	Retrying func(reason string)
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
	service := remote.Service{Name: name, URL: address, KeySetting: keySettings[0], Retrying: s.Retrying}
	for _, setting := range keySettings {
		if key := strings.TrimSpace(s.Getenv(setting)); key != "" {
			service.Key, service.KeySetting = key, setting
			break
		}
	}
	return service
}

// Mistral is the service for its chat and audio alike.
func (s Setup) Mistral() remote.Service {
	return s.Service("Mistral", s.MistralURL, "MISTRAL_API_KEY", "SKEG_MISTRAL_API_KEY")
}

// Compatible is an OpenAI-compatible server. A vendor's own key is sent to that vendor alone.
func (s Setup) Compatible(address, keySetting string) remote.Service {
	parsed, _ := url.Parse(address) // the settings table has checked it
	keySettings := []string{keySetting}
	vendors := map[string]string{"api.openai.com": "OPENAI_API_KEY", "openrouter.ai": "OPENROUTER_API_KEY", "api.mistral.ai": "MISTRAL_API_KEY"}
	if own, ok := vendors[parsed.Host]; ok && parsed.Scheme == "https" {
		keySettings = append(keySettings, own)
	}
	if parsed.Path == "" {
		address += "/v1"
	}
	return s.Service("the server at "+parsed.Host, address, keySettings...)
}

// NewModel returns the chat model, or why there is none.
func (s Setup) NewModel() (*model.Client, error) {
	if s.ModelURL != "" {
		if s.Model == "" {
			return nil, fault.New(fault.MissingArguments, "SKEG_MODEL_URL is set, but no model is named").
				WithNext("set SKEG_MODEL to one of that server's models")
		}
		address := strings.TrimSuffix(s.ModelURL, "/chat/completions")
		return &model.Client{Service: s.Compatible(address, "SKEG_MODEL_API_KEY"), Model: s.Model, AskForUsage: true}, nil
	}
	service := s.Mistral()
	if service.Key == "" {
		return nil, fault.New(fault.Credentials, "skeg has no model to think with: MISTRAL_API_KEY is not set").
			WithNext("put MISTRAL_API_KEY in .env, or export SKEG_MODEL_URL and SKEG_MODEL for an OpenAI-compatible server")
	}
	return &model.Client{Service: service, Model: cmp.Or(s.Model, "mistral-large-latest")}, nil
}
