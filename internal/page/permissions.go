package page

import (
	"context"

	"skeg/internal/cdp"
	"skeg/internal/effect"
)

// The protocol has no event for a request for a permission, and a script could see one only by changing the page's
// own functions. Chrome does count those that need an answer, for the whole browser.

type permissionCounts struct {
	Histogram struct {
		Buckets []struct {
			Type  int `json:"low"`
			Count int `json:"count"`
		} `json:"buckets"`
	} `json:"histogram"`
}

// permissionName gives the Permissions API's name for one of Chrome's numbers, which never change.
func permissionName(number int) string {
	return map[int]string{
		1: "midi", 3: "notifications", 4: "geolocation", 8: "microphone", 9: "camera", 18: "idle-detection",
		23: "clipboard-read", 27: "storage-access", 29: "window-management", 30: "local-fonts",
	}[number]
}

func (t *Tab) askPermissionCounts() cdp.Pending[permissionCounts] {
	type params struct {
		Name string `json:"name"`
	}
	return cdp.Send(t.session, cdp.Method[params, permissionCounts]("Browser.getHistogram"), params{"ContentSettings.PermissionRequested"})
}

// countPermissions sets the point from which requests count as the command's.
func (t *Tab) countPermissions(ctx context.Context) { t.newPermissions(ctx, t.askPermissionCounts()) }

// newPermissions names those that have been asked for since the last count.
func (t *Tab) newPermissions(ctx context.Context, counted cdp.Pending[permissionCounts]) (names []string) {
	counts, _ := counted.Wait(ctx) // until the first request there is nothing to count, which is an error
	if ctx.Err() != nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.prompts.permissions
	t.prompts.permissions = map[int]int{}
	for _, bucket := range counts.Histogram.Buckets {
		t.prompts.permissions[bucket.Type] = bucket.Count
		if name := permissionName(bucket.Type); name != "" && before != nil && bucket.Count > before[bucket.Type] {
			names = append(names, name)
		}
	}
	return names
}

// permissionPrompts keeps the requests that fit how the permissions stand for this tab's page.
func (t *Tab) permissionPrompts(ctx context.Context, names []string) (prompts []effect.Prompt) {
	for _, name := range names {
		w, err := t.worldOf(ctx, t.main)
		if err != nil {
			break
		}
		prompt := effect.Prompt{Kind: effect.PermissionPrompt, State: effect.PromptOpen, What: name, AnyTab: !t.host.Alone()}
		switch state, _ := askPrompts[string](ctx, w, "permission", promptOrder{Name: name}); { // none, if the page has gone
		case state == "denied":
			prompt.State = effect.PromptDeclined
			prompts = append(prompts, prompt)
		case state == "prompt" && (t.host.Attended || !prompt.AnyTab): // with no window, Chrome refuses the tab that asks
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}
