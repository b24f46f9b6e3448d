package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// Keys is the keyboard and the mouse's button as one tick sees them. Not every
// frame runs a tick, so it keeps a tap until one has.
//
// The shell takes P, Escape, Backspace, M, F5, F9 and F11.
type Keys struct {
	tapped  []ebiten.Key
	clicked bool
}

// Down reports whether any of the keys is held, or was tapped since the last tick.
func (k *Keys) Down(keys ...ebiten.Key) bool {
	return slices.ContainsFunc(keys, func(key ebiten.Key) bool {
		return ebiten.IsKeyPressed(key) || slices.Contains(k.tapped, key)
	})
}

// Clicked is Down for the left mouse button.
func (k *Keys) Clicked() bool {
	return k.clicked || ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
}

func (k *Keys) poll() {
	k.tapped = inpututil.AppendJustPressedKeys(k.tapped)
	k.clicked = k.clicked || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
}

func (k *Keys) forget() { k.tapped, k.clicked = k.tapped[:0], false }

// pressed reports whether any of the keys went down in this frame.
func pressed(keys ...ebiten.Key) bool { return slices.ContainsFunc(keys, inpututil.IsKeyJustPressed) }
