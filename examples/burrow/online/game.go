// Package online is what Burrow's server and its clients share: who sees what, and the way in.
// It draws nothing.
package online

import (
	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/space"
)

// Game is Burrow for a server and its clients.
var Game = replica.Game[rules.Input]{
	Game: rules.Game, Join: rules.Arrive, Leave: rules.Leave, Visible: visible, Predict: rules.Predict,
}

// Distances from a mole, along each axis.
var (
	// touchRange holds every tile that it can reach before the server has answered.
	touchRange = tiles(10, 16)
	// sightRange is the screen, and as far beyond it as a light shines in.
	sightRange = tiles(30, 22)
	// terrainRange is wider, since a region takes some ticks to arrive.
	terrainRange = tiles(44, 40)
)

func tiles(x, y int) fixed.Vec2 { return fixed.Vec2{X: fixed.FromInt(x), Y: fixed.FromInt(y)} }

func inSight(from, to fixed.Vec2) bool {
	return (to.X-from.X).Abs() <= sightRange.X && (to.Y-from.Y).Abs() <= sightRange.Y
}

// Priorities, for when bytes are short.
const (
	terrainPriority  = 2
	creaturePriority = 4
	molePriority     = 8
)

func visible(w *biota.World, seat int, v *replica.View) {
	self := rules.PlayerAt(w, seat)
	me := self.Read(w)
	if me == nil {
		return
	}
	v.Control(self.ID())
	// What a mole digs is predicted, so the terrain round it must arrive in step with the mole.
	terrain := rules.TerrainOf(w)
	for region := range terrain.Regions(me.Pos, touchRange) {
		v.Control(region.ID())
	}
	for region := range terrain.Regions(me.Pos, terrainRange) {
		v.Show(region.ID(), terrainPriority)
	}
	for ref, p := range rules.Playing(w) {
		if inSight(me.Pos, p.Pos) {
			v.Show(ref.ID(), molePriority)
		}
	}
	for ref := range rules.CreaturesByPlace.In(w).Overlapping(space.Box(me.Pos.Sub(sightRange), me.Pos.Add(sightRange))) {
		v.Show(ref.ID(), creaturePriority)
	}
	for ref, m := range biota.All[rules.Missile](w).Read() {
		if m.Thrower == self {
			v.Control(ref.ID())
		} else if inSight(me.Pos, m.Pos) {
			v.Show(ref.ID(), molePriority)
		}
	}
}

// Telling returns the game for a server that passes each tick's events on to the seats that should
// hear of them. send is that server's Send.
func Telling(send func(seat int, m any) error) replica.Game[rules.Input] {
	game := Game
	// A server's Update may run several ticks. This runs after each, while its events can be read.
	game.Visible = func(w *biota.World, seat int, v *replica.View) {
		visible(w, seat, v)
		me := rules.PlayerAt(w, seat).Read(w)
		for e := range biota.Events[rules.Event](w) {
			if me != nil && hears(me, e) {
				_ = send(seat, e) // a client that is so far behind can do without a sound
			}
		}
	}
	return game
}

func hears(me *rules.Player, e rules.Event) bool {
	switch {
	case e.Predicted && e.Seat == me.Seat:
		return false
	case e.Kind == rules.Gained, e.Kind == rules.Descended, e.Kind == rules.TooHard:
		return e.Seat == me.Seat
	}
	return e.Kind == rules.Won || inSight(me.Pos, e.Pos)
}
