package standin

import (
	"encoding/binary"
	"math"
	"net/http"
	"slices"
)

// The accounts' voices. LibraryVoice is listed first, and the plan may not use it.
const (
	LibraryVoice = "library-voice"
	OwnVoice     = "own-voice"
)

func (x *exchange) elevenLabsVoices() {
	x.reply(object{"voices": []object{{"voice_id": LibraryVoice, "category": "professional"}, {"voice_id": OwnVoice, "category": "generated"}}})
}

func (x *exchange) mistralVoices() { x.reply(object{"items": []object{{"id": OwnVoice}}, "total": 1}) }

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
	case request.Model == "" || request.Input == "" || len(request.Input) > 4096 || request.Format != "pcm":
		x.reject("model, input or response_format is wrong: %+v", request)
	default:
		x.pour(request.Input)
	}
}

// pour sends the audio in pieces that end inside a sample.
func (x *exchange) pour(text string) {
	x.record(Speak, text)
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
