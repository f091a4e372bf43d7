package agent

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Words returns the text's words in lower case, without punctuation, so that it does not matter how
// a recogniser wrote them.
func Words(text string) []string {
	text = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(text))
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) })
}

func plain(text string) string { return strings.Join(Words(text), " ") }

// madeOf reports whether the text is nothing but phrases of the list, which is split by "|".
func madeOf(text, list string) bool { return text != "" && trimPhrases(text, list) == "" }

// trimPhrases takes phrases of the list off the start of plain text.
func trimPhrases(text, list string) string {
	for phrase := range strings.SplitSeq(list, "|") {
		if rest, ok := strings.CutPrefix(text+" ", phrase+" "); ok {
			return trimPhrases(strings.TrimSpace(rest), list)
		}
	}
	return text
}

func isNo(reply string) bool {
	return madeOf(plain(reply), "no|n|nope|thanks|thank you|dont do it|dont|do not|leave it|"+stopPhrases)
}

// number reads "12", "e12", "twelve" or "one hundred and twenty one".
func number(text string) (int, bool) {
	if n, err := strconv.Atoi(strings.TrimPrefix(text, "e")); err == nil {
		return n, n > 0
	}
	small := strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens := strings.Fields("zero ten twenty thirty forty fifty sixty seventy eighty ninety")
	// room is the size below which the next word must stay, so that "one two" is no number.
	total, group, room := 0, 0, 100
	for word := range strings.FieldsSeq(text) {
		switch unit, ten := slices.Index(small, word), slices.Index(tens, word); {
		case unit > 0 && unit < room:
			group, room = group+unit, 0
		case ten > 1 && room == 100:
			group, room = group+10*ten, 10
		case word == "hundred" && group > 0 && group < 10:
			group, room = group*100, 100
		case word == "thousand" && group > 0 && total == 0:
			total, group, room = group*1000, 0, 100
		case word == "and" && room == 100 && total+group > 0:
		default:
			return 0, false
		}
	}
	return total + group, total+group > 0
}
