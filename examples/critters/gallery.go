package main

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/ptr"
)

const (
	// detail is a picture's pixels to one of the screen's, so that it turns smoothly.
	detail = 2
	// keepSeconds is how long a picture is sure to be kept after it was last drawn.
	keepSeconds = 30
)

type pictureKey struct {
	art   rules.Art
	frame int
}

type picture struct {
	image  *ebiten.Image
	radius float64
}

// gallery turns the keys that the world holds into images. It makes each when it
// is first drawn, and frees those that have gone out of use, such as a boss's.
type gallery struct {
	cache *ptr.Cache[pictureKey, picture]
	held  map[pictureKey]ptr.Shared[picture] // those drawn since the last trim
	age   float64
}

func newGallery() *gallery {
	return &gallery{
		cache: ptr.NewCache(render, func(p picture) { p.image.Deallocate() }),
		held:  map[pictureKey]ptr.Shared[picture]{},
	}
}

func render(key pictureKey) (picture, error) {
	d, ok := drawings[key.art]
	if !ok {
		d = drawing{22, 10, unknown}
	}
	size, beat := int(2*detail*d.reach), 2*math.Pi*float64(key.frame)/rules.Frames
	image := paint.Shade(size, size, func(x, y float64) paint.Color { return d.at(point{x / detail, y / detail}, beat) })
	return picture{image, d.radius}, nil
}

func (g *gallery) get(key pictureKey) picture {
	p, ok := g.held[key]
	if !ok {
		p, _ = g.cache.Get(key) // render cannot fail
		g.held[key] = p
	}
	return p.Get()
}

// stamp says where and how a picture is drawn.
type stamp struct {
	at      point
	radius  float64
	angle   float64
	stretch float64 // how much longer than wide, beyond 1
	tint    paint.Color
}

func (g *gallery) draw(screen *ebiten.Image, key pictureKey, s stamp) {
	p := g.get(key)
	half, scale := float64(p.image.Bounds().Dx())/2, s.radius/p.radius/detail
	op := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true}
	op.GeoM.Translate(-half, -half)
	op.GeoM.Scale(scale*(1+s.stretch), scale)
	op.GeoM.Rotate(s.angle)
	op.GeoM.Translate(s.at.x, s.at.y)
	op.ColorScale.Scale(float32(s.tint.R), float32(s.tint.G), float32(s.tint.B), float32(s.tint.A))
	screen.DrawImage(p.image, &op)
}

// still draws art that has one frame.
func (g *gallery) still(screen *ebiten.Image, art rules.Art, s stamp) {
	g.draw(screen, pictureKey{art: art}, s)
}

// update now and then frees the pictures that were not drawn since the time before.
func (g *gallery) update(seconds float64) {
	if g.age += seconds; g.age > keepSeconds {
		g.age = 0
		g.cache.Trim()
		g.letGo()
	}
}

func (g *gallery) letGo() {
	for _, p := range g.held {
		p.Release()
	}
	clear(g.held)
}

func (g *gallery) close() {
	g.letGo()
	g.cache.Close()
}
