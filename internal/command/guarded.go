package command

import (
	"context"
	"slices"
	"strings"

	"skeg/internal/address"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
)

// Confirmations holds the calls that wait for a person.
type Confirmations interface {
	// Confirm runs the call, and Deny drops it and says what it was.
	Confirm(ctx context.Context, id string) (result Told, notes []string, err error)
	Deny(id string) (string, error)
}

type confirmArgs struct {
	ID string `json:"id" arg:"ID" jsonschema:"the id in the message that asked for confirmation"`
}

func confirmCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "confirm", Topic: Manage, Kind: guard.Housekeeping, Scope: OnDaemon, ForPeople: true, PageText: true, Summary: "Run a command that a guard holds for a person, and print its result.",
			Details: "A held command lapses after a minute, or when its tab goes to another address. If its control or amount has changed, it is held again.",
		}, func(ctx context.Context, c *Call, args confirmArgs) (Told, error) {
			result, notes, err := c.Confirmations.Confirm(ctx, args.ID)
			c.Notes = append(c.Notes, notes...)
			return result, err
		}),
		define(Spec{Name: "deny", Topic: Manage, Kind: guard.Housekeeping, Scope: OnDaemon, ForPeople: true, Summary: "Drop a command that a guard holds for a person."},
			func(_ context.Context, c *Call, args confirmArgs) (Told, error) {
				what, err := c.Confirmations.Deny(args.ID)
				return Told{Fields{"denied": true}, "✓ Denied " + what}, err
			}),
	}
}

// MayOpen refuses an address that the guards keep the caller from.
func (c *Call) MayOpen(url string) error {
	_, shown := guard.SchemeOf(url)
	return c.Guards.Address(url, address.Origin(strings.TrimPrefix(shown, "blob:")))
}

// MayShow refuses a tab that is at such an address, or that frames such a file.
func (c *Call) MayShow(t *page.Tab) error {
	err := c.MayOpen(t.URL())
	for _, address := range t.FrameURLs() {
		if err == nil && strings.HasPrefix(address, "file:") {
			err = c.MayOpen(address)
		}
	}
	if err == nil {
		return nil
	}
	return fault.New(fault.Refused, "the tab shows a page that may not be used: %w", err).WithNext("skeg back, or skeg open another address")
}

// judgeArrival takes the outcome of opening an address, which may have led to one that the guards refuse.
func (c *Call) judgeArrival(t *page.Tab, err error) error {
	if err == nil {
		return c.MayShow(t)
	}
	if blocked := c.Browser.TakeBlocked(t); len(blocked) > 0 && fault.Is(err, fault.Navigation) {
		return c.Guards.Outside(blocked[len(blocked)-1] + ", where that leads,")
	}
	if fault.Is(err, fault.Navigation) && slices.Contains(c.Browser.InForce(), "offline") {
		c.Note("the browser has been set offline; skeg set offline off lets it back")
	}
	return err
}

func fillSecret(ctx context.Context, c *Call, target page.Target, args fillArgs) (fillResult, error) {
	if args.Text != nil || args.Keys {
		// Key by key, another frame would have time to take the focus and the rest of the secret.
		return fillResult{}, fault.New(fault.BadArgument, "fill --secret takes neither a text nor --keys")
	}
	field, err := c.Tab.Describe(ctx, &target)
	if err != nil {
		return fillResult{}, err
	}
	value, err := c.Secrets.Reveal(args.Secret, field.Origin)
	if err != nil {
		return fillResult{}, err
	}
	// A ref dies with its document, so the secret cannot land on a page that has replaced this one.
	if target, err = c.target(field.Ref); err != nil {
		return fillResult{}, err
	}
	entry, err := c.Tab.Fill(ctx, target, value, false)
	if entry.Value != nil {
		c.Secrets.AlsoMask(args.Secret, *entry.Value)
	}
	if entry.Value = nil; entry.Differs {
		entry.Remarks = []string{"the page changed or cut it"}
	}
	return fillResult{true, entered(entry, "Filled the secret "+args.Secret+" into")}, err
}
