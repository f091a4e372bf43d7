package agent

import (
	"regexp"
	"strings"
	"sync"
)

// reflex is a request that needs no model. Its kind is a tool's name or one of those below.
type reflex struct {
	kind string
	// word and count are the direction and amount, the address, the label or the number.
	word  string
	count int
}

const (
	stopReflex    = "stop"
	numbersReflex = "numbers"
	labelReflex   = "label"
	tabReflex     = "tab"
	helpReflex    = "help"
	// numberReflex is a number by itself.
	numberReflex = "number"
)

const (
	stopPhrases = "stop it|stop that|stop|cancel that|cancel it|cancel|never mind|nevermind|forget it|forget that|hold on|wait"
	courtesies  = "hey browser|please|actually|okay|ok|now|no|and|then|just|um|uh|can you|could you|would you"
)

type reflexRule struct {
	pattern *regexp.Regexp
	make    func(match []string) (reflex, bool)
}

var reflexRules = sync.OnceValue(func() []reflexRule {
	rule := func(pattern string, build func([]string) (reflex, bool)) reflexRule {
		return reflexRule{regexp.MustCompile("^(?:" + pattern + ")$"), build}
	}
	fixed := func(pattern, kind, word string) reflexRule {
		return rule(pattern, func([]string) (reflex, bool) { return reflex{kind: kind, word: word}, true })
	}
	return []reflexRule{
		rule(`(?:scroll|page) (down|up|left|right)(?: (a bit|a little|a little bit|a lot|more|again|some more))?`, func(m []string) (reflex, bool) {
			amount := map[string]int{"a bit": 1, "a little": 1, "a little bit": 1, "a lot": 9}[m[2]]
			return reflex{"scroll", m[1], amount}, true
		}),
		fixed(`help(?: me)?|what can (?:i say|you do)|(?:show|list)(?: me)?(?: the)? commands`, helpReflex, ""),
		fixed(`scroll`, "scroll", "down"),
		fixed(`(?:scroll|go|jump)(?: back)?(?: up)? to (?:the )?top(?: of the page)?`, "scroll", "top"),
		fixed(`(?:scroll|go|jump)(?: down)? to (?:the )?(?:bottom|end)(?: of the page)?`, "scroll", "bottom"),
		fixed(`(?:go )?back(?: a page)?`, "go", "back"),
		fixed(`(?:go )?forwards?(?: a page)?`, "go", "forward"),
		fixed(`(?:reload|refresh)(?: (?:the |this )?page)?`, "go", "reload"),
		fixed(`(?:open )?(?:a )?new tab`, "tabs", "new"),
		fixed(`close (?:the |this )?tab`, "tabs", "close"),
		fixed(`(?:(?:list|show)(?: me)?(?: the| my| all)? )?tabs`, tabReflex, "list"),
		rule(`(?:(?:go|switch) to )?(?:the )?(next|previous|first|last) tab`, func(m []string) (reflex, bool) {
			return reflex{kind: tabReflex, word: m[1]}, true
		}),
		rule(`(?:(?:go|switch) to )?tab (?:number )?(.+)`, func(m []string) (reflex, bool) {
			n, ok := number(m[1])
			return reflex{kind: tabReflex, count: n}, ok
		}),
		fixed(`show(?: me)?(?: the)? numbers`, numbersReflex, "show"),
		fixed(`hide(?: the)? numbers`, numbersReflex, "hide"),
		rule(`(?:click|tap)(?: on)? (.+)`, func(m []string) (reflex, bool) {
			if n, ok := number(strings.TrimPrefix(m[1], "number ")); ok {
				return reflex{kind: "click", count: n}, true
			}
			return reflex{kind: labelReflex, word: m[1]}, true
		}),
	}
})

// parseReflex recognises a whole line or nothing: "scroll down and click the second one" is no reflex.
func parseReflex(line string) (reflex, bool) {
	said := strings.TrimSuffix(plain(line), " please")
	text := trimPhrases(said, courtesies+"|"+stopPhrases)
	if text == "" {
		return reflex{kind: stopReflex}, trimPhrases(said, courtesies) != ""
	}
	for _, rule := range reflexRules() {
		if match := rule.pattern.FindStringSubmatch(text); match != nil {
			return rule.make(match)
		}
	}
	if n, ok := number(strings.TrimPrefix(text, "number ")); ok {
		return reflex{kind: numberReflex, count: n}, true
	}
	return parseSite(line, text)
}

var sitePatterns = sync.OnceValue(func() (p struct{ verb, address *regexp.Regexp }) {
	p.verb = regexp.MustCompile(`(?i)\b(?:go to|goto|open|visit|navigate to|take me to)[\s,:]+(.+?)(?:[\s,]+please)?[\s.!?]*$`)
	// A bare name needs a common ending, because "open report.pdf" means a link on the page.
	p.address = regexp.MustCompile(`(?i)^(?:https?://\S+|(?:localhost|\d+(?:\.\d+){3}|(?:[a-z0-9-]+\.)+` +
		`(?:com|org|net|edu|gov|int|info|io|ai|app|dev|co|tv|me|us|uk|eu|de|fr|es|it|nl|no|se|dk|fi|ch|at|be|ca|au|nz|in|jp|br|test|localhost))(?::\d+)?(?:[/?#]\S*)?)$`)
	return p
})

// parseSite reads the address from the line itself, where its dots and capitals still are.
func parseSite(line, text string) (reflex, bool) {
	match := sitePatterns().verb.FindStringSubmatch(line)
	if match == nil || strings.TrimSuffix(plain(match[0]), " please") != text {
		return reflex{}, false
	}
	known := map[string]string{
		"wikipedia": "en.wikipedia.org", "youtube": "www.youtube.com", "google": "www.google.com", "gmail": "mail.google.com",
		"googlemaps": "maps.google.com", "github": "github.com", "reddit": "www.reddit.com", "amazon": "www.amazon.com",
		"hackernews": "news.ycombinator.com", "linkedin": "www.linkedin.com", "duckduckgo": "duckduckgo.com",
	}
	if host, ok := known[strings.Join(Words(match[1]), "")]; ok {
		return reflex{kind: "open", word: "https://" + host + "/"}, true
	}
	address := strings.NewReplacer(" dot ", ".", " Dot ", ".", " DOT ", ".", " slash ", "/").Replace(match[1])
	return reflex{kind: "open", word: address}, sitePatterns().address.MatchString(address)
}
