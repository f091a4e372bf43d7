package standin

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const second = 32_000 // bytes at 16 kHz

// Heard returns how much audio the recognisers have been sent.
func (v *Vendors) Heard() time.Duration {
	v.mu.Lock()
	defer v.mu.Unlock()
	return time.Duration(v.heard) * time.Second / second
}

func (v *Vendors) hear(pcm []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.heard += len(pcm)
}

// HangUp drops every open Scribe connection.
func (v *Vendors) HangUp() {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, drop := range v.lines {
		drop()
	}
	v.lines = nil
}

func (x *exchange) transcribe() {
	file, header, err := x.r.FormFile("file")
	if err != nil || !strings.HasSuffix(header.Filename, ".wav") {
		x.reject("a .wav file is needed: %v", err)
		return
	}
	switch model := x.r.FormValue("model"); {
	case model == "":
		x.refuse(http.StatusUnprocessableEntity, "missing", "model: Field required")
		return
	case model == "gpt-transcribe" && x.r.FormValue("language") != "", model != "gpt-transcribe" && x.r.FormValue("languages[]") != "":
		x.reject("gpt-transcribe takes languages, and the other models language")
		return
	}
	x.record(Upload, x.r.FormValue("model")+" "+x.r.FormValue("language")+x.r.FormValue("languages[]"))
	wav, err := io.ReadAll(file)
	var head struct {
		RIFF             [4]byte
		Size             uint32
		Format           [8]byte
		FormatSize       uint32
		Coding, Channels uint16
		Rate, ByteRate   uint32
		Align, Bits      uint16
		Data             [4]byte
		DataSize         uint32
	}
	if err != nil || binary.Read(bytes.NewReader(wav), binary.LittleEndian, &head) != nil ||
		string(head.RIFF[:])+string(head.Format[:])+string(head.Data[:]) != "RIFFWAVEfmt data" || int(head.Size) != len(wav)-8 ||
		head.Coding != 1 || head.Channels != 1 || head.Rate != 16_000 || head.ByteRate != second || head.Bits != 16 || int(head.DataSize) != len(wav)-44 {
		x.reject("the file is not a 16 kHz mono WAV: %+v", head)
		return
	}
	x.hear(wav[44:])
	text := x.recognize(wav[44:])
	x.record(Transcript, text)
	x.reply(object{"text": text})
}

func (x *exchange) scribe() {
	conn, err := websocket.Accept(x.w, x.r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // it is over either way
	conn.SetReadLimit(1 << 20)
	ctx, drop := context.WithCancel(context.Background())
	defer drop()
	x.mu.Lock()
	x.lines = append(x.lines, drop)
	x.mu.Unlock()
	send := func(kind, field, text string) {
		_ = wsjson.Write(ctx, conn, object{"message_type": kind, field: text}) // the next read sees a broken line
	}
	reject := func(kind, reason string) {
		x.t.Errorf("Scribe would refuse: %s", reason)
		send(kind, "error", reason)
	}

	query := x.r.URL.Query()
	switch {
	case x.r.Header.Get("xi-api-key") != ElevenLabsKey:
		send("auth_error", "error", "You must be authenticated to use this endpoint.")
		return
	case query.Get("model_id") != "scribe_v2_realtime" || query.Get("audio_format") != "pcm_16000" || query.Get("commit_strategy") != "manual":
		reject("invalid_request", "bad query "+x.r.URL.RawQuery)
		return
	}
	x.record(Listen, x.r.URL.RawQuery)
	send("session_started", "session_id", "1")

	var segment []byte
	for total, guessed := 0, 0; ; {
		var chunk struct {
			Type   string `json:"message_type"`
			Audio  []byte `json:"audio_base_64"`
			Commit bool   `json:"commit"`
			Rate   int    `json:"sample_rate"`
		}
		idle, cancel := context.WithTimeout(ctx, 15*time.Second)
		err := wsjson.Read(idle, conn, &chunk)
		cancel()
		if err != nil {
			return
		}
		x.hear(chunk.Audio)
		segment, total = append(segment, chunk.Audio...), total+len(chunk.Audio)
		sound := bytes.TrimLeft(segment, "\x00")
		sound = segment[(len(segment)-len(sound))&^1:]
		switch size := len(chunk.Audio); {
		case chunk.Type != "input_audio_chunk" || chunk.Rate != 16_000 || size%2 != 0 || size < second/10 && (size > 0 || !chunk.Commit):
			reject("input_error", "a chunk has the wrong type, rate or length")
			return
		case size > second || len(segment) > 36*second:
			reject("chunk_size_exceeded", "a chunk or a segment is too long")
			return
		case chunk.Commit && len(segment) < second*3/10:
			reject("commit_throttled", "a commit has under 0.3 s of audio")
			return
		case chunk.Commit:
			text := ""
			if total >= 2*second {
				text = x.recognize(sound)
			}
			x.record(Transcript, text)
			send("committed_transcript", "text", text)
			send("partial_transcript", "text", text)
			segment, guessed = nil, 0
		case x.partials && len(sound)-guessed > second*8/10:
			guessed = len(sound)
			send("partial_transcript", "text", x.recognize(sound))
		}
	}
}
