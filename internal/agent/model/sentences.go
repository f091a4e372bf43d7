package model

import (
	"slices"
	"strings"
	"unicode"
)

// longSentence keeps text without punctuation far below the speech services' input limits.
const longSentence = 400

// Sentences cuts streamed text into sentences.
type Sentences struct {
	Emit    func(sentence string)
	pending []rune
}

// Write adds text, and emits each sentence that it completes.
func (s *Sentences) Write(text string) {
	for _, r := range text {
		if r == '\n' || unicode.IsSpace(r) && (s.ended() || len(s.pending) > longSentence) || len(s.pending) > 2*longSentence {
			s.Flush()
		}
		s.pending = append(s.pending, r)
		if strings.ContainsRune("。！？", r) {
			s.Flush()
		}
	}
}

// Flush emits what is left.
func (s *Sentences) Flush() {
	sentence := strings.TrimSpace(string(s.pending))
	s.pending = s.pending[:0]
	if sentence != "" {
		s.Emit(sentence)
	}
}

func (s *Sentences) ended() bool {
	text := strings.TrimRight(strings.TrimSpace(string(s.pending)), `"')”’*`)
	if strings.HasSuffix(text, "!") || strings.HasSuffix(text, "?") {
		return true
	}
	text, stop := strings.CutSuffix(text, ".")
	word := text[strings.LastIndexByte(text, ' ')+1:]
	initial := len(word) == 1 && unicode.IsUpper(rune(word[0]))
	listNumber := word == text && strings.TrimFunc(word, unicode.IsDigit) == ""
	return stop && !initial && !listNumber && !slices.Contains([]string{"Mr", "Mrs", "Ms", "Dr", "St", "vs", "e.g", "i.e", "U.S"}, word)
}
