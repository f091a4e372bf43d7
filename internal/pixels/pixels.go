// Package pixels compares two pictures. It is pure Go and knows no browser.
package pixels

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"slices"
)

// cell is the side of the squares that differences are gathered in. Squares that touch make one region.
const cell = 16

// Difference is where two pictures differ. They are laid top left on top left, and what only one covers differs.
type Difference struct {
	// Picture is the newer one made pale, with what differs in red.
	Picture *image.RGBA
	Count   int
	// Regions hold every pixel that differs. The one with the most comes first.
	Regions []Region
}

// Region is a box round neighbouring pixels that differ.
type Region struct {
	Box   image.Rectangle
	Count int
}

func (r *Region) add(other Region) { r.Box, r.Count = r.Box.Union(other.Box), r.Count+other.Count }

// red is no pale colour, so the picture also tells which pixels differ.
var red = color.RGBA{R: 255, A: 255}

// Compare counts a pixel if its colours are further apart than threshold, where 1 is from black to white.
func Compare(before, after image.Image, threshold float64) Difference {
	old, now := onWhite(before), onWhite(after)
	whole, common := old.Rect.Union(now.Rect), old.Rect.Intersect(now.Rect)
	d, cells := Difference{Picture: image.NewRGBA(whole)}, map[image.Point]*Region{}
	limit := threshold * threshold * 3 * 255 * 255
	for y := range whole.Dy() {
		for x := range whole.Dx() {
			at, colour := image.Pt(x, y), now.RGBAAt(x, y)
			if at.In(common) && float64(squaredDistance(old.RGBAAt(x, y), colour)) <= limit {
				d.Picture.SetRGBA(x, y, pale(colour))
				continue
			}
			d.Picture.SetRGBA(x, y, red)
			d.Count++
			if cells[at.Div(cell)] == nil {
				cells[at.Div(cell)] = &Region{}
			}
			cells[at.Div(cell)].add(Region{image.Rect(x, y, x+1, y+1), 1})
		}
	}
	d.Regions = joined(cells)
	return d
}

// Touches reports whether any pixel in the box differs.
func (d Difference) Touches(box image.Rectangle) bool {
	box = box.Intersect(d.Picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if d.Picture.RGBAAt(x, y) == red {
				return true
			}
		}
	}
	return false
}

func onWhite(picture image.Image) *image.RGBA {
	flat := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, picture, picture.Bounds().Min, draw.Over)
	return flat
}

func squaredDistance(a, b color.RGBA) int {
	red, green, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return red*red + green*green + blue*blue
}

func pale(c color.RGBA) color.RGBA { return color.RGBA{192 + c.R/4, 192 + c.G/4, 192 + c.B/4, 255} }

// joined empties cells.
func joined(cells map[image.Point]*Region) (regions []Region) {
	for first := range cells {
		var region Region
		for open := []image.Point{first}; len(open) > 0; {
			at := open[len(open)-1]
			if open = open[:len(open)-1]; cells[at] == nil {
				continue
			}
			region.add(*cells[at])
			delete(cells, at)
			for i := range 9 {
				open = append(open, at.Add(image.Pt(i%3-1, i/3-1)))
			}
		}
		regions = append(regions, region)
	}
	slices.SortFunc(regions, func(a, b Region) int {
		return cmp.Or(b.Count-a.Count, a.Box.Min.Y-b.Box.Min.Y, a.Box.Min.X-b.Box.Min.X)
	})
	return regions
}
