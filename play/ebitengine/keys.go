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
	tapped  []ebiten.Key
	clicked []ebiten.MouseButton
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

// MouseDown is Down for a mouse button.
func (k *Keys) MouseDown(button ebiten.MouseButton) bool {
	return ebiten.IsMouseButtonPressed(button) || slices.Contains(k.clicked, button)
}

func (k *Keys) poll() {
	k.tapped = inpututil.AppendJustPressedKeys(k.tapped)
	for button := range ebiten.MouseButtonMax + 1 {
		if inpututil.IsMouseButtonJustPressed(button) {
			k.clicked = append(k.clicked, button)
		}
	}
}

func (k *Keys) forget() { k.tapped, k.clicked = k.tapped[:0], k.clicked[:0] }

// pressed reports whether any of the keys went down in this frame.
func pressed(keys ...ebiten.Key) bool { return slices.ContainsFunc(keys, inpututil.IsKeyJustPressed) }
