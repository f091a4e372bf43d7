package command

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	_ "image/jpeg" // a baseline may be one
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/pixels"
	"skeg/internal/snapshot"
)

const (
	// maxCompared bounds the memory of a comparison, which holds five pictures of four bytes a pixel.
	maxCompared = 50_000_000
	// The text lists so many regions, and so many controls. JSON has them all.
	listedRegions, listedControls = 5, 20
)

func diffScreenshotCommand() *Command {
	return define(Spec{
		Name: "diff screenshot", Topic: See, Kind: guard.Snapshot, ReadOnly: true, PageText: true, Limit: LoadLimit,
		Summary: "Compare the page with a saved screenshot: how much differs, where, and which controls are there.",
		Details: "Take the baseline with screenshot and the same --full or selector. A difference is no failure: read match in the JSON.",
	}, diffScreenshot)
}

type diffPictureArgs struct {
	Baseline  string   `json:"baseline" flag:"baseline,b" path:"read" jsonschema:"the PNG or JPEG to compare with"`
	Output    string   `json:"output,omitempty" flag:"output,o" path:"write" jsonschema:"the PNG to draw the differences in; by default a temporary file"`
	Threshold *float64 `json:"threshold,omitempty" flag:"threshold,t" jsonschema:"how far apart two colours may be, from 0 to 1; by default 0.1"`
	Selector  string   `json:"selector,omitempty" flag:"selector,s" is:"selector" jsonschema:"a ref or selector to crop to"`
	Full      bool     `json:"full,omitempty" flag:"full,f" jsonschema:"the whole page, not only the viewport"`
}

type (
	diffPictureResult struct {
		Match              bool          `json:"match"`
		MismatchPercentage float64       `json:"mismatchPercentage"`
		DifferentPixels    int           `json:"differentPixels"`
		TotalPixels        int           `json:"totalPixels"`
		DimensionMismatch  *sizeMismatch `json:"dimensionMismatch,omitempty"`
		DiffPath           string        `json:"diffPath,omitempty"`
		// Regions are in the picture's pixels, and Controls are those with a pixel that differs.
		Regions  []page.Box  `json:"regions"`
		Controls []page.Mark `json:"controls"`
		faint    int
	}
	sizeMismatch struct {
		Expected pictureSize `json:"expected"`
		Actual   pictureSize `json:"actual"`
	}
	pictureSize struct {
		Width  int `json:"width"`
		Height int `json:"height"`
	}
)

func (s pictureSize) String() string { return fmt.Sprintf("%d×%d", s.Width, s.Height) }

func (r diffPictureResult) Text() string {
	if r.Match && r.faint > 0 {
		return snapshot.Count(r.faint, "pixel") + " changed by less than the threshold, and none by more; --threshold 0 shows them"
	} else if r.Match {
		return "No pixel differs"
	}
	share := either(r.MismatchPercentage < 0.01, "Under 0.01", fmt.Sprintf("%.2f", r.MismatchPercentage))
	lines := []string{fmt.Sprintf("%s%% differs: %d of %d pixels", share, r.DifferentPixels, r.TotalPixels)}
	if sizes := r.DimensionMismatch; sizes != nil {
		lines = append(lines, fmt.Sprintf("size: %s, and the baseline is %s", sizes.Actual, sizes.Expected))
	}
	lines = append(lines, firstOf(r.Regions, listedRegions, "region", func(b page.Box) string {
		return fmt.Sprintf("%g×%g at %g,%g", b.Width, b.Height, b.X, b.Y)
	})...)
	lines = append(lines, firstOf(r.Controls, listedControls, "control", func(m page.Mark) string {
		return snapshot.Line{Role: m.Role, Name: m.Name, Ref: m.Number}.Label()
	})...)
	return strings.Join(append(lines, "picture: "+r.DiffPath), "\n  ")
}

func firstOf[T any](entries []T, most int, noun string, text func(T) string) []string {
	lines := mapped(entries[:min(most, len(entries))], func(entry T) string { return noun + ": " + text(entry) })
	if more := len(entries) - most; more > 0 {
		lines = append(lines, "and "+snapshot.Count(more, "more "+noun)+"; --json lists them")
	}
	return lines
}

func diffScreenshot(ctx context.Context, c *Call, args diffPictureArgs) (result diffPictureResult, err error) {
	threshold, shot := *cmp.Or(args.Threshold, new(0.1)), page.Shot{Full: args.Full}
	if threshold < 0 || threshold > 1 {
		return result, fault.New(fault.BadArgument, `"threshold" must be from 0 to 1, not %g`, threshold)
	}
	if shot.Target, err = c.optionalTarget(args.Selector); err != nil {
		return result, err
	}
	before, err := readBaseline(c.path(args.Baseline), c.path(args.Output))
	if err != nil {
		return result, err
	}
	taken, err := c.Tab.Screenshot(ctx, shot)
	if err != nil {
		return result, err
	}
	after, err := decodePicture(bytes.NewReader(taken), "the screenshot", before.Bounds().Size())
	if err != nil {
		return result, err
	}
	difference := pixels.Compare(before, after, threshold)
	if result = inFigures(difference, before.Bounds(), after.Bounds()); !result.Match {
		if result.Controls, err = controlsIn(ctx, c.Tab, shot, difference); err != nil {
			return result, err
		}
	} else if result.faint = pixels.Compare(before, after, 0).Count; args.Output == "" {
		return result, nil
	}
	mode := shareable
	if args.Output == "" {
		args.Output, mode = filepath.Join(os.TempDir(), fmt.Sprintf("diff-%d.png", time.Now().UnixNano())), private
	}
	var drawn bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&drawn, difference.Picture); err != nil {
		return result, err
	}
	result.DiffPath = c.path(args.Output)
	return result, writeFile(result.DiffPath, &drawn, mode)
}

func inFigures(d pixels.Difference, before, after image.Rectangle) diffPictureResult {
	total := d.Picture.Rect.Dx() * d.Picture.Rect.Dy()
	result := diffPictureResult{
		Match: d.Count == 0, MismatchPercentage: 100 * float64(d.Count) / float64(total), DifferentPixels: d.Count, TotalPixels: total,
		Regions: []page.Box{}, Controls: []page.Mark{},
	}
	if before != after {
		result.DimensionMismatch = &sizeMismatch{pictureSize{before.Dx(), before.Dy()}, pictureSize{after.Dx(), after.Dy()}}
	}
	for _, region := range d.Regions {
		box := region.Box
		result.Regions = append(result.Regions, page.Box{X: float64(box.Min.X), Y: float64(box.Min.Y), Width: float64(box.Dx()), Height: float64(box.Dy())})
	}
	return result
}

func controlsIn(ctx context.Context, t *page.Tab, shot page.Shot, d pixels.Difference) ([]page.Mark, error) {
	controls, err := t.PicturedControls(ctx, shot)
	round := func(value float64) int { return int(math.Round(value)) }
	return slices.DeleteFunc(controls, func(m page.Mark) bool {
		return !d.Touches(image.Rect(round(m.Box.X), round(m.Box.Y), round(m.Box.X+m.Box.Width), round(m.Box.Y+m.Box.Height)))
	}), err
}

func readBaseline(path, output string) (image.Image, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.New(fault.FileError, "the baseline cannot be read: %w", err).WithNext("save one with skeg screenshot PATH")
	} else if !info.Mode().IsRegular() {
		return nil, fault.New(fault.FileError, "%s is not an ordinary file", path)
	}
	if other, err := os.Stat(output); err == nil && os.SameFile(info, other) {
		return nil, fault.New(fault.BadArgument, "the output would overwrite the baseline").WithNext("give --output another path")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.FileError, "the baseline cannot be read: %w", err)
	}
	defer file.Close()
	return decodePicture(file, path, image.Point{})
}

// decodePicture refuses a picture that is too large to lay over one of the other size.
func decodePicture(file io.Reader, name string, other image.Point) (picture image.Image, err error) {
	var head bytes.Buffer
	size, _, err := image.DecodeConfig(io.TeeReader(file, &head))
	if width, height := max(size.Width, other.X), max(size.Height, other.Y); err == nil && width*height > maxCompared {
		return nil, fault.New(fault.TooLarge, "with %s, %d×%d pixels would be compared; the limit is %d million", name, width, height, maxCompared/1_000_000).
			WithNext("compare the viewport or one element")
	}
	if err == nil {
		picture, _, err = image.Decode(io.MultiReader(&head, file))
	}
	if err != nil {
		return nil, fault.New(fault.FileError, "%s is not a whole PNG or JPEG: %w", name, err).WithNext("save one with skeg screenshot PATH")
	}
	return picture, nil
}
