package browser

import (
	"cmp"
	"context"
	"time"

	"skeg/internal/chrome"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/turn"
)

const (
	// approvalPatience ends before an MCP client's own limit does, so that the model learns why.
	approvalPatience = 50 * time.Second
	// promptAnswer is how long a server that is no Chrome gets to say so, before the person is told to look at one.
	promptAnswer = 300 * time.Millisecond
)

// unanswered interrupts a start, so that nobody holds up others while a person thinks.
type unanswered struct{ approval *chrome.Approval }

func (unanswered) Error() string { return "Chrome is asking whether to allow remote debugging" }

// approved returns the person's Chrome once they have allowed it, or nil if no such Chrome is meant.
func (m *Manager) approved(ctx context.Context, settings config.Launch) (*chrome.Instance, error) {
	if m.approval == nil {
		if m.approval = chrome.AskApproval(ctx, settings); m.approval == nil {
			return nil, nil
		}
	}
	select {
	case <-m.approval.Answered():
	default:
		return nil, unanswered{m.approval}
	}
	instance, err := m.approval.Result()
	if !fault.Is(err, fault.Refused) {
		m.approval = nil
	} else if !chrome.Asks(ctx, settings) {
		return nil, nil
	}
	return instance, err
}

func (u unanswered) await(ctx context.Context, patience time.Duration) error {
	patience = cmp.Or(patience, approvalPatience)
	for remind, giveUp := time.After(promptAnswer), time.After(patience); ; {
		select {
		case <-u.approval.Answered():
			return nil
		case <-remind:
			turn.Announce(ctx, "Chrome is asking whether to allow remote debugging: press Allow in Chrome")
		case <-giveUp:
			return fault.New(fault.NoBrowser, "%w, and nobody has answered within %s", u, patience).
				WithNext("press Allow in Chrome, and run the command again")
		case <-ctx.Done():
			return fault.New(fault.Canceled, "cancelled while %w", u)
		}
	}
}
