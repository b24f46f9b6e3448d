package biotatest

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

// An inputSource is where a sync test's inputs come from.
type inputSource[I comparable] interface {
	// Next returns a tick's inputs, and a save to load before that tick or nil.
	Next(w *biota.World) (jump []byte, inputs []sim.Input[I], err error)
	Close()
	fmt.Stringer
}

// openSource also sets the numbers of players and ticks.
func (s *syncTester[I]) openSource() (inputSource[I], error) {
	generate, fits := s.generate.(inputFunc[I])
	switch {
	case s.generate != nil && s.replay != "":
		return nil, errors.New("both Inputs and Replay were given: choose one")
	case s.generate != nil && !fits:
		return nil, fmt.Errorf("the function given to Inputs is for another input than the game's: make it take a %T", []sim.Input[I]{})
	case s.replay != "":
		return s.openReplay()
	}
	s.ticks = cmp.Or(s.ticks, 600)
	g := &generatedSource[I]{"generated inputs", generate, rand.New(rand.NewPCG(s.seed, 0x5eed)), make([]sim.Input[I], max(s.players, 0))}
	if generate == nil {
		g.name, g.generate = "random inputs", randomInputs(s.codec)
	}
	for player := range g.inputs {
		g.inputs[player].Present = true
	}
	return g, nil
}

// A generatedSource calls a function for each tick's inputs.
type generatedSource[I comparable] struct {
	name     string
	generate inputFunc[I]
	rand     *rand.Rand
	inputs   []sim.Input[I]
}

func (g *generatedSource[I]) Next(w *biota.World) ([]byte, []sim.Input[I], error) {
	g.generate(w, g.rand, g.inputs)
	return nil, g.inputs, nil
}

func (g *generatedSource[I]) Close()         {}
func (g *generatedSource[I]) String() string { return g.name }

// A replaySource reads the inputs and jumps of a replay.
type replaySource[I comparable] struct {
	path     string
	file     *replay.File
	position int
	pull     func() ([]sim.Input[I], error, bool)
	stop     func()
	jumps    map[int]replay.Keyframe // the last at each position
}

func (s *syncTester[I]) openReplay() (inputSource[I], error) {
	f, err := replay.Open(s.replay)
	if err != nil {
		return nil, err
	}
	info := f.Info()
	s.players, s.ticks = info.Players, min(cmp.Or(s.ticks, info.Ticks), info.Ticks)
	r := &replaySource[I]{path: s.replay, file: f, jumps: map[int]replay.Keyframe{}}
	r.pull, r.stop = iter.Pull2(replay.Inputs(f, s.game))
	if info.Ticks == 0 {
		err = fmt.Errorf("%s holds no ticks, so there is nothing to test: record some", s.replay)
	}
	for k, failure := range f.Keyframes() {
		if err = cmp.Or(err, failure); k.Jump {
			r.jumps[k.Position] = k
		}
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *replaySource[I]) Next(*biota.World) (jump []byte, inputs []sim.Input[I], err error) {
	inputs, err, _ = r.pull()
	if k, ok := r.jumps[r.position]; ok && err == nil {
		jump, err = k.Save()
	}
	r.position++
	return jump, inputs, err
}

func (r *replaySource[I]) Close() {
	r.stop()
	r.file.Close()
}

func (r *replaySource[I]) String() string { return "the inputs of " + r.path }
