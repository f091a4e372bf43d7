package standin

import (
	"encoding/binary"
	"math"
	"net/http"
	"slices"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// The accounts' voices. LibraryVoice is listed before OwnVoice, and the plan may not use it.
const (
	LibraryVoice = "library-voice"
	OwnVoice     = "own-voice"
	endingVoice  = "default-voice"
)

func (x *exchange) elevenLabsVoices() {
	voices := []object{{"voice_id": endingVoice, "category": "premade"}, {"voice_id": LibraryVoice, "category": "professional"}, {"voice_id": OwnVoice, "category": "generated"}}
	switch x.plan {
	case Restricted:
		x.refuse(http.StatusUnauthorized, "missing_permissions", "The API key you used is missing the permission voices_read to execute this operation.")
	case Free:
		x.reply(object{"voices": voices[1:2]})
	default:
		x.reply(object{"voices": voices})
	}
}

func (x *exchange) mistralVoices() { x.reply(object{"data": []object{{"id": OwnVoice}}}) }

func (x *exchange) elevenLabsSpeech() {
	var request struct {
		Text  string
		Model string `json:"model_id"`
	}
	if _, ok := x.decode(&request, "text model_id language_code voice_settings"); !ok {
		return
	}
	switch voice := x.r.PathValue("voice"); {
	case voice == LibraryVoice:
		x.refuse(http.StatusPaymentRequired, "paid_plan_required", "Free users cannot use library voices via the API.")
	case voice == endingVoice:
		x.reject("the default voices end on 2026-12-31")
	case voice != OwnVoice:
		x.refuse(http.StatusNotFound, "voice_not_found", "A voice with that id was not found.")
	case request.Text == "" || request.Model != "eleven_flash_v2_5" || x.r.URL.Query().Get("output_format") != "pcm_24000":
		x.reject("text, model_id or output_format is wrong: %+v", request)
	default:
		x.pour(request.Text)
	}
}

func (x *exchange) openAISpeech() {
	var request struct {
		Model, Input, Voice string
		Format              string `json:"response_format"`
	}
	if _, ok := x.decode(&request, "model input voice response_format speed"); !ok {
		return
	}
	switch {
	case request.Voice != OwnVoice:
		x.refuse(http.StatusBadRequest, "invalid_value", "voice is required")
	case request.Model == "":
		x.refuse(http.StatusUnprocessableEntity, "missing", "model: Field required")
	case request.Input == "" || len(request.Input) > 4096 || request.Format != "pcm":
		x.reject("input or response_format is wrong: %+v", request)
	default:
		x.pour(request.Input)
	}
}

// pour sends the audio in pieces that end inside a sample.
func (x *exchange) pour(text string) {
	x.record(Speak, text)
	x.w.Header().Set("Content-Type", "audio/pcm")
	for piece := range slices.Chunk(x.synthesize(text), 4801) {
		if _, err := x.w.Write(piece); err != nil {
			return
		}
		x.w.(http.Flusher).Flush()
	}
}

func (x *exchange) mistralSpeech() {
	var request struct {
		Model, Input string
		Stream       bool
		Voice        string `json:"voice_id"`
		Format       string `json:"response_format"`
	}
	if _, ok := x.decode(&request, "model input voice_id response_format stream"); !ok {
		return
	}
	if request.Model == "" || request.Input == "" || request.Voice != OwnVoice || request.Format != "pcm" || !request.Stream {
		x.reject("a field is wrong: %+v", request)
		return
	}
	x.record(Speak, request.Input)
	var floats []byte
	for sample := range slices.Chunk(x.synthesize(request.Input), 2) {
		value := float32(int16(binary.LittleEndian.Uint16(sample))) / math.MaxInt16
		floats = binary.LittleEndian.AppendUint32(floats, math.Float32bits(value))
	}
	for piece := range slices.Chunk(floats, 9601) {
		x.event(object{"type": "speech.audio.delta", "audio_data": piece})
	}
	x.event(object{"type": "speech.audio.done", "usage": object{}})
}

// realtime answers each response.create of OpenAI's Realtime API by reading its input aloud.
func (x *exchange) realtime() {
	if model := x.r.URL.Query().Get("model"); model != "gpt-realtime-2.1-mini" {
		x.refuse(http.StatusNotFound, "model_not_found", "The model "+model+" does not exist.")
		return
	}
	conn, err := websocket.Accept(x.w, x.r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow()                                                       //nolint:errcheck // it is over either way
	send := func(event object) { _ = wsjson.Write(x.r.Context(), conn, event) } // the next read sees a broken line
	send(object{"type": "session.created", "session": object{}})
	for {
		var event struct {
			Type     string
			Response struct {
				Conversation string
				Modalities   []string `json:"output_modalities"`
				Input        []struct {
					Type, Role string
					Content    []struct{ Type, Text string }
				}
				Audio struct {
					Output struct {
						Voice  string
						Format struct {
							Type string
							Rate int
						}
					}
				}
			}
		}
		if wsjson.Read(x.r.Context(), conn, &event) != nil {
			return
		}
		r, output := event.Response, event.Response.Audio.Output
		if event.Type != "response.create" || !slices.Equal(r.Modalities, []string{"audio"}) || output.Format.Type != "audio/pcm" || output.Format.Rate != 24_000 ||
			len(r.Input) != 1 || r.Input[0].Type != "message" || len(r.Input[0].Content) != 1 || r.Input[0].Content[0].Type != "input_text" {
			x.t.Errorf("OpenAI would refuse the event %+v", event)
			return
		}
		if !slices.Contains([]string{"alloy", "marin", "cedar"}, output.Voice) {
			send(object{"type": "error", "error": object{"type": "invalid_request_error", "code": "invalid_value", "message": "Invalid value for the voice."}})
			continue
		}
		x.record(Speak, r.Input[0].Content[0].Text)
		for piece := range slices.Chunk(x.synthesize(r.Input[0].Content[0].Text), 4800) {
			send(object{"type": "response.output_audio.delta", "delta": piece})
			send(object{"type": "response.output_audio_transcript.delta", "delta": "not base64!"})
		}
		send(object{"type": "response.done", "response": object{"status": "completed"}})
	}
}
