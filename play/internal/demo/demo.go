// Package demo is what a game does when it is started with no display and no flags.
package demo

import (
	"bytes"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/census"
	"github.com/biota/biota/play/internal/exit"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

const (
	rewindTicks = 600
	lastTick    = 3600 // as in a headless run
)

// Run is a headless run that stops on its way to rewind, save and load, and checks each by
// checksum. It ends on the same two lines as a plain one. It takes a session's game and options.
func Run[I comparable](g play.Game[I], o play.Options) error {
	w, err := g.Rules.NewWorld(o.Players, biota.Seed(*o.Seed))
	if err != nil {
		return err
	}
	history, objects := sim.NewHistory(w, rewindTicks), census.New(w)
	inputs, furthest := make([]sim.Input[I], o.Players), uint64(0)
	playTo := func(tick uint64) string {
		for w.Tick() < tick {
			for player := range inputs {
				inputs[player] = sim.Input[I]{Value: g.Bot(w, player), Present: true}
			}
			history.Record()
			g.Rules.Advance(w, inputs)
			if w.Tick() > furthest { // a tick that is played again counts once
				furthest = w.Tick()
				objects.Look()
			}
		}
		return census.LastLine(w)
	}
	show := func(what, state string) string {
		if err == nil {
			fmt.Fprintf(o.Stdout, "%-14s %s\n", what, state)
		}
		return state
	}
	check := func(what, state, want string) {
		if err == nil && state != want {
			err = exit.Finding(fmt.Errorf("%s to %s, but it was %s before", what, state, want))
		}
		show(what, state+"  same as before")
	}

	early := show("played", playTo(rewindTicks))
	late := show("played", playTo(2*rewindTicks))
	history.Rewind(rewindTicks)
	check("rewound", census.LastLine(w), early)
	check("played again", playTo(2*rewindTicks), late)

	var file bytes.Buffer
	if err == nil {
		err = save.Write(&file, w)
	}
	show("saved", fmt.Sprintf("%s  %d bytes", late, file.Len()))
	last := show("played", playTo(lastTick))
	if err == nil {
		_, err = save.Read(&file, w)
	}
	check("loaded", census.LastLine(w), late)
	check("played again", playTo(lastTick), last)

	if err == nil {
		objects.Report(o.Stdout)
	}
	return err
}
