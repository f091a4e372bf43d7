package effect

import "skeg/internal/snapshot"

// The kinds of prompt.
const (
	AppPrompt        = "app"
	PasskeyPrompt    = "passkey"
	PrintPrompt      = "print"
	PermissionPrompt = "permission"
)

// The states of a prompt.
const (
	// PromptOpen is one that Chrome has been asked for, and that skeg has left alone.
	PromptOpen = "open"
	// PromptInNewTab is such a one in a tab that the page has opened for it.
	PromptInNewTab = "inNewTab"
	// PromptDeclined is one that was held back, closed or refused.
	PromptDeclined = "declined"
)

// PastAppPrompt is the way on from a prompt that outlasts a reload.
const PastAppPrompt = "a person answers it at the window, or skeg open about:blank and then skeg back closes it"

// Prompt is a question that belongs to Chrome and not to the page, so that no snapshot shows it.
type Prompt struct {
	Kind  string `json:"kind"`
	State string `json:"state"`
	// What is the scheme of the app's address, or the name of the permission.
	What string `json:"what,omitempty"`
	// AnyTab is set when Chrome does not say which of its tabs has asked.
	AnyTab bool `json:"anyTab,omitempty"`
}

func (p Prompt) String() string {
	asker := "the page"
	if p.AnyTab {
		asker = "this tab or another"
	}
	return "prompt: " + asker + " asked " + p.account()
}

func (p Prompt) account() string {
	what, declined := snapshot.Plain(snapshot.Shorten(p.What, 40)), p.State == PromptDeclined
	switch p.Kind {
	case AppPrompt:
		asked := "to open the app for " + what + ": addresses"
		switch p.State {
		case PromptDeclined:
			return asked + "; skeg held that back"
		case PromptInNewTab:
			return asked + ", in a new tab; this one is not blocked"
		}
		return asked + "; if Chrome's prompt blocks the tab, " + PastAppPrompt
	case PasskeyPrompt:
		if declined {
			return "for a passkey; skeg cancelled that, since Chrome's prompt takes all input"
		}
		return "for a passkey, which only a person at the window can give; the next action cancels that"
	case PrintPrompt:
		return "to print; no preview stays open, and skeg pdf FILE saves the page"
	}
	asked := "for the permission " + snapshot.Quote(what)
	if declined {
		asked += ", which Chrome refused"
	} else {
		asked += ", which only a person at the window can give"
	}
	if p.What == "geolocation" {
		asked += "; skeg set geo gives the page a position"
	}
	return asked
}
