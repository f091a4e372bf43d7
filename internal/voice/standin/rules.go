package standin

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// Thinking begins all that a scripted model thinks, none of which the person may get.
const Thinking = "Let me think"

// Blind is the name of a model that takes no pictures.
const Blind = "text-only"

// thought and signature are made from a call's id, so that they can be checked when they come back with it.
func thought(id string) string   { return Thinking + " about " + id + ". " }
func signature(id string) string { return "signed/" + id }

func (x *exchange) newID(prefix string) string { return fmt.Sprintf("%s%05d", prefix, x.calls.Add(1)) }

func isToolName(name string) bool {
	return regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`).MatchString(name)
}

type schema struct{ Type string }

func checkTool(name string, parameters *schema) error {
	if !isToolName(name) || parameters == nil || parameters.Type != "object" {
		return fmt.Errorf("tool %q is malformed", name)
	}
	return nil
}

// jpegOf reads a data address, and gives nil for anything but a JPEG.
func jpegOf(address string) []byte {
	data, isJPEG := strings.CutPrefix(address, "data:image/jpeg;base64,")
	picture, err := base64.StdEncoding.DecodeString(data)
	if !isJPEG || err != nil || http.DetectContentType(picture) != "image/jpeg" {
		return nil
	}
	return picture
}

// words streams the text word by word, and records when each sentence's last word goes out.
func (x *exchange) words(text string, send func(word string)) {
	for word := range strings.SplitAfterSeq(text, " ") {
		if strings.HasSuffix(word, ". ") {
			x.record(Sentence, word)
		}
		send(word)
	}
}

// fragments cuts arguments as a stream does.
func fragments(arguments string, send func(string)) {
	for runes := []rune(arguments); len(runes) > 0; runes = runes[min(7, len(runes)):] {
		send(string(runes[:min(7, len(runes))]))
	}
}
