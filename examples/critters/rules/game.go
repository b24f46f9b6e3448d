// Package rules is Critters without its window: an arena shooter for one to four
// players, whose whole state is a biota world and whose arithmetic is all fixed.
//
// Start with critter.go, which has the objects, and step.go, which has the order
// of a tick. Lengths are in pixels, times in ticks, and there are 60 of those in
// a second.
package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

const (
	// Width and Height are the arena's size in pixels.
	Width, Height = 960, 560
	// MaxPlayers is how many players the arena has room for.
	MaxPlayers = 4
	// DefaultCrowd is a crowd that leaves room to play.
	DefaultCrowd = 64
	// MaxCrowd is the greatest crowd. A greater one counts as this.
	MaxCrowd = 50_000

	px     = fixed.One
	second = 60
)

var schema = newSchema()

// Game returns the rules. A new world gets crowd harmless critters beside the
// waves of foes. That number is then part of the world, so a save, a replay or a
// running match plays the same whatever is given here.
func Game(crowd int) sim.Game[Input] {
	return sim.Game[Input]{
		Name:    "critters",
		Version: 1,
		Schema:  schema,
		Setup:   func(w *biota.World, players int) { setup(w, players, crowd) },
		Step:    step,
	}
}

func newSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterSingleton[Match](s, "Match")

	// A type owns only greater ranks, so no ownership cycle can ever leak.
	biota.Register[Boss](s, "Boss", biota.Rank(1))
	biota.Register[Armed](s, "Armed", biota.Rank(2))
	biota.Register[Critter](s, "Critter", biota.Rank(3))
	biota.Register[Bullet](s, "Bullet", biota.Rank(3))
	biota.Register[Pickup](s, "Pickup", biota.Rank(3))

	biota.RegisterValue[Still](s, "Still")
	biota.RegisterValue[Flipbook](s, "Flipbook")
	biota.RegisterValue[Spinner](s, "Spinner")

	biota.RegisterValue[Pilot](s, "Pilot")
	biota.RegisterValue[Follower](s, "Follower")
	biota.RegisterValue[Hunter](s, "Hunter")
	biota.RegisterValue[Charger](s, "Charger")
	biota.RegisterValue[Glutton](s, "Glutton")
	biota.RegisterValue[Gunner](s, "Gunner")
	biota.RegisterValue[Matriarch](s, "Matriarch")

	biota.RegisterValue[Drag](s, "Drag")
	biota.RegisterValue[Seek](s, "Seek")
	biota.RegisterValue[Evade](s, "Evade")
	biota.RegisterValue[Orbit](s, "Orbit")
	biota.RegisterValue[Cruise](s, "Cruise")
	return s
}
