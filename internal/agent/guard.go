package agent

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/fault"
)

// The words of a label decide where they can. A form that posts is asked about in any language.
const (
	// deeds are hard to undo wherever they stand in a button's label.
	deeds = "buy purchase pay order checkout donate bid subscribe unsubscribe transfer withdraw send resend submit post publish " +
		"tweet reply share invite delete remove erase destroy trash discard revoke deactivate terminate confirm approve merge deploy " +
		"book reserve upgrade renew refund kaufen bestellen bezahlen senden löschen acheter commander payer envoyer supprimer " +
		"comprar pagar enviar eliminar borrar"
	// deedPhrases are made of words that are harmless alone.
	deedPhrases = "sign out|log out|logout|sign up|check out|close account|close my|close your|cancel my|cancel your|cancel subscription|" +
		"cancel membership|cancel plan|cancel booking|cancel reservation|empty bin|clear all|start trial|start free trial|1 click"
	// plainLabels name buttons that post a form and commit the person to nothing.
	plainLabels = "search|find|filter|sign in|log in|login|add to cart|add to basket|add to bag|preview"
	// plainPhrases begin with a deed used as a noun.
	plainPhrases = "order history|order status|order details|order by|purchase history|book reviews|post office"
)

func hasWord(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func hasPhrase(list, text string) bool {
	text = " " + plain(text) + " "
	return slices.ContainsFunc(strings.Split(list, "|"), func(phrase string) bool { return strings.Contains(text, " "+phrase+" ") })
}

func namesDeed(label string) bool {
	return !hasPhrase(plainPhrases, label) &&
		(hasPhrase(deedPhrases, label) || slices.ContainsFunc(Words(label), func(word string) bool { return hasWord(deeds, word) }))
}

// startsWithDeed tells an order, "Delete account", from a headline, "How to delete an account".
func startsWithDeed(label string) bool {
	words := Words(label)
	if len(words) > 0 && hasWord("yes place permanently complete", words[0]) {
		return namesDeed(label)
	}
	return len(words) > 0 && !hasPhrase(plainPhrases, label) &&
		(hasWord(deeds, words[0]) || hasPhrase(deedPhrases, strings.Join(words[:min(2, len(words))], " ")))
}

// riskyAddress spots a link that acts when it is merely opened, such as /posts/3/delete.
func riskyAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	parts := strings.Split(parsed.Path, "/")
	for _, name := range []string{"action", "do", "op", "cmd"} {
		parts = append(parts, parsed.Query()[name]...)
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		verb, _, _ := strings.Cut(part, ".")
		return hasWord("delete remove destroy unsubscribe logout signout buy pay send confirm approve transfer", verb)
	})
}

func isField(role string) bool { return hasWord("textbox searchbox combobox spinbutton", role) }

func (c control) posts() bool { return strings.EqualFold(c.Method, "post") }

func riskyClick(c control) bool {
	switch {
	case isField(c.Role) || hasWord("checkbox radio switch tab slider listbox heading", c.Role):
		return false
	case c.Role == "link" || c.Role == "option":
		return startsWithDeed(c.Name) || riskyAddress(c.Href)
	}
	// A button without a word to it may be a waste bin or a paper plane.
	wordless := c.Role == "button" && len(Words(c.Name)) == 0 && !strings.ContainsAny(c.Name, "+-−<>‹›")
	return namesDeed(c.Name) || wordless || c.posts() && !hasPhrase(plainLabels, c.Name)
}

func riskyEnter(c control) bool {
	switch {
	case hasWord("button link menuitem option", c.Role):
		return riskyClick(c)
	case namesDeed(c.Submit):
		return true
	case c.Role == "searchbox" || hasPhrase("search|find|filter", c.Name):
		return false
	case c.Method == "":
		return true // outside a form a script decides, and in a chat Enter sends
	case c.Submit == "":
		return true
	}
	return c.posts() && !hasPhrase(plainLabels, c.Submit)
}

func riskyKey(key string, focused control) bool {
	key = strings.ToLower(key)
	switch {
	case hasWord("enter return numpadenter", key) || key == "\n" || key == "\r":
		return riskyEnter(focused)
	case isField(focused.Role) && (!strings.Contains(key, "+") || hasWord("control+a ctrl+a meta+a controlormeta+a", key)):
		return false
	case key == "space" || key == " ":
		return riskyClick(focused)
	}
	return true // a site's shortcut, such as Delete or Control+Enter
}

func (c control) inRow() string {
	if c.Row == "" {
		return c.String()
	}
	return fmt.Sprintf("%s for %q", c, clip(c.Row, 60))
}

func (a *action) guardKey(ctx context.Context, key string) error {
	if hasWord("escape esc tab shift+tab arrowup arrowdown arrowleft arrowright pageup pagedown home end", strings.ToLower(key)) {
		return nil
	}
	phrase := func(focused control) string {
		switch what := "press " + clip(key, 40); {
		case focused.Role == "":
			return what
		case focused.Submit != "" && isField(focused.Role):
			return what + fmt.Sprintf(" in %s, whose form has the button %q", focused, clip(focused.Submit, 60))
		default:
			return what + " on " + focused.inRow()
		}
	}
	focused, err := a.describe(ctx, "focused")
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	if !riskyKey(key, focused) {
		return nil
	}
	return a.confirmOn(ctx, focused, phrase)
}

// guardAddress keeps the model to the web: a script or a local file would get around every other guard.
func (a *action) guardAddress(ctx context.Context, address string) error {
	address = strings.TrimSpace(address)
	scheme, rest, found := strings.Cut(strings.ToLower(address), ":")
	port, _, _ := strings.Cut(rest, "/")
	_, notPort := strconv.Atoi(port)
	web := !found || scheme == "http" || scheme == "https" || address == "about:blank" ||
		strings.Contains(scheme, "/") || notPort == nil && scheme != "javascript"
	if !web || strings.IndexAny(address, `/\.~`) == 0 {
		return fault.New(fault.BadURL, "only http and https addresses can be opened, not %q", clip(address, 60))
	}
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	if riskyAddress(address) {
		return a.confirm(ctx, a.title)
	}
	return nil
}

// guardDialog refuses to answer when no dialog is open, because that answer would stand for later ones.
func (a *action) guardDialog(ctx context.Context, accept bool) error {
	var open struct{ Type, Message string }
	switch err := a.query(ctx, "dialog status", args{}, &open); {
	case err != nil:
		return err
	case open.Type == "":
		return fault.New(fault.NotFound, "no JavaScript dialog is open; one that is part of the page has buttons to click")
	case !accept || open.Type == "alert":
		return nil
	}
	return a.confirm(ctx, fmt.Sprintf("accept the page's question %q", clip(open.Message, 200)))
}
