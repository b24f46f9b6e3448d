package ebitengine

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

func TestTapCountsUntilATickHasSeenIt(t *testing.T) {
	keys := Keys{tapped: []ebiten.Key{ebiten.KeyA}, clicked: []ebiten.MouseButton{ebiten.MouseButtonRight}}
	keys.poll() // a frame with no tick
	if !keys.Down(ebiten.KeyLeft, ebiten.KeyA) || !keys.MouseDown(ebiten.MouseButtonRight) {
		t.Error("a tap was lost before the tick")
	}
	if keys.Down(ebiten.KeyD) || keys.MouseDown(ebiten.MouseButtonLeft) {
		t.Error("something that was not tapped is down")
	}
	if keys.forget(); keys.Down(ebiten.KeyA) || keys.MouseDown(ebiten.MouseButtonRight) {
		t.Error("a tap counts for a second tick")
	}
}

func TestOppositeKeysCancelOut(t *testing.T) {
	const less, more = ebiten.KeyA, ebiten.KeyD
	for _, c := range []struct {
		tapped []ebiten.Key
		want   int
	}{{nil, 0}, {[]ebiten.Key{less}, -1}, {[]ebiten.Key{more}, 1}, {[]ebiten.Key{less, more}, 0}} {
		keys := Keys{tapped: c.tapped}
		if got := keys.Axis(less, more); got != c.want {
			t.Errorf("with %v the axis is %d, want %d", c.tapped, got, c.want)
		}
	}
}
