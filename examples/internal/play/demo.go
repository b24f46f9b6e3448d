package play

import (
	"bytes"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// Demonstrate is a headless run that stops on its way to rewind, save and load, and
// checks each by checksum. It ends on the same two lines as a plain headless run.
func Demonstrate[I comparable](g Game[I], o Options) error {
	w, err := g.Rules.NewWorld(o.Players, biota.Seed(o.Seed))
	if err != nil {
		return err
	}
	local, objects := newLocal(g, w, Options{Players: o.Players}), newCensus(w)

	furthest := uint64(0)
	playTo := func(tick uint64) string {
		for w.Tick() < tick {
			local.Step(func(player int) I { return g.Bot(w, player) })
			if w.Tick() > furthest { // a tick that is played again counts once
				furthest = w.Tick()
				objects.look()
			}
		}
		return Fingerprint(w)
	}
	show := func(what, state string) string {
		if err == nil {
			fmt.Fprintf(o.Stdout, "%-14s %s\n", what, state)
		}
		return state
	}
	check := func(what, state, want string) {
		if err == nil && state != want {
			err = Finding(fmt.Errorf("%s to %s, but it was %s before", what, state, want))
		}
		show(what, state+"  same as before")
	}

	early := show("played", playTo(RewindTicks))
	late := show("played", playTo(2*RewindTicks))
	local.history.Rewind(RewindTicks)
	check("rewound", Fingerprint(w), early)
	check("played again", playTo(2*RewindTicks), late)

	var file bytes.Buffer
	if err == nil {
		err = save.Write(&file, w)
	}
	show("saved", fmt.Sprintf("%s  %d bytes", late, file.Len()))
	last := show("played", playTo(headlessTicks))
	if err == nil {
		err = local.Load(file.Bytes())
	}
	check("loaded", Fingerprint(w), late)
	check("played again", playTo(headlessTicks), last)

	if err == nil {
		objects.report(o.Stdout)
	}
	return err
}
