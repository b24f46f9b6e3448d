package biotatest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

const (
	deepRollback = 8 // ticks
	deepEvery    = 4
	maxKeptBytes = 64 << 20
)

// SyncTest fails t unless game is deterministic, with the first tick that is not,
// the objects and fields that differ, both values and the seed.
//
// It plays the game on random inputs in a [biota.Checked] world. It plays each
// tick again after a misprediction and a rollback, again after a save and a load,
// and again once the wall clock has reached its next second, which it waits for.
//
// It runs on one machine, so it cannot see what differs between machines, such as
// floating point.
func SyncTest[I comparable](t testing.TB, game sim.Game[I], opts ...SyncOption) {
	t.Helper()
	if err := Sync(game, opts...); err != nil {
		t.Fatal(err)
	}
}

// Sync is [SyncTest] for use outside a test. It returns a *[Mismatch], or another
// error if it could not run the game.
func Sync[I comparable](game sim.Game[I], opts ...SyncOption) error {
	s := &syncer[I]{game: game, syncSettings: syncSettings{players: 2, seed: 1}, check: firstSetup}
	var err error
	for _, opt := range opts {
		if opt.apply != nil {
			err = cmp.Or(err, opt.apply(&s.syncSettings))
		}
	}
	if err == nil {
		err = s.run()
	}
	if err != nil && !errors.As(err, new(*Mismatch)) {
		return fmt.Errorf("biotatest: %w", err)
	}
	return err
}

// syncer keeps four worlds, so that what goes wrong in one names its cause.
type syncer[I comparable] struct {
	syncSettings
	game   sim.Game[I]
	codec  plan.Codec[I]
	source source[I]

	first, rolled, loaded, late *biota.World
	history                     *sim.History // of rolled

	// kept holds the first world's latest states. The last is the present, and
	// the late world stands at kept[lateAt].
	kept      []state[I]
	keptBytes int
	lateAt    int

	// What is being tried, for the report of a panic.
	check  *check
	tick   uint64
	inputs []sim.Input[I]
}

// state is the first world at one moment.
type state[I comparable] struct {
	tick, checksum uint64
	save           []byte
	inputs         []sim.Input[I] // those that led to it
	jump           bool           // a load led to it
}

func (s *syncer[I]) run() (err error) {
	if s.codec, err = plan.CodecFor[I](); err != nil {
		return err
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
		s.check, s.tick, s.inputs = choosing, s.present().tick, nil
		jump, inputs, err := s.source.Next(s.first)
		if err == nil && s.first.Checksum() != s.present().checksum {
			err = fmt.Errorf("the function given to Inputs changed the world before tick %d: only read it, and draw from r, not from w.Rand", s.first.Tick())
		}
		if err == nil && jump != nil {
			err = s.jump(jump)
		}
		if err == nil {
			err = s.play(slices.Clone(inputs), position%deepEvery == deepEvery-1)
			if m, ok := errors.AsType[*Mismatch](err); ok {
				return s.earliest(m)
			}
		}
		if err == nil && s.keptBytes > maxKeptBytes {
			err = s.catchUp()
		}
		if err != nil {
			return err
		}
	}
	return s.catchUp()
}

func (s *syncer[I]) setUp() (err error) {
	s.world = slices.Clip(slices.Insert(s.world, 0, biota.Seed(s.seed)))
	if s.first, err = s.game.NewWorld(s.players, append(s.world, biota.Checked())...); err != nil {
		return err
	}
	if err := s.keep(nil, false); err != nil {
		return err
	}
	if s.rolled, err = s.newWorld(); err != nil {
		return err
	}
	s.history = sim.NewHistory(s.rolled, deepRollback)
	s.loaded, err = s.newWorld()
	return err
}

// newWorld sets the game up again, and compares that with the first time.
func (s *syncer[I]) newWorld() (*biota.World, error) {
	s.check, s.tick, s.inputs = setup, 0, nil
	w, err := s.game.NewWorld(s.players, s.world...)
	if err != nil {
		return nil, err
	}
	return w, s.compare(w, s.kept[0])
}

func (s *syncer[I]) present() state[I] { return s.kept[len(s.kept)-1] }

func (s *syncer[I]) keep(inputs []sim.Input[I], jump bool) error {
	var buf bytes.Buffer
	if err := save.Write(&buf, s.first); err != nil {
		return fmt.Errorf("saving before tick %d (seed %d): %w", s.first.Tick(), s.seed, err)
	}
	s.kept = append(s.kept, state[I]{s.first.Tick(), s.first.Checksum(), buf.Bytes(), inputs, jump})
	s.keptBytes += buf.Cap()
	return nil
}

// jump goes on from a save. The late world follows when it gets there.
func (s *syncer[I]) jump(data []byte) error {
	s.check = jumping
	for _, w := range []*biota.World{s.first, s.rolled} {
		if err := s.load(w, data); err != nil {
			return err
		}
	}
	return s.keep(nil, true)
}

func (s *syncer[I]) load(w *biota.World, data []byte) error {
	if _, err := save.Read(bytes.NewReader(data), w); err != nil {
		return fmt.Errorf("loading before tick %d (seed %d): %w", s.tick, s.seed, err)
	}
	return nil
}

// play plays one tick in all the worlds but the late one.
func (s *syncer[I]) play(inputs []sim.Input[I], deep bool) error {
	before := s.present()
	s.check, s.tick, s.inputs = justLoaded, before.tick, nil
	if err := s.load(s.loaded, before.save); err != nil {
		return err
	}
	if err := s.compare(s.loaded, before); err != nil {
		return err
	}

	s.check = firstRun
	if err := s.advance(s.first, inputs); err != nil {
		return err
	}
	if err := s.keep(inputs, false); err != nil {
		return err
	}

	// Netplay guesses that each player does as before.
	guess := before.inputs
	if guess == nil {
		guess = inputs
	}
	s.check = rolledBack
	s.history.Record()
	if err := s.advance(s.rolled, guess); err != nil {
		return err
	}
	if err := s.rollBack(1); err != nil {
		return err
	}

	if err := s.again(reloaded, s.loaded, s.present()); err != nil || !deep {
		return err
	}
	// This comes last, since it may blame a tick before the one at fault.
	return s.rollBack(deepRollback)
}

func (s *syncer[I]) rollBack(ticks int) error {
	if ticks = s.history.Rewind(ticks); ticks == 0 {
		return fmt.Errorf("tick %d cannot be rolled back (seed %d): Step must not reset or load the world", s.tick, s.seed)
	}
	for _, want := range s.kept[len(s.kept)-ticks:] {
		s.history.Record()
		if err := s.again(rolledBack, s.rolled, want); err != nil {
			return err
		}
	}
	return nil
}

// catchUp plays the late world to the present in another second than the first
// world, since a game that reads the clock coarsely passes the other checks.
func (s *syncer[I]) catchUp() error {
	awaitNextSecond()
	return s.playLate()
}

func awaitNextSecond() {
	for second := time.Now().Unix(); time.Now().Unix() == second; {
		time.Sleep(time.Second - time.Duration(time.Now().Nanosecond()))
	}
}

// earliest returns m, or an earlier tick that is at fault too. A coarse clock shows
// only when it happens to turn, which may be long after the game first read it.
func (s *syncer[I]) earliest(m *Mismatch) (first *Mismatch) {
	first = m
	defer func() { _ = recover() }() // m stands, whatever else goes wrong
	// A jump may repeat ticks, so they are compared by their places in kept.
	found := len(s.kept) - 1 - int(s.present().tick-m.Tick)
	earlier, ok := errors.AsType[*Mismatch](s.playLate())
	at := s.lateAt
	if !ok || at >= found || s.kept[at+1].jump {
		return m
	}
	// A tick that only reads a global differs now too, but the one that wrote it
	// says more. So the earlier tick must differ from itself.
	playOnce := func() uint64 {
		if s.load(s.loaded, s.kept[at].save) != nil || s.advance(s.loaded, s.kept[at+1].inputs) != nil {
			return 0
		}
		return s.loaded.Checksum()
	}
	sum := playOnce()
	if awaitNextSecond(); playOnce() != sum {
		return earlier
	}
	return m
}

func (s *syncer[I]) playLate() (err error) {
	if s.late == nil {
		if s.late, err = s.newWorld(); err != nil {
			return err
		}
	}
	for _, want := range s.kept[s.lateAt+1:] {
		if want.jump {
			s.check, s.tick, s.inputs = jumping, s.late.Tick(), nil
			err = s.load(s.late, want.save)
		} else {
			err = s.again(later, s.late, want)
		}
		if err != nil {
			return err
		}
		s.lateAt++
	}
	s.kept = slices.Delete(s.kept, 0, max(0, len(s.kept)-deepRollback))
	s.keptBytes, s.lateAt = 0, len(s.kept)-1
	return nil
}

// again plays the tick that led to want, and compares.
func (s *syncer[I]) again(c *check, w *biota.World, want state[I]) error {
	s.check = c
	if err := s.advance(w, want.inputs); err != nil {
		return err
	}
	return s.compare(w, want)
}

// advance plays a tick, and holds Step to its contract.
func (s *syncer[I]) advance(w *biota.World, inputs []sim.Input[I]) error {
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

func (s *syncer[I]) compare(w *biota.World, want state[I]) error {
	if w.Checksum() == want.checksum {
		return nil
	}
	m := s.mismatch()
	if want.checksum != s.first.Checksum() {
		if err := s.load(s.first, want.save); err != nil {
			return err
		}
	}
	m.Differences = biota.Diff(s.first, w)
	return m
}

func (s *syncer[I]) mismatch() *Mismatch {
	return &Mismatch{Tick: s.tick, Seed: s.seed, check: s.check, source: s.source.String()}
}

func (s *syncer[I]) panicked(p any) *Mismatch {
	m := s.mismatch()
	m.Panic = p
	// The stack of a misuse that a boundary found shows only that boundary.
	if text, _ := p.(string); strings.HasPrefix(text, "biota: EndTick: ") {
		return m
	}
	if len(s.inputs) > 0 {
		m.detail = fmt.Sprintf("\nThe inputs were %+v. A peer may send any value; to try only some, use the option Inputs.", s.inputs)
	}
	m.detail += "\n" + string(debug.Stack())
	return m
}
