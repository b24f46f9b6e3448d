package main

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"

	"github.com/biota/biota/fixed"
)

const pictureRadius = 32

// The pictures are white, and are coloured as they are drawn.
var (
	disc = picture(func(r, _ float64) float64 { return (1 - r) * pictureRadius })
	glow = picture(func(r, _ float64) float64 { return math.Pow(max(1-r, 0), 2) })
	star = picture(func(r, angle float64) float64 {
		fromPoint := math.Abs(math.Remainder(angle, 2*math.Pi/5))
		return (0.37 - r*math.Sin(fromPoint+0.38)) * pictureRadius
	})
)

// picture returns an image that is made on first use. opacity is given each pixel's distance
// from the middle, which is 1 at the edge, and its direction.
func picture(opacity func(r, angle float64) float64) func() *ebiten.Image {
	return sync.OnceValue(func() *ebiten.Image {
		img := image.NewAlpha(image.Rect(0, 0, 2*pictureRadius, 2*pictureRadius))
		for i := range img.Pix {
			x, y := float64(i%img.Stride)+0.5-pictureRadius, float64(i/img.Stride)+0.5-pictureRadius
			img.Pix[i] = uint8(255 * min(max(opacity(math.Hypot(x, y)/pictureRadius, math.Atan2(y, x)), 0), 1))
		}
		return ebiten.NewImageFromImage(img)
	})
}

// stamp draws a picture with its middle at pos.
func stamp(screen, img *ebiten.Image, pos fixed.Vec2, radius, angle float64, c color.Color) {
	op := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	op.GeoM.Translate(-pictureRadius, -pictureRadius)
	op.GeoM.Scale(radius/pictureRadius, radius/pictureRadius)
	op.GeoM.Rotate(angle)
	op.GeoM.Translate(pos.Float64())
	op.ColorScale.ScaleWithColor(c)
	screen.DrawImage(img, &op)
}

func fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

var font, _ = text.NewGoTextFaceSource(bytes.NewReader(gobold.TTF)) // it is compiled in, and valid

// write draws a line of text with its middle at x, y.
func write(screen *ebiten.Image, line string, x, y, size float64, c color.Color) {
	var op text.DrawOptions
	op.PrimaryAlign, op.SecondaryAlign = text.AlignCenter, text.AlignCenter
	op.GeoM.Translate(x, y)
	op.ColorScale.ScaleWithColor(c)
	text.Draw(screen, line, &text.GoTextFace{Source: font, Size: size}, &op)
}
