package command

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

func pictureCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "screenshot", Topic: See, Kind: guard.Snapshot, Flow: SavedWithFile, ReadOnly: true, Limit: LoadLimit,
			Summary:  "Save a picture of the viewport, the whole page or one element.",
			Details:  "A lone argument that ends like an image file is the path. Without a path, the picture goes to a temporary file.",
			Tool:     Tool{Default: true, Picture: true, Help: "Take a picture of the viewport, the whole page or one element. A snapshot is cheaper, and has the refs."},
			Examples: []string{"screenshot page.png", "screenshot --annotate refs.png", "screenshot h1 heading.jpg"},
		}, screenshot),
		define(Spec{Name: "marks", Topic: See, Kind: guard.Snapshot, ReadOnly: true, Summary: "Draw the ref numbers over the controls on screen, or take them away."}, marks),
		defineOn(Spec{Name: "highlight", Topic: Debug, Kind: guard.Get, ReadOnly: true, Summary: "Draw a box round an element for a few seconds."},
			func(ctx context.Context, c *Call, target page.Target, _ Targeted) (highlightResult, error) {
				el, err := c.Tab.Highlight(ctx, target, 3*time.Second)
				return highlightResult{true, el}, err
			}),
	}
}

type screenshotArgs struct {
	Target   string `json:"target,omitempty" arg:"SELECTOR" is:"selector" jsonschema:"a ref or selector to crop to"`
	Path     string `json:"path,omitempty" arg:"PATH" path:"write" tool:"-" jsonschema:"the file to write"`
	Full     bool   `json:"full,omitempty" flag:"full,f" jsonschema:"the whole page, not only the viewport"`
	Annotate bool   `json:"annotate,omitempty" flag:"annotate" jsonschema:"draw ref numbers on the controls"`
	Format   string `json:"format,omitempty" flag:"screenshot-format" enum:"png,jpeg" jsonschema:"by default the path's, else png"`
	Quality  *int   `json:"quality,omitempty" flag:"screenshot-quality" jsonschema:"of a JPEG, from 0 to 100; by default 80"`
	Dir      string `json:"dir,omitempty" flag:"screenshot-dir" path:"write" tool:"-" jsonschema:"the folder for a picture without a path"`
	Inline   bool   `json:"inline,omitempty" tool:"-" jsonschema:"return the picture as base64 and write no file"`
}

type screenshotResult struct {
	Path        string       `json:"path,omitempty"`
	Base64      []byte       `json:"base64,omitempty"`
	Format      string       `json:"format"`
	Annotations *[]page.Mark `json:"annotations,omitempty"`
	// Scale is the picture's pixels to a point, if that is not 1.
	Scale float64 `json:"scale,omitempty"`
}

func (r screenshotResult) Text() string {
	lines := []string{"✓ Screenshot saved to " + r.Path}
	if r.Path == "" {
		lines[0] = "✓ Screenshot taken"
	}
	if r.Scale != 0 {
		lines = append(lines, fmt.Sprintf("scale %g: divide its pixels by %[1]g to get the points that click takes", r.Scale))
	}
	if r.Annotations != nil {
		for _, mark := range *r.Annotations {
			lines = append(lines, snapshot.Line{Role: mark.Role, Name: mark.Name, Ref: mark.Number}.Label())
		}
	}
	return strings.Join(lines, "\n  ")
}

func isImagePath(word string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(word))) ||
		(filepath.IsAbs(word) && !strings.HasPrefix(word, "//")) || strings.HasPrefix(word, "./")
}

func (a screenshotArgs) targetIsPath() bool {
	return a.Path == "" && !a.Inline && isImagePath(a.Target)
}

func (a screenshotArgs) needs(n *Needs) { n.addPath(a.targetIsPath(), a.Target) }

func screenshot(ctx context.Context, c *Call, args screenshotArgs) (result screenshotResult, err error) {
	if args.targetIsPath() {
		args.Target, args.Path = "", args.Target
	}
	if extension := strings.ToLower(filepath.Ext(args.Path)); args.Format == "" && (extension == ".jpg" || extension == ".jpeg") {
		args.Format = "jpeg"
	}
	result.Format = cmp.Or(args.Format, "png")
	shot := page.Shot{Full: args.Full, JPEG: result.Format == "jpeg", Quality: *cmp.Or(args.Quality, new(80))}
	if shot.Quality < 0 || shot.Quality > 100 {
		return result, fault.New(fault.BadArgument, `"quality" must be from 0 to 100, not %d`, shot.Quality)
	}
	if shot.Target, err = c.optionalTarget(args.Target); err != nil {
		return result, err
	}
	if args.Annotate {
		defer c.Tab.HideMarks()
		drawn, err := c.Tab.ShowMarks(ctx, args.Full || shot.Target != nil)
		if err != nil {
			return result, err
		}
		result.Annotations = &drawn
	}
	picture, err := c.Tab.Screenshot(ctx, shot)
	if err != nil {
		return result, err
	}
	if scale, err := c.Tab.PixelScale(ctx, shot); err != nil {
		c.Note("the page moved on before the picture's scale could be read")
	} else if scale != 1 {
		result.Scale = scale
	}
	mode := shareable
	if args.Path == "" {
		if result.Base64 = picture; args.Inline {
			return result, nil
		}
		args.Path, mode = filepath.Join(cmp.Or(args.Dir, os.TempDir()), fmt.Sprintf("screenshot-%d.%s", time.Now().UnixNano(), result.Format)), private
	}
	result.Path = c.path(args.Path)
	return result, writeFile(result.Path, bytes.NewReader(picture), mode)
}

type marksArgs struct {
	Show *bool `json:"show,omitempty" arg:"on|off" jsonschema:"whether to draw them; by default on"`
}

type marksResult struct {
	Marks []page.Mark `json:"marks"`
}

func (r marksResult) Text() string {
	return "✓ " + snapshot.Count(len(r.Marks), "number") + " showing"
}

func marks(ctx context.Context, c *Call, args marksArgs) (marksResult, error) {
	if c.Tab.HideMarks(); args.Show != nil && !*args.Show {
		return marksResult{[]page.Mark{}}, nil
	}
	drawn, err := c.Tab.ShowMarks(ctx, false)
	return marksResult{drawn}, err
}

type highlightResult struct {
	Highlighted bool         `json:"highlighted"`
	Element     page.Element `json:"element"`
}

func (r highlightResult) Text() string { return "✓ Highlighted " + r.Element.Label }
