package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/play/ebitengine"
)

func (v *view) input(f ebitengine.Frame, _ int) rules.Input {
	keys := f.Keys
	in := rules.Input{
		Launch:  keys.Down(ebiten.KeySpace, ebiten.KeyArrowUp, ebiten.KeyW) || keys.MouseDown(ebiten.MouseButtonLeft),
		Restart: keys.Down(ebiten.KeyR),
	}
	if keys.Down(ebiten.KeyArrowLeft, ebiten.KeyA) {
		in.Move -= rules.KeyMove
	}
	if keys.Down(ebiten.KeyArrowRight, ebiten.KeyD) {
		in.Move += rules.KeyMove
	}
	if x, steering := v.mouse.read(in.Move != 0); steering {
		for _, paddle := range biota.All[rules.Paddle](f.World).Read() {
			in.Move = int8(min(max(x-paddle.Pos.X.Int(), -rules.MaxMove), rules.MaxMove))
		}
	}
	return in
}

// mouse steers from when it moves until a key does.
type mouse struct {
	x              int
	seen, steering bool
}

// read returns the pointer's place across the field.
func (m *mouse) read(keyMoved bool) (x int, steering bool) {
	x, _ = ebiten.CursorPosition()
	m.steering = !keyMoved && (m.steering || m.seen && x != m.x)
	m.x, m.seen = x, true
	return x - panelWidth, m.steering
}
