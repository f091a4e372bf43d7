package pixels

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"
)

func picture(width, height int, ink uint8, boxes ...image.Rectangle) image.Image {
	p := image.NewRGBA(image.Rect(0, 0, width, height))
	for _, box := range boxes {
		draw.Draw(p, box, image.NewUniform(color.Gray{Y: ink}), image.Point{}, draw.Src)
	}
	return p
}

func TestCompare(t *testing.T) {
	small, near, far := image.Rect(2, 2, 4, 4), image.Rect(20, 20, 22, 22), image.Rect(70, 70, 80, 80)
	for name, c := range map[string]struct {
		after     image.Image
		threshold float64
		want      []Region
	}{
		"clear is white":          {picture(100, 100, 255, far), 0, nil},
		"within the threshold":    {picture(100, 100, 230, far), 0.1, nil},
		"beyond the threshold":    {picture(100, 100, 229, far), 0.1, []Region{{far, 100}}},
		"neighbours join":         {picture(100, 100, 0, small, near, far), 0.1, []Region{{far, 100}, {small.Union(near), 8}}},
		"what only one has":       {picture(100, 110, 0), 1, []Region{{image.Rect(0, 100, 100, 110), 1000}}},
		"what only the other has": {picture(90, 100, 0), 1, []Region{{image.Rect(90, 0, 100, 100), 1000}}},
	} {
		if got := Compare(picture(100, 100, 0), c.after, c.threshold); !slices.Equal(got.Regions, c.want) {
			t.Errorf("%s: got %v, want %v", name, got.Regions, c.want)
		}
	}
	d := Compare(picture(100, 100, 0), picture(100, 100, 0, small, near), 0)
	if d.Count != 8 || !d.Touches(image.Rect(-5, -5, 3, 3)) || d.Touches(image.Rect(4, 4, 20, 20)) {
		t.Errorf("%d pixels differ, or not those that were drawn", d.Count)
	}
}
