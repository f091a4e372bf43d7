package engine

import (
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/page"
	"skeg/internal/secret"
)

// heedPerson comes at the end of a call. It learns what a person has typed in the tab, and tells of a dialog that they have answered.
func (e *Engine) heedPerson(call *command.Call, reply Reply, err error) {
	if call.Tab == nil {
		return
	}
	for _, typed := range call.Tab.TakePersonsTyping() {
		e.typed.add(typedValue{typed.Param, typed.Value})
		e.personal.add(typed)
	}
	said := reply.Text
	if err != nil {
		said = err.Error()
	}
	if missed := call.Tab.ShowDialogTo(call.Caller); !strings.Contains(said, missed) {
		call.Note("%s", missed)
	}
}

func (e *Engine) recordAnswer(t *page.Tab, dialog effect.Dialog, face string) {
	record := actionlog.Record{Time: time.Now(), Face: face, TabID: t.ID, Command: actionlog.Answered}
	dialog.Message = e.typed.current().text(dialog.Message)
	record.Effect.Dialogs = []effect.Dialog{dialog}
	if b := e.manager.Running(); b != nil {
		record.Tab = b.OwnerOf(t)
	}
	e.write(record)
}

// personalValues are kept in memory alone. They grow no faster than people type.
type personalValues struct {
	mu    sync.Mutex
	known map[page.Typed]bool
	masks *secret.Masker
}

func (p *personalValues) add(typed page.Typed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.known[typed] || len(typed.Value) > maxTypedLength {
		return
	}
	if p.known == nil {
		p.known = map[page.Typed]bool{}
	}
	p.known[typed] = true
	if utf8.RuneCountInString(typed.Value) >= leastTelling {
		p.masks = p.masks.WithMask(actionlog.Mask, typed.Value)
	} else if param := url.QueryEscape(typed.Param) + "="; typed.Param != "" {
		p.masks = p.masks.WithMask(param+actionlog.Mask, param+typed.Value)
	}
	if secret.HasPrivateForm(typed.Value) {
		p.masks = withCardForms(p.masks, typed.Value)
	}
}

func (p *personalValues) current() *secret.Masker {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.masks
}
