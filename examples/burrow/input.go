package main

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/play/ebitengine"
)

var hotbar = [...]biota.Def[rules.Item]{rules.Torch, rules.Rock, rules.Bomb, rules.Mushroom}

func (v *view) input(f ebitengine.Frame, seat int) rules.Input {
	keys := f.Keys
	p := v.playerIn(f)
	if p == nil || seat != v.seat {
		return rules.Input{}
	}
	in := rules.Input{
		Jump:  keys.Down(ebiten.KeySpace, ebiten.KeyW, ebiten.KeyArrowUp),
		Dig:   keys.MouseDown(ebiten.MouseButtonLeft),
		Throw: keys.Down(ebiten.KeyQ),
		Forge: keys.Down(ebiten.KeyF),
		Aim:   rules.AimAt(v.camera.pointer().vec().Sub(p.Pos)),
	}
	if keys.Down(ebiten.KeyA, ebiten.KeyArrowLeft) {
		in.Move--
	}
	if keys.Down(ebiten.KeyD, ebiten.KeyArrowRight) {
		in.Move++
	}
	if keys.Down(ebiten.KeyE) || keys.MouseDown(ebiten.MouseButtonRight) {
		in.Use = hotbar[v.slot]
	}
	if keys.Down(ebiten.KeyS, ebiten.KeyArrowDown) && !in.Dig {
		in.Dig, in.Aim = true, rules.Aim{Y: 16}
		if in.Move != 0 {
			in.Aim = rules.Aim{X: 16 * int16(in.Move)}
		}
	}
	if client := v.network.client(); client != nil {
		in.Drawn = client.Drawn()
	}
	v.aim = in.Aim
	return in
}

// control acts on the keys that are no part of the game's input.
func (v *view) control() {
	if inpututil.IsKeyJustPressed(ebiten.KeyH) {
		v.hideHelp = !v.hideHelp
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyB) {
		v.toggleBuilder()
	}
	if v.builder.active() {
		v.builder.slot = chooseSlot(v.builder.slot, len(brushes))
	} else {
		v.slot = chooseSlot(v.slot, len(hotbar))
	}
}

// chooseSlot follows the digits and the wheel.
func chooseSlot(slot, slots int) int {
	for i := range slots {
		if inpututil.IsKeyJustPressed(ebiten.KeyDigit1 + ebiten.Key(i)) {
			return i
		}
	}
	if _, wheel := ebiten.Wheel(); wheel < 0 {
		slot++
	} else if wheel > 0 {
		slot += slots - 1
	}
	return slot % slots
}
