package rules

import (
	"strconv"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Species is a kind of critter: a choice of sprite, controller and forces.
type Species uint8

// The species.
const (
	Gleam   Species = iota // the crowd: swims in schools, and charges a nova when caught
	Ship                   // a player
	Nipper                 // chases
	Spitter                // keeps its distance and shoots
	Darter                 // stops, shivers and charges
	Gulper                 // eats gleams and pickups, grows, and bursts into nippers
	Queen                  // the boss
	Guard                  // circles the queen
)

// ShipHealth is how many hits a new ship can take.
const ShipHealth = 5

func (s Species) points() int32 {
	switch s {
	case Queen:
		return 5000
	case Gulper, Guard:
		return 250
	case Spitter, Darter:
		return 100
	}
	return 25
}

func (t *turn) launch(seat int) {
	offset := fixed.FromInt(2*seat+1-len(t.match.Seats)) * 40
	t.match.Seats[seat].Ship = biota.Create(t.w, Armed{
		Critter: Critter{
			Body: Body{Pos: centre().Add(fixed.Vec2{X: offset}), Radius: 11 * px, Sprite: Flipbook{"ship", 3}},
			Name: "Player " + strconv.Itoa(seat+1), Species: Ship, Team: Players,
			Health: ShipHealth, MaxHealth: ShipHealth, Shield: 2 * second,
			Controller: Pilot{Seat: uint8(seat)},
			Forces:     []Force{Drag{px / 8}},
		},
		Gun: Gun{Barrels: 1, Reload: 10, Speed: 10 * px},
	})
}

// hatchSchool makes a line of gleams, each with the one before as its target.
func (t *turn) hatchSchool(at fixed.Vec2, size int32) {
	vel := t.scatter(px).WithLen(px)
	var leader biota.Any[Thing]
	for i := range size {
		leader = thing(t.w, biota.Create(t.w, Critter{
			Body: Body{Pos: at, Vel: vel, Radius: 4 * px, Age: i, Sprite: Flipbook{"gleam", 3}},
			Name: "Gleam", Species: Gleam, Team: Prey, Health: 1, MaxHealth: 1,
			Target:     leader,
			Controller: Follower{},
			Forces:     []Force{Drag{px / 16}, Cruise{px / 16}, Seek{Pull: px / 20}, Evade{Range: 70 * px, Push: px / 9}},
		}).ID())
		at = at.Sub(vel.Scale(9 * px)).Add(t.scatter(8 * px))
	}
}

func foe(name string, species Species, body Body, health int32, brain Controller, forces ...Force) Critter {
	return Critter{
		Body: body, Name: name, Species: species, Team: Foes,
		Health: health, MaxHealth: health, Controller: brain, Forces: forces,
	}
}

// tougher scales a foe's health with the wave.
func (t *turn) tougher(health int32) int32 { return health + health*t.match.Wave/8 }

func (t *turn) nipper(at fixed.Vec2) Critter {
	pull := fixed.Random(t.w.Rand(), px/18, px/13) + fixed.FromInt(min(t.match.Wave, 20))/400
	return foe("Nipper", Nipper, Body{Pos: at, Radius: 11 * px, Sprite: Flipbook{"nipper", 3}},
		t.tougher(2), Hunter{}, Drag{px / 26}, Seek{Pull: pull})
}

func (t *turn) hatchNipper(at fixed.Vec2) { biota.Create(t.w, t.nipper(at)) }

func (t *turn) hatchDarter(at fixed.Vec2) {
	biota.Create(t.w, foe("Darter", Darter, Body{Pos: at, Radius: 12 * px, Sprite: Flipbook{"darter", 4}},
		t.tougher(3), &Charger{Wait: second + t.w.Rand().Int32N(second)}, Drag{px / 32}, Seek{Pull: px / 32}))
}

func (t *turn) hatchGulper(at fixed.Vec2) {
	biota.Create(t.w, foe("Gulper", Gulper, Body{Pos: at, Radius: 20 * px, Sprite: Flipbook{"gulper", 6}},
		t.tougher(12), Glutton{}, Drag{px / 20}, Seek{Pull: px / 13}))
}

func (t *turn) hatchSpitter(at fixed.Vec2) {
	biota.Create(t.w, Armed{
		Critter: foe("Spitter", Spitter, Body{Pos: at, Radius: 14 * px, Sprite: Spinner{"spitter", px / 40}},
			t.tougher(4), Gunner{}, Drag{px / 20}, Seek{Pull: px / 18}, Evade{Range: 230 * px, Push: px / 8}),
		Gun: Gun{Barrels: 1 + 2*min(t.match.Wave/8, 1), Reload: 100, Wait: t.w.Rand().Int32N(100), Speed: 3 * px},
	})
}

func (t *turn) hatchQueen(at fixed.Vec2) {
	queen := biota.Create(t.w, Boss{Armed: Armed{
		Critter: foe("The Queen", Queen, Body{Pos: at, Radius: 42 * px, Sprite: Flipbook{"queen", 6}},
			t.tougher(100)*(1+t.playing()), &Matriarch{}, Drag{px / 12}, Seek{Pull: px / 24}),
		Gun: Gun{Speed: 5 * px / 2},
	}})
	boss := queen.Write(t.w)
	guards := min(3+t.match.Wave/5, 8)
	for i := range guards {
		orbit := Orbit{Around: queen, Radius: 85 * px, Phase: 2 * fixed.Pi * fixed.Num(i) / fixed.Num(guards)}
		boss.Guards = append(boss.Guards, biota.CreateOwned(t.w, Armed{
			Critter: foe("Guard", Guard, Body{Pos: at, Radius: 12 * px, Sprite: Spinner{"guard", -px / 12}},
				t.tougher(8), Gunner{}, Drag{px / 5}, orbit),
			Gun: Gun{Barrels: 1, Reload: 200, Wait: 40 * i, Speed: 3 * px},
		}))
	}
}
