package main

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/play/ebitengine"
)

// keymap is one player's corner of the keyboard.
type keymap struct {
	up, left, down, right, fire, dash ebiten.Key
	help                              string
}

var keymaps = [rules.MaxPlayers]keymap{
	{ebiten.KeyW, ebiten.KeyA, ebiten.KeyS, ebiten.KeyD, ebiten.KeySpace, ebiten.KeyShiftLeft,
		"WASD moves  ·  Space or the mouse fires  ·  Left Shift dashes"},
	{ebiten.KeyArrowUp, ebiten.KeyArrowLeft, ebiten.KeyArrowDown, ebiten.KeyArrowRight, ebiten.KeyEnter, ebiten.KeyShiftRight,
		"Arrows move  ·  Enter fires  ·  Right Shift dashes"},
	{ebiten.KeyI, ebiten.KeyJ, ebiten.KeyK, ebiten.KeyL, ebiten.KeyH, ebiten.KeyU,
		"IJKL moves  ·  H fires  ·  U dashes"},
	{ebiten.KeyNumpad8, ebiten.KeyNumpad4, ebiten.KeyNumpad5, ebiten.KeyNumpad6, ebiten.KeyNumpad0, ebiten.KeyNumpadAdd,
		"Keypad 8456 moves  ·  0 fires  ·  + dashes"},
}

// controls is what the devices say, in floats. Only the [rules.Input] that it is
// rounded to reaches the world, so the floats cannot cause a desync.
type controls struct {
	move, aim  point
	fire, dash bool
}

func (v *view) input(f ebitengine.Frame, player int) rules.Input {
	w, keys := f.World, f.Keys
	seats := matchOf(w).Seats
	place, alone := slices.Index(f.Status.Local, player), len(f.Status.Local) == 1
	var c controls
	c.readKeys(keys, keymaps[place%len(keymaps)])
	if alone {
		c.readKeys(keys, keymaps[1])
	}
	if pads := ebiten.AppendGamepadIDs(nil); place < len(pads) {
		c.readPad(pads[place])
	}
	if place == 0 && keys.MouseDown(ebiten.MouseButtonLeft) && player < len(seats) {
		c.fire = true
		if ship := seats[player].Ship.Read(w); ship != nil {
			x, y := ebiten.CursorPosition()
			c.aim = point{float64(x), float64(y)}.minus(onScreen(ship.Pos))
		}
	}
	return c.input()
}

func (c *controls) input() rules.Input {
	return rules.Input{Move: direction(c.move, 16), Aim: direction(c.aim, rules.Dirs), Fire: c.fire, Dash: c.dash}
}

func direction(p point, ways int) rules.Dir {
	const deadZone = 0.3
	if math.Hypot(p.x, p.y) < deadZone {
		return 0
	}
	return rules.Toward(fixed.Vec2{X: fixed.FromFloat(p.x), Y: fixed.FromFloat(p.y)}, ways)
}

func axis(less, more bool) float64 {
	switch {
	case less == more:
		return 0
	case less:
		return -1
	}
	return 1
}

func (c *controls) readKeys(keys *ebitengine.Keys, m keymap) {
	c.move.x += float64(keys.Axis(m.left, m.right))
	c.move.y += float64(keys.Axis(m.up, m.down))
	c.fire = c.fire || keys.Down(m.fire)
	c.dash = c.dash || keys.Down(m.dash)
}

func (c *controls) readPad(pad ebiten.GamepadID) {
	if !ebiten.IsStandardGamepadLayoutAvailable(pad) {
		c.move.x += ebiten.GamepadAxisValue(pad, 0)
		c.move.y += ebiten.GamepadAxisValue(pad, 1)
		c.fire = c.fire || ebiten.IsGamepadButtonPressed(pad, ebiten.GamepadButton0)
		c.dash = c.dash || ebiten.IsGamepadButtonPressed(pad, ebiten.GamepadButton1)
		return
	}
	down := func(b ebiten.StandardGamepadButton) bool { return ebiten.IsStandardGamepadButtonPressed(pad, b) }
	tilt := func(a ebiten.StandardGamepadAxis) float64 { return ebiten.StandardGamepadAxisValue(pad, a) }
	c.move.x += tilt(ebiten.StandardGamepadAxisLeftStickHorizontal) +
		axis(down(ebiten.StandardGamepadButtonLeftLeft), down(ebiten.StandardGamepadButtonLeftRight))
	c.move.y += tilt(ebiten.StandardGamepadAxisLeftStickVertical) +
		axis(down(ebiten.StandardGamepadButtonLeftTop), down(ebiten.StandardGamepadButtonLeftBottom))
	c.aim = point{tilt(ebiten.StandardGamepadAxisRightStickHorizontal), tilt(ebiten.StandardGamepadAxisRightStickVertical)}
	c.fire = c.fire || direction(c.aim, rules.Dirs) != 0 ||
		down(ebiten.StandardGamepadButtonRightBottom) || down(ebiten.StandardGamepadButtonFrontBottomRight)
	c.dash = c.dash || down(ebiten.StandardGamepadButtonRightRight) || down(ebiten.StandardGamepadButtonFrontBottomLeft)
}
