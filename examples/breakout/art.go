package main

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/ptr"
)

type shape int

const (
	skyShape shape = iota
	brickShape
	capsuleShape
	paddleShape
	dotShape
	glowShape
	haloShape
	armorShape
	lockShape
	keyShape
	sparkleShape
)

// key names an image. The name is what the world holds: a sky, a colour or a prize.
type key struct {
	shape shape
	name  string
	width int
}

// art makes each image when it is first drawn, and frees them between levels.
type art struct {
	cache *ptr.Cache[key, *ebiten.Image]
	sky   string
}

func newArt(warn func(string)) *art {
	load := func(k key) (*ebiten.Image, error) {
		img, known := makeImage(k)
		if !known {
			warn(fmt.Sprintf("The level asks for %q, which has no picture", k.name))
		}
		return img, nil
	}
	return &art{cache: ptr.NewCache(load, (*ebiten.Image).Deallocate)}
}

func (a *art) draw(dst *ebiten.Image, k key, x, y, scale float64, tint paint.Color) {
	img, err := a.cache.Get(k)
	if err != nil {
		return // the window is closing
	}
	defer img.Release()
	paint.Sprite(dst, img.Get(), x, y, scale, tint)
}

// keepSky frees the last level's images when the sky changes. If a rewind brings
// that level back, its keys simply load them again.
func (a *art) keepSky(name string) {
	if name != a.sky {
		a.sky = name
		a.cache.Trim()
	}
}

func (a *art) close() { a.cache.Close() }
