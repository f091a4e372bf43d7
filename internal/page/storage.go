package page

import (
	"context"
	"time"

	"skeg/internal/fault"
)

// Itself is the function that gives back the object on which it is called.
const Itself = itself

// Item is one entry of web storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// StorageOrder names a store and a change to it. Without a change it asks for the items.
type StorageOrder struct {
	Session bool   `json:"session"`
	Clear   bool   `json:"clear"`
	Set     []Item `json:"set,omitzero"`
}

// askScope asks the script of the scope's frame.
func askScope[R any](ctx context.Context, t *Tab, method string, argument any) (R, error) {
	return InScope(ctx, t, time.Second, func(w *Script) (R, error) { return ask[R](ctx, w, method, argument) })
}

// Storage lists or changes the web storage of the scope's frame.
func (t *Tab) Storage(ctx context.Context, order StorageOrder) ([]Item, error) {
	answer, err := askScope[struct {
		Items   []Item `json:"items"`
		Refused string `json:"refused"`
	}](ctx, t, "useStorage", order)
	switch answer.Refused {
	case "":
		return answer.Items, err
	case "QuotaExceededError":
		return nil, fault.New(fault.TooLarge, "the storage of %s is full", t.URL()).WithNext("store less, or clear it first")
	}
	return nil, fault.New(fault.Refused, "this page has no storage (%s)", answer.Refused).WithNext("skeg open a page of the site first")
}

// Clipboard writes the text, if there is one, and reads the clipboard. The page's origin needs the permission.
func (t *Tab) Clipboard(ctx context.Context, text *string) (string, error) {
	answer, err := askScope[struct {
		Text    string `json:"text"`
		Refused string `json:"refused"`
	}](ctx, t, "useClipboard", text)
	if answer.Refused != "" {
		err = fault.New(fault.Refused, "the browser keeps its clipboard closed: %s", answer.Refused)
	}
	return answer.Text, err
}

// PushState moves to another address of the same origin without loading it, and tells the page's router.
func (t *Tab) PushState(ctx context.Context, address string) (Outcome, error) {
	return t.raw(ctx, func(a *action) error {
		pushed, err := ask[bool](ctx, a.worlds[0], "pushAddress", address)
		if err == nil && !pushed {
			a.sent = false
			return fault.New(fault.BadURL, "%q is not an address of this page's origin", address).WithNext("skeg open goes to another origin")
		}
		return err
	})
}
