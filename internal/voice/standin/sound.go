package standin

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Tone is a 400 Hz tone at a level in dB below full scale.
func Tone(length time.Duration, rate int, level float64) []byte {
	var pcm []byte
	peak := math.Sqrt2 * math.Pow(10, level/20) * math.MaxInt16
	for i := range int(length * time.Duration(rate) / time.Second) {
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(peak*math.Sin(2*math.Pi*400*float64(i)/float64(rate)))))
	}
	return pcm
}

// Silence is that long at the rate.
func Silence(length time.Duration, rate int) []byte {
	return make([]byte, 2*int(length*time.Duration(rate)/time.Second))
}

// Flite speaks the text in the voice that pocketsphinx understands best.
func Flite(t testing.TB, text string, rate int) []byte {
	file := filepath.Join(t.TempDir(), "speech.wav")
	run(t, nil, "flite", "-voice", "rms", "-t", text, "-o", file)
	return run(t, nil, "sox", "-D", file, "-t", "raw", "-e", "signed", "-b", "16", "-c", "1", "-r", strconv.Itoa(rate), "-", "gain", "-3")
}

// Sphinx returns a recogniser of 16 kHz audio that knows these phrases, or with none any English.
func Sphinx(t testing.TB, phrases ...string) func(pcm []byte) string {
	options := []string{"-infile", "/dev/stdin", "-logfn", os.DevNull}
	if len(phrases) > 0 {
		grammar := filepath.Join(t.TempDir(), "phrases.gram")
		if err := os.WriteFile(grammar, []byte("#JSGF V1.0; grammar g; public <g> = "+strings.Join(phrases, " | ")+";"), 0o600); err != nil {
			t.Fatal(err)
		}
		options = append(options, "-jsgf", grammar)
	}
	return func(pcm []byte) string {
		out := run(t, pcm, "pocketsphinx_continuous", options...)
		return strings.Join(strings.Fields(string(out)), " ")
	}
}

func run(t testing.TB, input []byte, program string, args ...string) []byte {
	command := exec.Command(program, args...)
	command.Stdin = bytes.NewReader(input)
	out, err := command.Output()
	if err != nil {
		t.Errorf("%s failed, and `make test` installs it: %v", program, err)
	}
	return out
}

// Resample converts audio from one rate to another.
func Resample(t testing.TB, pcm []byte, from, to int) []byte {
	return run(t, pcm, "sox", "-D", "-t", "raw", "-e", "signed", "-b", "16", "-c", "1", "-r", strconv.Itoa(from), "-", "-t", "raw", "-r", strconv.Itoa(to), "-")
}
