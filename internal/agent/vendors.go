package agent

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"skeg/internal/agent/model"
	"skeg/internal/agent/remote"
	"skeg/internal/fault"
)

// A model may think for a while before it sends anything, and one on a CPU may read a prompt for minutes.
const vendorStall, ownStall = 2 * time.Minute, 10 * time.Minute

// vendor sells models. Its address is a setting, and host is where that points by default.
type vendor struct {
	name, address, host string
	keys                []string
	protocol            model.Protocol
	// models are the default and its fallbacks, and families are how its models' names begin.
	models, families []string
	options          map[string]any
}

// vendors are in order of preference.
func (s Setup) vendors() []vendor {
	return []vendor{
		{"Mistral", s.MistralURL, "api.mistral.ai", []string{"MISTRAL_API_KEY", "SKEG_MISTRAL_API_KEY"}, model.Chat,
			[]string{"mistral-large-latest", "mistral-medium-latest", "mistral-small-latest"}, nil, map[string]any{"prompt_cache_key": "skeg"}},
		{"OpenAI", s.OpenAIURL, "api.openai.com", []string{"OPENAI_API_KEY"}, model.Responses,
			[]string{"gpt-6.1-terra", "gpt-6-luna", "gpt-5.4-mini"}, []string{"gpt-", "o3", "o4"}, nil},
		{"Anthropic", s.AnthropicURL, "api.anthropic.com", []string{"ANTHROPIC_API_KEY"}, model.Messages,
			[]string{"claude-sonnet-5-6", "claude-haiku-5-5"}, []string{"claude-"}, nil},
		{"Gemini", s.GeminiURL, "generativelanguage.googleapis.com", []string{"GEMINI_API_KEY"}, model.Chat,
			[]string{"gemini-flash-latest", "gemini-flash-lite-latest"}, []string{"gemini-", "gemma-"}, askForUsage()},
		{"OpenRouter", s.OpenRouterURL, "openrouter.ai", []string{"OPENROUTER_API_KEY"}, model.Chat,
			[]string{"~google/gemini-flash-latest", "openrouter/auto"}, nil, nil},
	}
}

func askForUsage() map[string]any {
	return map[string]any{"stream_options": map[string]bool{"include_usage": true}}
}

func (v vendor) sells(name string) bool {
	if strings.Contains(name, "/") {
		return v.name == "OpenRouter"
	}
	return slices.ContainsFunc(v.families, func(family string) bool { return strings.HasPrefix(name, family) })
}

func (s Setup) vendorAt(address string) (vendor, bool) {
	parsed, _ := url.Parse(address) // the settings table has checked it
	for _, v := range s.vendors() {
		if parsed.Scheme == "https" && parsed.Host == v.host {
			return v, true
		}
	}
	return vendor{}, false
}

// Vendor is the service of Mistral or OpenAI, for their speech.
func (s Setup) Vendor(name string) remote.Service {
	v := s.vendors()[slices.IndexFunc(s.vendors(), func(v vendor) bool { return v.name == name })]
	return s.Service(v.name, v.address, v.keys...)
}

// NewModel returns the chat model, or why there is none.
func (s Setup) NewModel() (*model.Client, error) {
	models, err := s.Models()
	if err != nil {
		return nil, err
	}
	return models[0], nil
}

// Models returns a model of each service that is set up. The first is the one that the agent uses.
func (s Setup) Models() ([]*model.Client, error) {
	var models []*model.Client
	named := 0
	for _, v := range s.vendors() {
		if service := s.Service(v.name, v.address, v.keys...); service.Key != "" {
			if v.sells(s.Model) {
				named = len(models)
			}
			models = append(models, newClient(service, v.protocol, v.models, v.options))
		}
	}
	switch {
	case s.ModelURL != "" && s.Model == "":
		return nil, fault.New(fault.MissingArguments, "SKEG_MODEL_URL is set, but no model is named").
			WithNext("set SKEG_MODEL to one of that server's models")
	case s.ModelURL != "":
		return slices.Insert(models, 0, s.ownModel()), nil
	case len(models) == 0:
		return nil, fault.New(fault.Credentials, "skeg has no model to think with: MISTRAL_API_KEY is not set, nor is another vendor's key").
			WithNext("put MISTRAL_API_KEY, OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY in .env, " +
				"or export SKEG_MODEL_URL and SKEG_MODEL for an OpenAI-compatible server")
	case s.Model != "":
		models[0], models[named] = models[named], models[0]
		models[0].Model, models[0].Fallbacks = s.Model, nil
	}
	return models, nil
}

func newClient(service remote.Service, protocol model.Protocol, models []string, options map[string]any) *model.Client {
	service.ModelSetting, service.Stall = "SKEG_MODEL", vendorStall
	if protocol == model.Messages {
		service.KeyHeader, options = "x-api-key", model.MessagesOptions()
	}
	return &model.Client{Service: service, Protocol: protocol, Model: models[0], Fallbacks: models[1:], Options: maps.Clone(options)}
}

// ownModel is the one at SKEG_MODEL_URL.
func (s Setup) ownModel() *model.Client {
	address, protocol := model.SplitProtocol(s.ModelURL)
	service, names := s.Compatible(address, "SKEG_MODEL_API_KEY"), []string{s.Model}
	if v, ok := s.vendorAt(address); ok && protocol == model.Chat {
		return newClient(service, v.protocol, names, v.options)
	}
	var options map[string]any
	if protocol == model.Chat {
		if options = askForUsage(); strings.HasPrefix(address, "http://") {
			options["return_progress"] = true // llama.cpp's
		}
	}
	client := newClient(service, protocol, names, options)
	client.Service.Stall, client.Unparsed = ownStall, true
	return client
}
