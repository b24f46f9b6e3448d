package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// turn is what the parts of one tick share.
type turn struct {
	w      *biota.World
	match  *Match
	inputs []sim.Input[Input]
	grids  *grids
}

// grids has one grid for each team.
type grids [teams]grid

func step(w *biota.World, inputs []sim.Input[Input]) {
	t := &turn{w: w, match: biota.Singleton[Match](w).Write(w), inputs: inputs}
	t.index()
	t.referee()
	t.sendWaves()
	t.refillCrowd()

	for _, s := range biota.AllAs[Shooter](w).Write() {
		t.flyBullets(s.Arms())
	}
	for self, creature := range biota.AllAs[Creature](w).Write() {
		c := creature.Base()
		c.Age++
		if c.Hatching() {
			continue
		}
		countDown(&c.Shield)
		countDown(&c.Flash)
		t.jostle(self, c)
		if c.Controller != nil {
			c.Controller.control(t, creature)
		}
		c.move(w)
	}
	t.agePickups()
}

// index fills the grids. They are a service only so that their memory is reused.
func (t *turn) index() {
	if t.grids = biota.Service[*grids](t.w); t.grids == nil {
		t.grids = new(grids)
		biota.SetService(t.w, t.grids)
	}
	for i := range t.grids {
		t.grids[i].clear()
	}
	for who, creature := range biota.AllAs[Creature](t.w).Read() {
		if c := creature.Base(); !c.Hatching() {
			t.grid(c.Team).add(who, c.Pos, c.Radius)
		}
	}
}

func (t *turn) grid(team Team) *grid { return &t.grids[team%teams] }

// input returns what a seat's player is doing, and whether there is one.
func (t *turn) input(seat int) (Input, bool) {
	if seat >= len(t.inputs) || !t.inputs[seat].Present {
		return Input{}, false
	}
	return t.inputs[seat].Value, true
}
