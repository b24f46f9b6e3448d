// Package rules is Burrow without its pictures: the land, what lives in it, what a
// tick does to them, an editor and a bot.
//
// Lengths are in tiles from the world's top left corner, and times in ticks. All
// numbers are integers or fixed-point, so every machine plays the same game.
package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/space"
)

// The size of the world.
const (
	Width  = 2048
	Height = 1024
)

// TickRate is the number of ticks in a second.
const TickRate = 60

const second = TickRate

// milli is a thousandth of a tile, for speeds and sizes.
const milli = fixed.One / 1000

// Input is what one player does in one tick.
type Input struct {
	Move  int8 // to the left if negative, to the right if positive
	Jump  bool // beside a wall it climbs
	Dig   bool // also strikes
	Throw bool // a rock
	Forge bool // the next pick
	Use   biota.Def[Item]
	Aim   Aim
	Drawn uint64 // online, the tick at which the player sees the creatures; otherwise 0
}

// Aim is a place as seen from the player, in sixteenths of a tile.
type Aim struct{ X, Y int16 }

// AimAt returns the aim for an offset from the player.
func AimAt(offset fixed.Vec2) Aim {
	const limit = 1000 * fixed.One
	part := func(n fixed.Num) int16 { return int16((16 * n.Clamp(-limit, limit)).Round().Int()) }
	return Aim{part(offset.X), part(offset.Y)}
}

func (a Aim) offset() fixed.Vec2 {
	return fixed.Vec2{X: fixed.FromInt(a.X) / 16, Y: fixed.FromInt(a.Y) / 16}
}

// Game is Burrow.
var Game = sized(Width, Height)

// sized returns the game in a world of another size, in whole regions.
func sized(width, height int) sim.Game[Input] {
	return sim.Game[Input]{
		Name:    "burrow",
		Version: 1,
		Schema:  schema(),
		Setup: func(w *biota.World, players int) {
			generate(w, width, height)
			for seat := range players {
				Join(w, seat)
			}
		},
		Step: step,
	}
}

func schema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterCatalog(s, itemCatalog)
	biota.RegisterCatalog(s, materialCatalog)
	biota.RegisterCatalog(s, pickCatalog)
	biota.RegisterCatalog(s, speciesCatalog)
	biota.RegisterSingleton[Land](s, "Land")
	biota.RegisterSingleton[Timers](s, "Timers")
	biota.Register[Region](s, "Region")
	biota.Register[Player](s, "Player")
	biota.Register[Creature](s, "Creature")
	biota.Register[Missile](s, "Missile")
	biota.RegisterValue[Event](s, "Event") // a server sends them as messages
	return s
}

// tick is one step's look-ups, each brought up to date once. Creatures and players are
// found where they were when the tick began.
type tick struct {
	w         *biota.World
	terrain   *Terrain
	creatures space.Lookup[biota.Ref[Creature]]
	players   space.Lookup[biota.Ref[Player]]
	predicted bool // a client runs it ahead, and leaves the creatures to the server
}

func newTick(w *biota.World) *tick {
	return &tick{w: w, terrain: TerrainOf(w), creatures: CreaturesByPlace.In(w), players: playersByPlace.In(w)}
}

func step(w *biota.World, inputs []sim.Input[Input]) {
	t := newTick(w)
	for ref, p := range Playing(w) {
		var in Input
		if p.Seat >= 0 && int(p.Seat) < len(inputs) {
			in = inputs[p.Seat].Value
		}
		t.obey(ref, in)
		t.touch(ref)
	}
	for ref, m := range biota.All[Missile](w).Write() {
		t.fly(ref, m)
	}
	t.moveCreatures()
	t.runTimers()
}

// Predict is the part of a tick that a client runs ahead of its server: what its own mole
// does, and the flight of what that has thrown.
func Predict(w *biota.World, seat int, in Input) {
	self := PlayerAt(w, seat)
	if !self.Alive(w) {
		return
	}
	t := newTick(w)
	t.predicted = true
	t.obey(self, in)
	for ref, m := range biota.All[Missile](w).Read() {
		if m.Thrower == self {
			t.fly(ref, ref.Write(w))
		}
	}
}
