package speech

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"mime/multipart"
	"strings"

	"skeg/internal/agent/remote"
)

// Uploader posts each finished utterance as a file, which Mistral and OpenAI-compatible servers take alike.
type Uploader struct {
	Service  remote.Service
	Path     string
	Model    string
	Language string
}

// Check does nothing: these services have no common way to try a key.
func (*Uploader) Check(context.Context) error { return nil }

// Close does nothing.
func (*Uploader) Close() {}

// Transcribe waits for the utterance's end, and reports no partials.
func (u *Uploader) Transcribe(ctx context.Context, speech *Utterance, _ func(string)) (text string, err error) {
	pcm, err := speech.Whole(ctx)
	if err != nil {
		return "", err
	}
	err = orAlias(&u.Model, "whisper-1", func() (err error) {
		text, err = u.post(ctx, pcm)
		return err
	})
	return text, err
}

func (u *Uploader) post(ctx context.Context, pcm []byte) (string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to a buffer never fails.
	language := "language"
	if strings.HasPrefix(u.Model, openAIListener) {
		language = "languages[]"
	}
	for name, value := range map[string]string{"model": u.Model, language: u.Language} {
		if value != "" {
			_ = form.WriteField(name, value)
		}
	}
	file, _ := form.CreateFormFile("file", "speech.wav")
	_, _ = file.Write(WAV(pcm, InputRate))
	_ = form.Close()

	var reply struct{ Text *string }
	request := remote.Request{Path: u.Path, ContentType: form.FormDataContentType(), Body: body.Bytes()}
	err := u.Service.Do(ctx, request, func(r io.Reader) error {
		raw, err := io.ReadAll(r)
		if err == nil && (json.Unmarshal(raw, &reply) != nil || reply.Text == nil) {
			return &remote.Failure{Message: "its reply is no transcript: " + remote.ParseError(raw).Message}
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return *reply.Text, nil
}

// WAV puts a header before the samples.
func WAV(pcm []byte, rate int) []byte {
	const formatSize, integerPCM, channels, frameSize, bits = 16, 1, 1, 2, 16
	order := binary.LittleEndian
	file := order.AppendUint32([]byte("RIFF"), uint32(36+len(pcm)))
	file = order.AppendUint32(append(file, "WAVEfmt "...), formatSize)
	file = order.AppendUint16(order.AppendUint16(file, integerPCM), channels)
	file = order.AppendUint32(order.AppendUint32(file, uint32(rate)), uint32(rate*frameSize))
	file = order.AppendUint16(order.AppendUint16(file, frameSize), bits)
	file = order.AppendUint32(append(file, "data"...), uint32(len(pcm)))
	return append(file, pcm...)
}
