// Package sim defines a game once, for replays, the sync test and netplay, and
// has what every game loop needs whatever its engine: a fixed-step [Clock] and a
// [History] to rewind through.
package sim

import (
	"fmt"

	"github.com/biota/biota"
)

// Game is a game's rules. I is what one player does in one tick; to be recorded
// or sent it may hold only booleans, numbers, handles, Defs, arrays and structs.
type Game[I comparable] struct {
	// Name and Version identify the game in replays and to peers.
	// Raise Version when Step changes what it does.
	Name    string
	Version int

	Schema *biota.Schema

	// Setup fills a new world. It may be nil.
	Setup func(w *biota.World, players int)

	// Step plays one tick, given one input for each player. What it does must
	// depend on w and inputs alone. It must not end the tick, or change or keep
	// inputs. It cannot tell a predicted input from a confirmed one.
	Step func(w *biota.World, inputs []Input[I])
}

// Input is one player's input for one tick.
type Input[I comparable] struct {
	Value   I
	Present bool // false while that player is away
}

// NewWorld returns a world at the game's start: set up and swept, at tick 0.
func (g Game[I]) NewWorld(players int, opts ...biota.Option) (*biota.World, error) {
	if g.Step == nil {
		return nil, fmt.Errorf("sim: the game %q has no Step: give it one", g.Name)
	}
	if players < 0 {
		return nil, fmt.Errorf("sim: the game %q cannot have %d players", g.Name, players)
	}
	w, err := biota.NewWorld(g.Schema, opts...)
	if err != nil {
		return nil, err
	}
	if g.Setup != nil {
		g.Setup(w, players)
	}
	w.Sweep()
	return w, nil
}

// Advance plays one tick: Step, then [biota.World.EndTick].
func (g Game[I]) Advance(w *biota.World, inputs []Input[I]) {
	g.Step(w, inputs)
	w.EndTick()
}
