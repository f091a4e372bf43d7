package voice

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"skeg/internal/agent"
)

const (
	// noises are what throats do, and what recognisers make of silence.
	noises = "uh um uhm er erm ah oh eh hm hmm mm mhm huh ha haha a the you thank thanks"
	// nods mean "I am listening" while the agent works, and may mean more when it has asked something.
	nods = "ok okay yeah yes yep right good great nice cool alright sure"
	// leadIns may stand around the wake and sleep phrases.
	leadIns = noises + " " + nods + " no please now so and actually"
)

var patterns = sync.OnceValue(func() (p struct{ wake, aside *regexp.Regexp }) {
	p.wake = regexp.MustCompile(`(?i)\bh[ea]y[^\pL\pN]*browser\b[^\pL\pN]*`)
	p.aside = regexp.MustCompile(`\[[^\]]*\]?|\([^)]*\)?|\*[^*]*\*`)
	return p
})

// only reports whether the text has no words but those listed. A recogniser's asides, such as "[cough]", are no words.
func only(text, list string) bool {
	allowed := strings.Fields(list)
	return !slices.ContainsFunc(agent.Words(patterns().aside.ReplaceAllString(text, " ")), func(word string) bool {
		return !slices.Contains(allowed, word)
	})
}

// cutWake returns what follows the wake phrase, as it was written. Once awake, the phrase counts
// only at the start, since further on it may be text to type.
func cutWake(text string, awake bool) (rest string, found bool) {
	at := patterns().wake.FindStringIndex(text)
	if at == nil || awake && !only(text[:at[0]], leadIns) {
		return text, false
	}
	return text[at[1]:], true
}

// meansSleep is true of "Okay, just stop!" and not of "search for just stop oil".
func meansSleep(text string) bool {
	rest := strings.ReplaceAll(" "+strings.Join(agent.Words(text), " ")+" ", " just stop ", " ")
	return len(agent.Words(rest)) < len(agent.Words(text)) && only(rest, leadIns+" just stop it listening talking browser")
}

// echoes reports whether what was heard is a stretch of what the agent has just said, give or take one word in four.
func echoes(heard, said string) bool {
	words, own := agent.Words(heard), agent.Words(said)
	for start := range own {
		found, at := 0, start
		for _, word := range words {
			if skip := slices.Index(own[at:min(at+2, len(own))], word); skip >= 0 {
				found, at = found+1, at+skip+1
			}
		}
		if found > 0 && found*4 >= len(words)*3 {
			return true
		}
	}
	return false
}
