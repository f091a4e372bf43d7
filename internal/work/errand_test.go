package work

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestWhichErrandsCount(t *testing.T) {
	// Each event is "MS act", "MS end", "MS leave" or "MS METHOD URL KIND ANSWER", where - is no answer yet and x a cancellation.
	for name, c := range map[string]struct{ events, want string }{
		"a write":            {"9 act; 10 POST /o Fetch 500", "POST /o → 500"},
		"another host":       {"9 act; 10 PUT //api.shop.test/o XHR 403", "PUT api.shop.test/o → 403"},
		"a tracker":          {"9 act; 10 POST //ads.test/t Fetch 500", "POST ads.test/t → 500 aside"},
		"a form elsewhere":   {"9 act; 10 POST //pay.test/t Document 500", "POST pay.test/t → 500"},
		"as the page loads":  {"10 POST /seen Fetch 404", "POST /seen → 404 aside"},
		"a late write":       {"9 act; 10 end; 900 POST /o Fetch 500", "POST /o → 500"},
		"image and look-up":  {"9 act; 10 GET /a.png Image 404; 11 GET /q Fetch x", ""},
		"unanswered":         {"9 act; 10 POST /o Fetch -", "POST /o open"},
		"left behind":        {"9 act; 10 POST /o Fetch -; 20 leave", "POST /o dropped"},
		"given up for newer": {"9 act; 10 POST /q Fetch x; 20 POST /q Fetch 200", "POST /q → 200"},
		"sent again":         {"9 act; 10 POST /o Fetch 401; 20 POST /o Fetch 200", "POST /o → 200"},
		"sent by a new step": {"9 act; 10 POST /o Fetch 500; 15 act; 20 POST /o Fetch 200", "POST /o → 500|POST /o → 200"},
		"an early poll":      {"10 POST /p Fetch 200; 20 act; 30 end; 5000 POST /p Fetch 500", "POST /p → 200 aside"},
		"a poll met late":    {"290 act; 300 POST /p Fetch 500; 310 end; 600 POST /p Fetch 500; 900 POST /p Fetch 500; 1200 POST /p Fetch 500", ""},
		"retries":            {"290 act; 300 POST /o Fetch 500; 310 end; 600 POST /o Fetch 500", "POST /o → 500|POST /o → 500"},
	} {
		l, start := NewLedger(), time.Now()
		l.loadedAt = start
		for id, event := range strings.Split(c.events, "; ") {
			words := strings.Fields(event)
			ms, _ := strconv.Atoi(words[0])
			now := start.Add(time.Duration(ms) * time.Millisecond)
			switch words[1] {
			case "act":
				l.BeginAction()
			case "end":
				l.EndAction()
			case "leave":
				l.Replaced("", "next")
			default:
				to := "https://shop.test" + words[2]
				if strings.HasPrefix(words[2], "//") {
					to = "https:" + words[2]
				}
				l.Started(Start{ID: strconv.Itoa(id), Method: words[1], URL: to, Kind: words[3], Page: "https://shop.test/"}, now)
				if status, err := strconv.Atoi(words[4]); err == nil {
					l.Responded(strconv.Itoa(id), status, "", "0", now)
				} else if words[4] == "x" {
					l.Ended(strconv.Itoa(id), "", now)
				}
			}
		}
		var got []string
		errands, _ := l.Errands(start)
		for _, e := range errands {
			got = append(got, fmt.Sprint(e.Request, map[bool]string{true: " aside"}[e.Aside], map[bool]string{true: " open"}[e.Open], map[bool]string{true: " dropped"}[e.Dropped]))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
