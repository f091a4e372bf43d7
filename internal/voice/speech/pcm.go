package speech

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"slices"
	"strconv"

	"skeg/internal/agent/remote"
)

func notSamples(what string) error {
	return &remote.Failure{
		Message: fmt.Sprintf("it sent %.80s, and not raw audio at 24 kHz", what),
		Next:    `use a speech server that honours response_format "pcm", and check its address`,
	}
}

// acceptSamples takes the types that servers give to raw samples.
func acceptSamples(contentType string) error {
	kind, params, _ := mime.ParseMediaType(contentType) // none at all says nothing against them
	raw := []string{"", "audio/pcm", "audio/x-pcm", "audio/raw", "audio/x-raw", "audio/l16", "application/octet-stream"}
	if rate := params["rate"]; !slices.Contains(raw, kind) || rate != "" && rate != strconv.Itoa(OutputRate) {
		return notSamples(contentType)
	}
	return nil
}

// copySamples refuses a file that only claims to be samples, and holds back the half sample at which a read may end.
func copySamples(body io.Reader, play func([]byte)) error {
	samples := bufio.NewReader(body)
	start, err := samples.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for magic, name := range map[string]string{"RIFF": "a WAV file", "ID3": "an MP3 file", "OggS": "an Ogg file", "fLaC": "a FLAC file"} {
		if bytes.HasPrefix(start, []byte(magic)) {
			return notSamples(name)
		}
	}
	buffer, held := make([]byte, 16<<10), 0
	for {
		n, err := samples.Read(buffer[held:])
		whole := (held + n) &^ 1
		play(slices.Clone(buffer[:whole]))
		held = copy(buffer, buffer[whole:held+n])
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
