package main

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/cmd/biota/internal/stardust/rules"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
)

var (
	night  = color.NRGBA{0x0d, 0x10, 0x2b, 0xff}
	mist   = color.NRGBA{0x9a, 0xa5, 0xce, 0xff}
	gold   = color.NRGBA{0xff, 0xd8, 0x66, 0xff}
	colors = []color.NRGBA{{0x5e, 0xe6, 0xff, 0xff}, {0xff, 0x6b, 0x9d, 0xff}, {0x7c, 0xf2, 0x8a, 0xff}, {0xc0, 0x94, 0xff, 0xff}}
)

// keymaps has the keys of each person at this keyboard.
var keymaps = []struct {
	name                  string
	left, right, up, down ebiten.Key
}{
	{"W A S D", ebiten.KeyA, ebiten.KeyD, ebiten.KeyW, ebiten.KeyS},
	{"Arrows", ebiten.KeyArrowLeft, ebiten.KeyArrowRight, ebiten.KeyArrowUp, ebiten.KeyArrowDown},
	{"I J K L", ebiten.KeyJ, ebiten.KeyL, ebiten.KeyI, ebiten.KeyK},
	{"T F G H", ebiten.KeyF, ebiten.KeyH, ebiten.KeyT, ebiten.KeyG},
}

// input reads one player's keys for one tick. Somebody alone at the keyboard has them all.
func input(f ebitengine.Frame, player int) (in rules.Input) {
	for i, keys := range keymaps {
		if in == (rules.Input{}) && (len(f.Status.Local) == 1 || i == player) {
			in = rules.Input{X: int8(f.Keys.Axis(keys.left, keys.right)), Y: int8(f.Keys.Axis(keys.up, keys.down))}
		}
	}
	return in
}

// A flash is only for show, so it is kept outside the world.
type flash struct {
	pos   fixed.Vec2
	color color.NRGBA
	age   float64 // from 0 to 1
}

var flashes []flash

// update turns events into effects. Each comes once, however often a rollback plays its tick.
func update(f ebitengine.Frame) {
	for i := range flashes {
		flashes[i].age += 2 * f.Seconds
	}
	flashes = slices.DeleteFunc(flashes, func(old flash) bool { return old.age >= 1 })
	for e := range play.Events[rules.Caught](f) {
		flashes = append(flashes, flash{pos: e.Pos, color: colors[e.Player]})
	}
}

func draw(screen *ebiten.Image, f ebitengine.Frame) {
	w, m := f.World, rules.MatchOf(f.World)
	seconds := float64(w.Tick()) / 60
	screen.Fill(night)
	for i := range 90 {
		pos := fixed.Vec2{X: fixed.FromInt(i * i * 619 % rules.Width), Y: fixed.FromInt(i * 397 % rules.Height)}
		stamp(screen, disc(), pos, 1+float64(i%3)/3, 0, fade(mist, 0.35+0.25*math.Sin(seconds+float64(i))))
	}
	for _, s := range biota.All[rules.Star](w).Read() {
		stamp(screen, glow(), s.Pos, 46, 0, fade(gold, 0.4))
		stamp(screen, star(), s.Pos, 1.4*rules.StarRadius.Float64(), seconds, gold)
	}
	for _, burst := range flashes {
		stamp(screen, glow(), burst.pos, 40+90*burst.age, 0, fade(burst.color, 1-burst.age))
	}
	for player, seat := range m.Ships {
		if ship := seat.Read(w); ship.Here {
			drawShip(screen, ship, colors[player])
			x := float64(rules.Width*(player+1)) / float64(len(m.Ships)+1)
			write(screen, fmt.Sprintf("%s: %d", nameOf(f, player), ship.Score), x, 28, 20, colors[player])
			if slices.Contains(f.Status.Local, player) && seconds < 6 {
				drawHelp(screen, f, ship, player)
			}
		}
		if seat.Ref() == m.Winner {
			write(screen, nameOf(f, player)+" wins!", rules.Width/2, rules.Height/2, 56, colors[player])
		}
	}
	write(screen, fmt.Sprintf("First to %d stars", m.Settings.Goal), rules.Width/2, rules.Height-44, 15, mist)
}

func drawShip(screen *ebiten.Image, ship *rules.Ship, c color.NRGBA) {
	radius := ship.Radius().Float64()
	stamp(screen, glow(), ship.Pos, 2.6*radius, 0, fade(c, 0.4))
	for i := range 6 { // its wake
		behind := ship.Pos.Sub(ship.Vel.Scale(fixed.FromInt(2 * i)))
		stamp(screen, disc(), behind, radius*(1-float64(i)/8), 0, fade(c, 0.14))
	}
	stamp(screen, disc(), ship.Pos, radius, 0, c)
	for _, side := range []fixed.Num{-1, 1} { // its eyes, which look where it goes
		eye := ship.Pos.Add(ship.Vel).Add(fixed.Vec2{X: side * ship.Radius() / 3, Y: -ship.Radius() / 6})
		stamp(screen, disc(), eye, radius/5, 0, night)
	}
}

func drawHelp(screen *ebiten.Image, f ebitengine.Frame, ship *rules.Ship, player int) {
	help := keymaps[player].name
	if len(f.Status.Local) == 1 {
		help = "You: arrows or W A S D"
	}
	x, y := ship.Pos.Float64()
	write(screen, help, x, y+ship.Radius().Float64()+20, 15, colors[player])
}

// nameOf returns a player's name from the lobby, if there was one.
func nameOf(f ebitengine.Frame, player int) string {
	if player < len(f.Status.Names) && f.Status.Names[player] != "" {
		return f.Status.Names[player]
	}
	return fmt.Sprint("Player ", player+1)
}
