package biotatest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// A deterministic game gives the same state however a tick is reached. The tester
// plays each tick once in a reference world and records a checkpoint. It then reaches
// the same tick in three other worlds, each in one other way, and compares checksums.
// The world that differs therefore points to the cause.

const (
	deepRollbackTicks  = 8
	deepRollbackEvery  = 4        // ticks
	maxCheckpointBytes = 64 << 20 // past this, the delayed world catches up so that checkpoints can be dropped

	// Go ranges over a map of two entries in one order 7 times in 8, so it takes many
	// setups to see the other. A large world gets fewer, to keep the test short.
	minSetups, maxSetups = 8, 128
	setupBytes           = 16 << 20 // of saves: what the setups may add up to
)

// A syncTester is one run of a sync test.
type syncTester[I comparable] struct {
	syncSettings
	game   sim.Game[I]
	codec  plan.Codec[I]
	source inputSource[I]

	reference *biota.World // is Checked, and plays each tick once
	rewound   *biota.World // mispredicts each tick, rolls back and plays it again
	loaded    *biota.World // is loaded from a save before each tick
	delayed   *biota.World // plays the ticks later, in another second of the wall clock
	history   *sim.History // of rewound

	// checkpoints holds the reference world's recent states. The last is its
	// current one, and the delayed world is at checkpoints[delayedAt].
	checkpoints     []checkpoint[I]
	checkpointBytes int // saved since the delayed world last caught up
	delayedAt       int

	// What is running now, for the report of a mismatch or a panic.
	phase  *phase
	tick   uint64
	inputs []sim.Input[I]
	jumped bool // every world has been loaded from a save
}

// A checkpoint is the reference world's state between two ticks.
type checkpoint[I comparable] struct {
	tick, checksum uint64
	save           []byte
	inputs         []sim.Input[I] // those that led to it
	jump           bool           // a load led to it
}

func (s *syncTester[I]) run() (err error) {
	if s.codec, err = plan.CodecFor[I](); err != nil {
		return err
	}
	if s.codec.Type().Defs {
		blank, err := biota.NewWorld(s.game.Schema)
		if err != nil {
			return err
		}
		if s.codec, err = s.codec.For(bridge.Store(blank).Schema()); err != nil {
			return err
		}
	}
	if s.source, err = s.openSource(); err != nil {
		return err
	}
	defer s.source.Close()
	defer func() {
		if p := recover(); p != nil {
			err = s.panicked(p)
		}
	}()
	if err := s.setUp(); err != nil {
		return err
	}
	for position := range s.ticks {
		s.phase, s.tick, s.inputs = phaseChooseInputs, s.latest().tick, nil
		jump, inputs, err := s.source.Next(s.reference)
		if err == nil && s.reference.Checksum() != s.latest().checksum {
			err = fmt.Errorf("the function given to Inputs changed the world before tick %d: only read it, and draw from r, not from w.Rand", s.reference.Tick())
		}
		for _, in := range inputs {
			err = cmp.Or(err, s.codec.Check(in.Value))
		}
		if err == nil && jump != nil {
			err = s.jump(jump)
		}
		if err == nil {
			err = s.play(slices.Clone(inputs), position%deepRollbackEvery == deepRollbackEvery-1)
			if m, ok := errors.AsType[*Mismatch](err); ok {
				return s.earliestMismatch(m)
			}
		}
		if err == nil && s.checkpointBytes > maxCheckpointBytes {
			err = s.catchUp()
		}
		if err != nil {
			return err
		}
	}
	return s.catchUp()
}

func (s *syncTester[I]) setUp() (err error) {
	s.worldOptions = slices.Clip(slices.Insert(s.worldOptions, 0, biota.Seed(s.seed)))
	if s.reference, err = s.game.NewWorld(s.players, append(s.worldOptions, biota.Checked())...); err != nil {
		return err
	}
	if err := s.addCheckpoint(nil, false); err != nil {
		return err
	}
	if s.rewound, err = s.newWorld(); err != nil {
		return err
	}
	s.history = sim.NewHistory(s.rewound, deepRollbackTicks)
	for range min(max(setupBytes/len(s.latest().save), minSetups), maxSetups) {
		if s.loaded, err = s.newWorld(); err != nil {
			return err
		}
	}
	return nil
}

// newWorld sets the game up again, and compares that with the first time.
func (s *syncTester[I]) newWorld() (*biota.World, error) {
	s.phase, s.tick, s.inputs = phaseSetupAgain, 0, nil
	w, err := s.game.NewWorld(s.players, s.worldOptions...)
	if err != nil {
		return nil, err
	}
	return w, s.compare(w, s.checkpoints[0])
}

func (s *syncTester[I]) latest() checkpoint[I] { return s.checkpoints[len(s.checkpoints)-1] }

func (s *syncTester[I]) addCheckpoint(inputs []sim.Input[I], jump bool) error {
	var buf bytes.Buffer
	if err := save.Write(&buf, s.reference); err != nil {
		return fmt.Errorf("saving before tick %d (seed %d): %w", s.reference.Tick(), s.seed, err)
	}
	s.checkpoints = append(s.checkpoints, checkpoint[I]{s.reference.Tick(), s.reference.Checksum(), buf.Bytes(), inputs, jump})
	s.checkpointBytes += buf.Cap()
	return nil
}

// jump continues from a save. The delayed world loads it when it gets there.
func (s *syncTester[I]) jump(data []byte) error {
	s.phase, s.jumped = phaseJump, true
	for _, w := range []*biota.World{s.reference, s.rewound} {
		if err := s.load(w, data); err != nil {
			return err
		}
	}
	return s.addCheckpoint(nil, true)
}

func (s *syncTester[I]) load(w *biota.World, data []byte) error {
	if _, err := save.Read(bytes.NewReader(data), w); err != nil {
		return fmt.Errorf("loading before tick %d (seed %d): %w", s.tick, s.seed, err)
	}
	return nil
}

// play plays one tick in all the worlds but the delayed one.
func (s *syncTester[I]) play(inputs []sim.Input[I], deep bool) error {
	before := s.latest()
	s.phase, s.tick, s.inputs = phaseLoad, before.tick, nil
	if err := s.load(s.loaded, before.save); err != nil {
		return err
	}
	if err := s.compare(s.loaded, before); err != nil {
		return err
	}

	s.phase = phaseFirstRun
	if err := s.advance(s.reference, inputs); err != nil {
		return err
	}
	if err := s.addCheckpoint(inputs, false); err != nil {
		return err
	}

	// Netplay predicts that each player repeats their last input.
	predicted := before.inputs
	if predicted == nil {
		predicted = inputs
	}
	s.phase = phaseRollback
	s.history.Record()
	if err := s.advance(s.rewound, predicted); err != nil {
		return err
	}
	if err := s.rollBack(1); err != nil {
		return err
	}

	if err := s.playAgain(phaseAfterLoad, s.loaded, s.latest()); err != nil || !deep {
		return err
	}
	// This comes last, since it may report a tick before the one with the bug.
	return s.rollBack(deepRollbackTicks)
}

func (s *syncTester[I]) rollBack(ticks int) error {
	if ticks = s.history.Rewind(ticks); ticks == 0 {
		return fmt.Errorf("tick %d cannot be rolled back (seed %d): Step must not reset or load the world", s.tick, s.seed)
	}
	for _, want := range s.checkpoints[len(s.checkpoints)-ticks:] {
		s.history.Record()
		if err := s.playAgain(phaseRollback, s.rewound, want); err != nil {
			return err
		}
	}
	return nil
}

// playAgain plays the tick that led to want, and compares.
func (s *syncTester[I]) playAgain(c *phase, w *biota.World, want checkpoint[I]) error {
	s.phase = c
	if err := s.advance(w, want.inputs); err != nil {
		return err
	}
	return s.compare(w, want)
}

// advance plays a tick, and checks that Step neither ends it nor changes its inputs.
func (s *syncTester[I]) advance(w *biota.World, inputs []sim.Input[I]) error {
	s.tick, s.inputs = w.Tick(), inputs
	given := slices.Clone(inputs)
	s.game.Advance(w, given)
	if w.Tick() != s.tick+1 {
		return fmt.Errorf("tick %d led to tick %d (seed %d): Step must not end the tick, or reset or load the world", s.tick, w.Tick(), s.seed)
	}
	for player, in := range inputs {
		// Encodings are compared since a NaN is not equal to itself.
		if now := given[player]; now != in && (now.Present != in.Present || !bytes.Equal(s.codec.Append(nil, now.Value), s.codec.Append(nil, in.Value))) {
			return fmt.Errorf("in tick %d Step changed player %d's input from %+v to %+v (seed %d): change a copy", s.tick, player, in, now, s.seed)
		}
	}
	return nil
}

// compare returns a *Mismatch unless w is in the state want. The reference world may
// then have been loaded with want, for the diff, so the test cannot go on.
func (s *syncTester[I]) compare(w *biota.World, want checkpoint[I]) error {
	if w.Checksum() == want.checksum {
		return nil
	}
	m := s.mismatch()
	if want.checksum != s.reference.Checksum() {
		if err := s.load(s.reference, want.save); err != nil {
			return err
		}
	}
	m.Differences = biota.Diff(s.reference, w)
	return m
}

func (s *syncTester[I]) mismatch() *Mismatch {
	return &Mismatch{Tick: s.tick, Seed: s.seed, phase: s.phase, source: s.source.String()}
}
