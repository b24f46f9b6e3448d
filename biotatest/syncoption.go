package biotatest

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// SyncOption sets up a sync test.
type SyncOption struct{ apply func(*syncSettings) error }

type syncSettings struct {
	ticks        int // 0 unless given
	players      int
	seed         uint64
	generate     any // an inputFunc of the game's input, or nil
	replay       string
	worldOptions []biota.Option
}

type inputFunc[I comparable] func(w *biota.World, r *rand.Rand, inputs []sim.Input[I])

// Ticks sets how many ticks are played: 600 unless given, or all of a [Replay].
func Ticks(n int) SyncOption {
	return SyncOption{func(s *syncSettings) error {
		if s.ticks = n; n < 1 {
			return fmt.Errorf("the option Ticks was given %d: give it 1 or more", n)
		}
		return nil
	}}
}

// Players sets how many play: 2 unless given. A [Replay] has its own number.
func Players(n int) SyncOption {
	return SyncOption{func(s *syncSettings) error { s.players = n; return nil }}
}

// Seed seeds the world and the inputs: 1 unless given.
func Seed(n uint64) SyncOption {
	return SyncOption{func(s *syncSettings) error { s.seed = n; return nil }}
}

// Inputs plays what generate sets, in place of random inputs. It is called before
// each tick with the last tick's inputs, which start zero and present. It may read
// w and draw from r, but not from w.Rand.
func Inputs[I comparable](generate func(w *biota.World, r *rand.Rand, inputs []sim.Input[I])) SyncOption {
	return SyncOption{func(s *syncSettings) error {
		if s.generate = inputFunc[I](generate); generate == nil {
			return errors.New("the option Inputs was given nil: give it a function, or leave it out")
		}
		return nil
	}}
}

// Replay plays the starting state, the inputs and the jumps of the replay at path.
// Its checksums are not used, so it may be from an earlier version of the game.
func Replay(path string) SyncOption {
	return SyncOption{func(s *syncSettings) error {
		if s.replay = path; path == "" {
			return errors.New("the option Replay was given no path: name a file, or leave it out")
		}
		return nil
	}}
}

// WorldOptions gives options to the worlds, such as [biota.Tracking].
func WorldOptions(opts ...biota.Option) SyncOption {
	return SyncOption{func(s *syncSettings) error { s.worldOptions = append(s.worldOptions, opts...); return nil }}
}
