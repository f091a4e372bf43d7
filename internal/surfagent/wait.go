package surfagent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/selector"
)

type waitBody struct {
	inTab
	Selector   string   `json:"selector,omitempty" jsonschema:"an element that must be there"`
	Text       string   `json:"text,omitempty" jsonschema:"a text that must be visible"`
	URL        string   `json:"url,omitempty" jsonschema:"a part of the address"`
	Expression string   `json:"expression,omitempty" jsonschema:"JavaScript that must become truthy"`
	Timeout    *float64 `json:"timeout,omitempty" jsonschema:"in milliseconds, up to 60000; by default 10000"`
	Interval   *float64 `json:"interval,omitempty" jsonschema:"the longest gap between two looks; by default 200"`
}

func (b waitBody) does() []string {
	if b.Expression != "" {
		return []string{"wait", "eval"}
	}
	return []string{"wait"}
}

// waitFor takes a turn for each look, since another request may be what it is waiting for.
func waitFor(j *job, body waitBody) (fields, error) {
	conditions := map[string]string{"selector": body.Selector, "text": body.Text, "url": body.URL, "expression": body.Expression}
	maps.DeleteFunc(conditions, func(_, value string) bool { return value == "" })
	if len(conditions) != 1 {
		return nil, Missing(`exactly one of "selector", "text", "url" and "expression"`)
	}
	condition := slices.Collect(maps.Keys(conditions))[0]
	limit, badLimit := milliseconds("timeout", *cmp.Or(body.Timeout, new(10_000.0)), maxPause)
	interval, badInterval := milliseconds("interval", *cmp.Or(body.Interval, new(200.0)), maxPause)
	if err := cmp.Or(badLimit, badInterval); err != nil {
		return nil, err
	}
	// The first looks come sooner, because most waits are short.
	for gap := 10 * time.Millisecond; ; gap = max(10*time.Millisecond, min(gap*3/2, interval)) {
		held, err := j.holds(body, limit)
		reply := fields{"success": held, "condition": condition, "elapsedMs": j.elapsed()}
		left := limit - time.Since(j.started)
		if held || err != nil {
			return reply, err
		}
		if left <= 0 {
			reply["error"] = fmt.Sprintf("Timed out after %d ms waiting for the %s %s", limit.Milliseconds(), condition, conditions[condition])
			reply["code"], reply["next"] = fault.Timeout, `POST /recon shows the page; "timeout" allows longer`
			return reply, nil
		}
		if err := j.pause(min(gap, left)); err != nil {
			return nil, err
		}
	}
}

// holds gives up on a look that a busy tab keeps well past the limit.
func (j *job) holds(body waitBody, limit time.Duration) (held bool, err error) {
	if body.URL != "" {
		t, err := j.listed()
		if j.Frame != "" {
			t.URL = t.frames[j.Frame]
		}
		return strings.Contains(t.URL, body.URL), err
	}
	whole := j.ctx
	limited, cancel := context.WithDeadline(whole, j.started.Add(limit+2*time.Second))
	defer func() { cancel(); j.ctx = whole }()
	j.ctx = limited
	held, err = own(j, peeking, func(ctx context.Context) (bool, error) { return holdsNow(ctx, j.Tab, body) })
	if err != nil && limited.Err() != nil && whole.Err() == nil {
		return false, nil
	}
	return held, err
}

func holdsNow(ctx context.Context, t *page.Tab, body waitBody) (_ bool, err error) {
	switch {
	case body.Text != "":
		err = t.WaitForText(ctx, body.Text, 0)
	case body.Expression != "":
		err = t.WaitForScript(ctx, body.Expression, 0)
	default:
		var target page.Target
		if target.Selector, err = selector.Parse(body.Selector); err == nil {
			_, err = t.WaitFor(ctx, target, "attached")
		}
	}
	if ctx.Err() == nil && (fault.Is(err, fault.Timeout) || fault.Is(err, fault.Navigated)) {
		return false, nil
	}
	return err == nil, err
}
