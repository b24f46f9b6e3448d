// Package ui has the boxes, text and controls of what the window shows over a game.
package ui

import (
	"bytes"
	"image/color"
	"math"
	"sort"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
)

// The palette.
var (
	White  = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	Shadow = color.NRGBA{0x07, 0x0a, 0x18, 0xff}
	Dim    = color.NRGBA{0x9a, 0xa5, 0xce, 0xff}
	Accent = color.NRGBA{0x5e, 0xe6, 0xff, 0xff}
	Green  = color.NRGBA{0x6c, 0xf0, 0x9c, 0xff}
	Amber  = color.NRGBA{0xff, 0xc2, 0x47, 0xff}
)

// Fade returns c at a share of its opacity, which is kept from 0 to 1.
func Fade(c color.NRGBA, share float64) color.NRGBA {
	c.A = uint8(float64(c.A) * min(max(share, 0), 1))
	return c
}

// Box is a rectangle, by its top left corner and its size.
type Box struct{ X, Y, W, H float64 }

// Whole returns the box that covers an image.
func Whole(img *ebiten.Image) Box {
	r := img.Bounds()
	return Box{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}

// Middle returns the box's middle.
func (b Box) Middle() (x, y float64) { return b.X + b.W/2, b.Y + b.H/2 }

// Inset returns the box with each side moved inwards.
func (b Box) Inset(by float64) Box { return Box{b.X + by, b.Y + by, b.W - 2*by, b.H - 2*by} }

// Centered returns a box of the given size around b's middle.
func (b Box) Centered(w, h float64) Box { return Box{b.X + (b.W-w)/2, b.Y + (b.H-h)/2, w, h} }

// CutTop removes a strip and a gap from the top of the box, and returns the strip.
func (b *Box) CutTop(height, gap float64) Box {
	strip := Box{b.X, b.Y, b.W, height}
	b.Y, b.H = b.Y+height+gap, b.H-height-gap
	return strip
}

// CutBottom is CutTop for the bottom.
func (b *Box) CutBottom(height, gap float64) Box {
	b.H -= height + gap
	return Box{b.X, b.Y + b.H + gap, b.W, height}
}

// CutLeft is CutTop for the left side.
func (b *Box) CutLeft(width, gap float64) Box {
	strip := Box{b.X, b.Y, width, b.H}
	b.X, b.W = b.X+width+gap, b.W-width-gap
	return strip
}

// CutRight is CutTop for the right side.
func (b *Box) CutRight(width, gap float64) Box {
	b.W -= width + gap
	return Box{b.X + b.W + gap, b.Y, width, b.H}
}

func (b Box) holds(x, y int) bool {
	return float64(x) >= b.X && float64(x) < b.X+b.W && float64(y) >= b.Y && float64(y) < b.Y+b.H
}

// Fill paints the box.
func (b Box) Fill(dst *ebiten.Image, c color.Color) {
	vector.FillRect(dst, float32(b.X), float32(b.Y), float32(b.W), float32(b.H), c, false)
}

// discs holds a white disc for each radius that has been drawn.
var discs = map[float64]*ebiten.Image{}

// Round paints the box with rounded corners. It cuts a disc into nine and stretches the middle
// parts, which costs far less than a smooth path where there is no graphics card.
func (b Box) Round(dst *ebiten.Image, radius float64, c color.Color) {
	x, y, w, h := math.Round(b.X), math.Round(b.Y), math.Round(b.W), math.Round(b.H)
	r := math.Floor(min(radius, w/2, h/2))
	if r < 1 {
		b.Fill(dst, c)
		return
	}
	if discs[r] == nil {
		discs[r] = ebiten.NewImage(int(2*r), int(2*r))
		vector.FillCircle(discs[r], float32(r), float32(r), float32(r), color.White, true)
	}
	var tint ebiten.ColorScale
	tint.ScaleWithColor(c)
	var vertices []ebiten.Vertex
	var indices []uint16
	from := [4]float64{0, r, r, 2 * r}
	for row, toY := range [4]float64{y, y + r, y + h - r, y + h} {
		for column, toX := range [4]float64{x, x + r, x + w - r, x + w} {
			if i := uint16(len(vertices)); row < 3 && column < 3 {
				indices = append(indices, i, i+1, i+4, i+1, i+5, i+4)
			}
			vertices = append(vertices, ebiten.Vertex{
				DstX: float32(toX), DstY: float32(toY), SrcX: float32(from[column]), SrcY: float32(from[row]),
				ColorR: tint.R(), ColorG: tint.G(), ColorB: tint.B(), ColorA: tint.A(),
			})
		}
	}
	dst.DrawTriangles(vertices, indices, discs[r], &ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha})
}

// Card paints the box as a dark panel with a fine edge.
func (b Box) Card(dst *ebiten.Image, opacity float64) {
	b.Inset(-1).Round(dst, 13, Fade(Dim, 0.35*opacity))
	b.Round(dst, 12, Fade(Shadow, 0.92*opacity))
}

// Font is one of the Go fonts.
type Font int

// The fonts.
const (
	Plain Font = iota
	Bold
	Mono
)

// Which part of a text is at the given x, if not its start.
const (
	Center = text.AlignCenter
	Right  = text.AlignEnd
)

var sources = sync.OnceValue(func() (parsed []*text.GoTextFaceSource) {
	for _, ttf := range [][]byte{Plain: gomedium.TTF, Bold: gobold.TTF, Mono: gomono.TTF} {
		source, err := text.NewGoTextFaceSource(bytes.NewReader(ttf))
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		parsed = append(parsed, source)
	}
	return parsed
})

// Pen is how text is written. With no Color it is white.
type Pen struct {
	Font  Font
	Size  float64 // in pixels
	Color color.Color
	Align text.Align
}

func (p Pen) face() text.Face { return &text.GoTextFace{Source: sources()[p.Font], Size: p.Size} }

// Width returns how wide a line would be.
func (p Pen) Width(line string) float64 {
	width, _ := text.Measure(line, p.face(), 0)
	return width
}

// Write draws a line with its middle at the height y.
func (p Pen) Write(dst *ebiten.Image, line string, x, y float64) {
	op := text.DrawOptions{LayoutOptions: text.LayoutOptions{PrimaryAlign: p.Align, SecondaryAlign: text.AlignCenter}}
	op.GeoM.Translate(x, y)
	if p.Color != nil {
		op.ColorScale.ScaleWithColor(p.Color)
	}
	text.Draw(dst, line, p.face(), &op)
}

// Fit returns the line, cut short with an ellipsis if it is wider than width.
func (p Pen) Fit(line string, width float64) string {
	if p.Width(line) <= width {
		return line
	}
	runes := []rune(line)
	return string(runes[:p.fitting(runes, width-p.Width("…"))]) + "…"
}

// Wrap breaks text into lines no wider than width, at spaces where it can.
func (p Pen) Wrap(text string, width float64) (lines []string) {
	for runes := []rune(text); len(runes) > 0; {
		n := max(1, p.fitting(runes, width))
		for end := n; n < len(runes) && end > n/2; end-- {
			if runes[end] == ' ' {
				n = end + 1
				break
			}
		}
		lines, runes = append(lines, string(runes[:n])), runes[n:]
	}
	return lines
}

// fitting returns how many of the runes fit in width.
func (p Pen) fitting(runes []rune, width float64) int {
	return sort.Search(len(runes), func(n int) bool { return p.Width(string(runes[:n+1])) > width })
}
