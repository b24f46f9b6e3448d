package paint

import (
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
)

// Shade makes an image by asking for each pixel's colour. The origin of x and y is
// the image's middle.
func Shade(width, height int, at func(x, y float64) Color) *ebiten.Image {
	pixels := make([]byte, 0, 4*width*height)
	for row := range height {
		for column := range width {
			r, g, b, a := at(float64(2*column+1-width)/2, float64(2*row+1-height)/2).RGBA()
			pixels = append(pixels, byte(r>>8), byte(g>>8), byte(b>>8), byte(a>>8))
		}
	}
	img := ebiten.NewImage(width, height)
	img.WritePixels(pixels)
	return img
}

// BoxDistance returns how far x, y lies outside a rounded box that is centred on
// the origin. It is negative inside.
func BoxDistance(x, y, width, height, radius float64) float64 {
	x, y = math.Abs(x)-width/2+radius, math.Abs(y)-height/2+radius
	return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - radius
}

// Cover returns how much of a pixel a shape covers whose edge is that far away.
func Cover(distance float64) float64 { return Clamp(0.5 - distance) }

// Sprite draws img with its middle at x, y, scaled and multiplied by tint.
func Sprite(dst, img *ebiten.Image, x, y, scale float64, tint color.Color) {
	size := img.Bounds().Size()
	width, height := float64(size.X)*scale, float64(size.Y)*scale
	stretch(dst, img, x-width/2, y-height/2, width, height, tint)
}

func stretch(dst, img *ebiten.Image, x, y, width, height float64, tint color.Color) {
	size := img.Bounds().Size()
	op := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	if size.X == 1 || float64(size.X) == width && x == math.Floor(x) && y == math.Floor(y) {
		op.Filter = ebiten.FilterNearest // sharp, and far cheaper with no graphics card
	}
	op.GeoM.Scale(width/float64(size.X), height/float64(size.Y))
	op.GeoM.Translate(x, y)
	op.ColorScale.ScaleWithColor(tint)
	dst.DrawImage(img, &op)
}

var pixel = sync.OnceValue(func() *ebiten.Image {
	return Shade(1, 1, func(_, _ float64) Color { return White })
})

// Rect fills a rectangle, given its top left corner.
func Rect(dst *ebiten.Image, x, y, width, height float64, c color.Color) {
	stretch(dst, pixel(), x, y, width, height, c)
}

// corners holds a disc for each radius that Panel has drawn.
var corners = map[int]*ebiten.Image{}

// Panel fills a rounded rectangle, given its top left corner. It keeps to whole
// pixels, so that its parts meet without seams.
func Panel(dst *ebiten.Image, x, y, width, height, radius float64, c color.Color) {
	x, y, width, height = math.Round(x), math.Round(y), math.Round(width), math.Round(height)
	r := math.Floor(min(radius, width/2, height/2))
	Rect(dst, x, y+r, width, height-2*r, c)
	n := int(r)
	if n < 1 {
		return
	}
	Rect(dst, x+r, y, width-2*r, r, c)
	Rect(dst, x+r, y+height-r, width-2*r, r, c)
	if corners[n] == nil {
		corners[n] = Shade(2*n, 2*n, func(x, y float64) Color { return White.Fade(Cover(math.Hypot(x, y) - r)) })
	}
	for _, at := range [...]image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
		quarter := corners[n].SubImage(image.Rect(0, 0, n, n).Add(at.Mul(n))).(*ebiten.Image)
		stretch(dst, quarter, x+float64(at.X)*(width-r), y+float64(at.Y)*(height-r), r, r, c)
	}
}
