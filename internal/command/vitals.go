package command

import (
	"context"
	"fmt"
	"strings"

	"skeg/internal/guard"
	"skeg/internal/page"
)

func vitalsCommand() *Command {
	return define(Spec{
		Name: "vitals", Topic: Debug, Kind: guard.Snapshot, Scope: OnTab, ReadOnly: true, PageText: true, Limit: LoadLimit,
		Summary:  "Show the page's Web Vitals so far, with the element to blame for LCP, CLS and INP.",
		Details:  "They count from the load of the main frame's document, and leave out what happens inside frames.",
		Examples: []string{"vitals"},
	}, vitals)
}

// OpenedFirst is the argument of a command that can open an address before it begins.
type OpenedFirst struct {
	URL string `json:"url,omitempty" arg:"URL" is:"address" jsonschema:"an address to open first"`
}

func (a OpenedFirst) open(ctx context.Context, c *Call) error {
	if a.URL == "" {
		return nil
	}
	arrived, err := visit(ctx, c, c.Tab, a.URL)
	c.Notes = append(c.Notes, movedResult{arrived}.remarks()...)
	return err
}

type vitalsResult struct {
	URL  string `json:"url"`
	LCP  *vital `json:"lcp"`
	CLS  *vital `json:"cls"`
	INP  *vital `json:"inp"`
	FCP  *vital `json:"fcp"`
	TTFB *vital `json:"ttfb"`
}

type vital struct {
	page.Measure
	// Rating is by the limits that Google publishes for each.
	Rating string `json:"rating" enum:"good,needs-improvement,poor"`
}

func (v *vital) line(name, format, blame, absent string) string {
	if v == nil {
		return fmt.Sprintf("%-4s none: %s", name, absent)
	}
	text := fmt.Sprintf("%-4s %s (%s)", name, strings.TrimSpace(v.Bound+" "+fmt.Sprintf(format, v.Value)), v.Rating)
	if v.Element != nil {
		text += ", " + blame + ": " + v.Element.Label
	}
	return text
}

func (r vitalsResult) Text() string {
	const ms, unpainted = "%.0f ms", "Chrome has timed no text or picture"
	return strings.Join([]string{
		r.LCP.line("LCP", ms, "largest", unpainted),
		r.CLS.line("CLS", "%.3f", "moved", ""),
		r.INP.line("INP", ms, "slowest", "nothing has been clicked or typed yet"),
		r.FCP.line("FCP", ms, "", unpainted),
		r.TTFB.line("TTFB", ms, "", "no server has sent this page"),
	}, "\n")
}

func vitals(ctx context.Context, c *Call, args OpenedFirst) (vitalsResult, error) {
	if err := args.open(ctx, c); err != nil {
		return vitalsResult{}, err
	}
	ctx, stop := c.Tab.WhileResponsive(ctx)
	defer stop()
	measures, err := c.Tab.Vitals(ctx)
	rated := func(name string, good, poor float64) *vital {
		measure, measured := measures[name]
		if !measured {
			return nil
		}
		return &vital{measure, either(measure.Value <= good, "good", either(measure.Value <= poor, "needs-improvement", "poor"))}
	}
	return vitalsResult{
		c.Tab.URL(), rated("lcp", 2500, 4000), rated("cls", 0.1, 0.25), rated("inp", 200, 500), rated("fcp", 1800, 3000), rated("ttfb", 800, 1800),
	}, err
}
