package speech

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"skeg/internal/agent/remote"
	"skeg/internal/fault"
)

// ElevenLabs speaks with the given voice, or else with the first of the account's that it may use.
type ElevenLabs struct {
	Service remote.Service
	Model   string
	Voice   string

	// untried are the account's voices that have not been refused.
	untried []string
}

// Speak streams the text's audio.
func (e *ElevenLabs) Speak(ctx context.Context, text string, play func([]byte)) error {
	for {
		if err := e.chooseVoice(ctx); err != nil {
			return err
		}
		request := remote.JSON("/v1/text-to-speech/"+url.PathEscape(e.Voice)+"/stream?output_format=pcm_24000",
			map[string]string{"text": text, "model_id": e.Model})
		request.Accept = acceptSamples
		err := speak(ctx, &e.Service, request, play, copySamples)
		refusal, refused := errors.AsType[*remote.Failure](err)
		if !refused || !slices.Contains([]string{"voice_not_found", "voice_access_denied", "paid_plan_required"}, refusal.Code) {
			return err
		}
		e.Service.Tell("ElevenLabs refused the voice %s: %s; trying another of the account's", e.Voice, refusal.Message)
		e.Voice = ""
	}
}

func (e *ElevenLabs) chooseVoice(ctx context.Context) error {
	if e.Voice != "" {
		return nil
	}
	if e.untried == nil {
		var list struct {
			Voices []struct {
				ID       string `json:"voice_id"`
				Category string
			}
		}
		err := e.Service.Get(ctx, "/v2/voices?page_size=100", &list)
		if refusal, ok := errors.AsType[*remote.Failure](err); ok && refusal.Code == "missing_permissions" {
			return fault.New(fault.Credentials, "the key for ElevenLabs may not list voices, so skeg knows of %w", errNoVoice).
				WithNext("set SKEG_VOICE to a voice's id, or give the key the permission voices_read")
		} else if err != nil {
			return err
		}
		var ending []string // the default voices have an announced end, so they are the last resort
		for _, voice := range list.Voices {
			if voice.Category == "premade" {
				ending = append(ending, voice.ID)
			} else {
				e.untried = append(e.untried, voice.ID)
			}
		}
		e.untried = append(e.untried, ending...)
	}
	if len(e.untried) == 0 {
		return noVoice(&e.Service)
	}
	e.Voice, e.untried = e.untried[0], e.untried[1:]
	return nil
}

// Mistral speaks with the given voice, or else with the first that the account lists.
type Mistral struct {
	Service remote.Service
	Model   string
	Voice   string
}

// Speak streams the text's audio.
func (m *Mistral) Speak(ctx context.Context, text string, play func([]byte)) error {
	if m.Voice == "" {
		var list struct{ Data []struct{ ID string } }
		root := m.Service
		root.URL = strings.TrimSuffix(root.URL, "/v1")
		if err := root.Get(ctx, "/v2/audio/voices", &list); err != nil {
			return err
		}
		if len(list.Data) == 0 {
			return noVoice(&m.Service)
		}
		m.Voice = list.Data[0].ID
	}
	request := remote.JSON(speechPath, struct {
		speechRequest
		Voice  string `json:"voice_id"`
		Stream bool   `json:"stream"`
	}{speechRequest{m.Model, text, "pcm"}, m.Voice, true})
	return speak(ctx, &m.Service, request, play, copyFloatEvents)
}

// OpenAI speaks through an OpenAI-compatible server.
type OpenAI struct {
	Service remote.Service
	Path    string
	Model   string
	Voice   string
}

type speechRequest struct {
	Model  string `json:"model,omitempty"`
	Input  string `json:"input"`
	Format string `json:"response_format"`
}

// Speak streams the text's audio.
func (o *OpenAI) Speak(ctx context.Context, text string, play func([]byte)) error {
	err := orAlias(&o.Model, "tts-1", func() error {
		request := remote.JSON(o.Path, struct {
			speechRequest
			Voice string `json:"voice,omitempty"`
		}{speechRequest{o.Model, text, "pcm"}, o.Voice})
		request.Accept = acceptSamples
		return speak(ctx, &o.Service, request, play, copySamples)
	})
	if refusal, ok := errors.AsType[*remote.Failure](err); ok && o.Voice == "" &&
		(refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity) {
		return fault.From(err).WithNext("set SKEG_VOICE to one of the server's voices")
	}
	return err
}

func speak(ctx context.Context, service *remote.Service, request remote.Request, play func([]byte), decode func(io.Reader, func([]byte)) error) error {
	return service.Do(ctx, request, func(body io.Reader) error {
		return playOnce(play, func(play func([]byte)) error { return decode(body, play) })
	})
}

// playOnce lets an attempt be repeated only until the first sound, so that nothing is said twice.
func playOnce(play func([]byte), attempt func(play func([]byte)) error) error {
	begun := false
	err := attempt(func(pcm []byte) {
		if len(pcm) > 0 {
			begun = true
			play(pcm)
		}
	})
	switch {
	case err != nil && begun:
		return &remote.Failure{Message: "the audio broke off"}
	case err == nil && !begun:
		return errors.New("it sent no audio")
	}
	return err
}

// copyFloatEvents reads Mistral's events, whose samples are 32-bit floats.
func copyFloatEvents(body io.Reader, play func([]byte)) error {
	var floats []byte
	done := false
	err := remote.Events(body, func(data []byte) error {
		var event struct {
			Type  string `json:"type"`
			Audio []byte `json:"audio_data"`
		}
		if done {
			return nil
		}
		if err := json.Unmarshal(data, &event); err != nil {
			return err
		}
		done = event.Type == "speech.audio.done"
		var pcm []byte
		for floats = append(floats, event.Audio...); len(floats) >= 4; floats = floats[4:] {
			sample := math.Float32frombits(binary.LittleEndian.Uint32(floats))
			pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(min(max(sample, -1), 1)*math.MaxInt16)))
		}
		play(pcm)
		return nil
	})
	if err == nil && !done {
		return io.ErrUnexpectedEOF
	}
	return err
}
