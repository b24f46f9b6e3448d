// Package paint draws text and shapes for the games, and makes images from code.
package paint

import (
	"bytes"
	"image/color"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
)

// Font is one of the Go fonts.
type Font int

// The fonts.
const (
	Plain Font = iota
	Bold
	Title
	Mono
)

// Align says which part of a text is at the given x.
type Align = text.Align

// The alignments.
const (
	Left   = text.AlignStart
	Center = text.AlignCenter
	Right  = text.AlignEnd
)

var fonts = [...]func() *text.GoTextFaceSource{
	Plain: parseOnce(gomedium.TTF),
	Bold:  parseOnce(gobold.TTF),
	Title: parseOnce(gobolditalic.TTF),
	Mono:  parseOnce(gomono.TTF),
}

func parseOnce(ttf []byte) func() *text.GoTextFaceSource {
	return sync.OnceValue(func() *text.GoTextFaceSource {
		source, err := text.NewGoTextFaceSource(bytes.NewReader(ttf))
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		return source
	})
}

// Style is how a text looks.
type Style struct {
	Font  Font
	Size  float64     // in pixels
	Color color.Color // white if nil
	Align Align
}

func (s Style) face() text.Face { return &text.GoTextFace{Source: fonts[s.Font](), Size: s.Size} }

// Width returns how wide Text would draw str.
func (s Style) Width(str string) float64 {
	width, _ := text.Measure(str, s.face(), 0)
	return width
}

// Text draws str, of one line or more, with its middle at the height y.
func Text(dst *ebiten.Image, str string, x, y float64, s Style) {
	var op text.DrawOptions
	op.GeoM.Translate(x, y)
	op.PrimaryAlign, op.SecondaryAlign, op.LineSpacing = s.Align, text.AlignCenter, 1.4*s.Size
	if s.Color != nil {
		op.ColorScale.ScaleWithColor(s.Color)
	}
	text.Draw(dst, str, s.face(), &op)
}
