package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// Pages can tell when the Runtime domain is on, so it never stays on. The Console domain gives console
// calls as they happen, but as flat text. Uncaught errors, and the insides of logged objects, come only
// from switching Runtime on and off, which repeats them for the documents that are still there.

// maxMessage is the most characters kept of one message.
const maxMessage = 8000

// Message is one console call.
type Message struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Timestamp is in milliseconds since 1970.
	Timestamp int64 `json:"timestamp"`

	// from is nil once the objects in the text have been written out.
	from   *member
	number int
}

// PageError is an uncaught exception or rejection. The older tools each have their own name for its text.
type PageError struct {
	Message   string `json:"message"`
	Text      string `json:"text"`
	Stack     string `json:"stack,omitempty"`
	Timestamp int64  `json:"timestamp"`
}

func (b *Browser) recordConsole(m *member) {
	cdp.On(m.Session, "Console.messageAdded", func(e struct {
		Message struct {
			Level string `json:"level"`
			Text  string `json:"text"`
		} `json:"message"`
	}) {
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		m.logged++
		m.own.messages.add(&Message{e.Message.Level, snapshot.Shorten(e.Message.Text, maxMessage), time.Now().UnixMilli(), m, m.logged})
	})
	var lastAt float64
	var lastID int64
	cdp.On(m.Session, "Runtime.exceptionThrown", func(e struct {
		At      float64                  `json:"timestamp"`
		Details runtime.ExceptionDetails `json:"exceptionDetails"`
	}) {
		if e.At < lastAt || (e.At == lastAt && e.Details.ExceptionID <= lastID) {
			return // it is being repeated
		}
		lastAt, lastID = e.At, e.Details.ExceptionID
		whole := e.Details.Text
		if e.Details.Exception != nil {
			whole = describeValue(e.Details.Exception)
		}
		message, stack, _ := strings.Cut(snapshot.Shorten(whole, maxMessage), "\n    at ")
		if stack != "" {
			stack = "at " + stack
		}
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		m.own.errors.add(PageError{message, message, stack, int64(e.At)})
	})
	b.noteLeaving(m)
	cdp.Post(m.Session, cdp.Method[cdp.None, cdp.None]("Console.enable"), cdp.None{})
}

func (b *Browser) membersOf(t *page.Tab) []*member {
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.setup.members), func(m *member) bool { return m.tab != t || m.Err() != nil })
}

// catchUp gathers the errors of the tab's documents, and writes out the objects in their console calls.
func (b *Browser) catchUp(ctx context.Context, t *page.Tab) {
	ctx, stop := t.WhileResponsive(ctx)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, changePatience)
	defer cancel()
	for _, m := range b.membersOf(t) {
		b.spellOut(ctx, m)
		releaseRepeated(m)
	}
}

// releaseRepeated lets go of the objects that Chrome has pinned for the repeated messages.
func releaseRepeated(m *member) {
	cdp.Post(m.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
}

func (b *Browser) spellOut(ctx context.Context, m *member) {
	// The calls that are repeated are the session's latest, so they line up from the end.
	var logged int
	stop := cdp.On(m.Session, "Runtime.consoleAPICalled", func(struct{}) {
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		logged = m.logged
	})
	calls, err := page.Replay[struct {
		Args []*runtime.RemoteObject `json:"args"`
	}](ctx, m.Session, "Runtime.consoleAPICalled")
	if stop(); err != nil {
		return // what was recorded as it happened is still true
	}
	words := map[*Message][]func() string{}
	b.setup.mu.Lock()
	for _, message := range m.own.messages {
		if at := len(calls) - 1 - (logged - message.number); message.from == m && at >= 0 && at < len(calls) {
			for _, arg := range calls[at].Args {
				words[message] = append(words[message], describeSoon(ctx, m, arg))
			}
		}
	}
	b.setup.mu.Unlock()
	for message, pending := range words {
		parts := make([]string, len(pending))
		for i, word := range pending {
			parts[i] = word()
		}
		b.setup.mu.Lock()
		if ctx.Err() == nil {
			message.Text, message.from = snapshot.Shorten(strings.Join(parts, " "), maxMessage), nil
		}
		b.setup.mu.Unlock()
	}
}

// describeSoon asks for an object's preview, which a repeated call lacks. The function waits for it.
func describeSoon(ctx context.Context, m *member, value *runtime.RemoteObject) func() string {
	if value.Type != "object" || value.ObjectID == "" {
		return func() string { return describeValue(value) }
	}
	pending := cdp.Send(m.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: page.Itself, ObjectID: value.ObjectID, GeneratePreview: new(true),
	})
	return func() string {
		reply, _ := pending.Wait(ctx) // without a preview it is named by its class
		return describeValue(cmp.Or(reply.Result, value))
	}
}

func describeValue(value *runtime.RemoteObject) string {
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	isArray := value.Subtype == "array"
	if value.Preview == nil || (value.Subtype != "" && !isArray) {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	var parts []string
	for _, property := range value.Preview.Properties {
		part := cmp.Or(property.Value, string(property.Type))
		if property.Type == "string" {
			part = `"` + property.Value + `"`
		}
		if !isArray {
			part = property.Name + ": " + part
		}
		parts = append(parts, part)
	}
	if value.Preview.Overflow {
		parts = append(parts, "…")
	}
	if isArray {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Messages lists the tab's console calls, oldest first, and with forget clears the list.
func (b *Browser) Messages(ctx context.Context, t *page.Tab, forget bool) []Message {
	b.catchUp(ctx, t)
	own, messages := b.setupOf(t), []Message{}
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	for _, message := range own.messages {
		messages = append(messages, *message)
	}
	if forget {
		own.messages = nil
	}
	return messages
}

// Errors lists the tab's uncaught errors, oldest first, and with forget clears the list.
// gap says that a page has left unheard since the last call, and may have taken some with it.
func (b *Browser) Errors(ctx context.Context, t *page.Tab, forget bool) (errors []PageError, gap bool) {
	b.catchUp(ctx, t)
	own := b.setupOf(t)
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	gap, own.errorWatch.gap, own.errorWatch.wanted = own.errorWatch.gap, false, true
	errors = append([]PageError{}, own.errors...)
	slices.SortStableFunc(errors, func(a, b PageError) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	if forget {
		own.errors = nil
	}
	return errors, gap
}
