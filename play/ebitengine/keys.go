package ebitengine

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// Keys is the keyboard and the mouse's buttons as one tick sees them. Not every
// frame runs a tick, so it keeps a tap until one has.
//
// The window takes the keys of each [play.Feature] that the game keeps.
type Keys struct {
	tapped                []ebiten.Key
	clicked, rightClicked bool
}

// Down reports whether any of the keys is held, or was tapped since the last tick.
func (k *Keys) Down(keys ...ebiten.Key) bool {
	return slices.ContainsFunc(keys, func(key ebiten.Key) bool {
		return ebiten.IsKeyPressed(key) || slices.Contains(k.tapped, key)
	})
}

// Axis returns -1 if only the first key is Down, 1 if only the second is, and otherwise 0.
func (k *Keys) Axis(less, more ebiten.Key) (axis int) {
	if k.Down(less) {
		axis--
	}
	if k.Down(more) {
		axis++
	}
	return axis
}

// Clicked is Down for the left mouse button.
func (k *Keys) Clicked() bool {
	return k.clicked || ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
}

// RightClicked is Down for the right mouse button.
func (k *Keys) RightClicked() bool {
	return k.rightClicked || ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight)
}

func (k *Keys) poll() {
	k.tapped = inpututil.AppendJustPressedKeys(k.tapped)
	k.clicked = k.clicked || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	k.rightClicked = k.rightClicked || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonRight)
}

func (k *Keys) forget() { *k = Keys{tapped: k.tapped[:0]} }

// pressed reports whether any of the keys went down in this frame.
func pressed(keys ...ebiten.Key) bool { return slices.ContainsFunc(keys, inpututil.IsKeyJustPressed) }
