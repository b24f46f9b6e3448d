// Package timeline runs a world ahead of its inputs, and rolls it back when a
// guessed input turns out to be wrong.
//
// For each tick it remembers a snapshot from before the tick, and the row of
// inputs, real or guessed, that the tick ran with. Rollback compares those rows
// with the input log, restores the snapshot before the first difference, and runs
// forward again. A tick that ran with its final row is confirmed, and is never
// run with another.
package timeline

import (
	"bytes"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/member"
)

// Config is what a Timeline runs.
type Config struct {
	World *biota.World
	Log   *inputs.Log
	Guess func(dst []byte, player int, tick uint64) // writes a missing input
	Step  func(row []byte)                          // runs and ends one tick

	ChecksumEvery  uint64 // ticks between checkpoints, at which the checksum is taken
	MaxUnconfirmed uint64 // the most ticks that will be unconfirmed
	CheckpointLife uint64 // how long after its confirmation a checkpoint may be asked for
}

// Timeline holds a snapshot from before each unconfirmed tick, and the row that
// the tick ran with. Of confirmed ticks it holds only checkpoints, and the
// latest tick for interpolation.
type Timeline struct {
	Config
	Events []Event // appended to as they happen, and emptied by the caller

	entries         []entry // a ring, by tick
	base            uint64  // where the world was loaded
	confirmed       uint64
	reached         uint64 // the world's tick, as we left it
	thinned, oldest uint64 // before thinned only checkpoints have snapshots; before oldest, no tick has
	lastEvent       uint64
	pin             pin
	stepping        bool // Step was called and has not returned
}

// entry is what the timeline remembers of one tick.
type entry struct {
	before   biota.Snapshot
	checksum uint64 // of the world before the tick, at a checkpoint
	row      []byte
	events   []pending
}

// New returns a timeline that starts at the world's tick.
func New(c Config) *Timeline {
	t := &Timeline{Config: c, entries: make([]entry, c.MaxUnconfirmed+c.CheckpointLife+2)}
	width := c.Log.Width()
	rows := make([]byte, len(t.entries)*width)
	for i := range t.entries {
		t.entries[i].row = rows[i*width:][:width]
	}
	t.Restart()
	return t
}

func (t *Timeline) at(tick uint64) *entry { return &t.entries[tick%uint64(len(t.entries))] }

// Restart begins again at the world's tick, after a load that ended all
// snapshots. It cancels the events that were never confirmed.
func (t *Timeline) Restart() {
	for i := range uint64(len(t.entries)) {
		e := t.at(t.confirmed + i)
		e.before = biota.Snapshot{}
		e.withdrawEvents()
		t.resolveEvents(t.confirmed + i)
	}
	now := t.World.Tick()
	t.base, t.reached, t.confirmed, t.thinned, t.oldest = now, now, now, now, now
	t.Log.Reset(now)
}

// CheckTick returns an error if something else has moved the world in time.
func (t *Timeline) CheckTick() error {
	if now := t.World.Tick(); now != t.reached {
		return fmt.Errorf("the world went from tick %d to %d between updates: %s", t.reached, now, sessionOnly)
	}
	return nil
}

const sessionOnly = "only the session may advance, load, reset or restore it"

// Confirmed returns the tick up to which the world ran on final inputs.
func (t *Timeline) Confirmed() uint64 { return t.confirmed }

// Previous returns the world as it was one tick ago, if that snapshot is kept.
func (t *Timeline) Previous() biota.Snapshot {
	if t.World.Tick() == t.base {
		return biota.Snapshot{}
	}
	return t.at(t.World.Tick() - 1).before
}

// Advance runs one tick, with guesses for the inputs that are missing.
func (t *Timeline) Advance() {
	tick := t.World.Tick()
	e := t.at(tick)
	present, received := t.Log.Players(tick)
	clear(e.row)
	e.row[0] = byte(present)
	for p := range present.All() {
		if dst := t.Log.Input(e.row, p); received.Has(p) {
			copy(dst, t.Log.Input(t.Log.Row(tick), p))
		} else {
			t.Guess(dst, p, tick)
		}
	}
	t.run(tick)
	t.collectEvents(tick)
	if (tick+1)%t.ChecksumEvery == 0 {
		t.at(tick + 1).checksum = t.World.Checksum()
	}
}

func (t *Timeline) run(tick uint64) {
	e := t.at(tick)
	if !e.before.Valid() {
		e.before = t.World.Snapshot()
	}
	t.stepping = true
	t.Step(e.row)
	t.reached, t.stepping = tick+1, false
}

// UndoPartialTick takes back what a Step did before it panicked, if one did.
func (t *Timeline) UndoPartialTick() {
	if t.stepping {
		t.stepping = false
		_ = t.restore(t.reached) // it fails only if that Step also loaded or reset the world
	}
}

// mispredicted reports whether a tick ran with something that is now known to be false.
func (t *Timeline) mispredicted(tick uint64) bool {
	used, actual := t.at(tick).row, t.Log.Row(tick)
	present, received := t.Log.Players(tick)
	if present != member.Set(used[0]) {
		// With nobody active in the log, nothing is known past the final rows.
		return present != 0 || tick < t.Log.Final()
	}
	for p := range received.All() {
		if !bytes.Equal(t.Log.Input(used, p), t.Log.Input(actual, p)) {
			return true
		}
	}
	return false
}

// Rollback rolls back to the first wrong guess, if there is one, and runs forward
// to where the world was or to limit. It returns how many ticks it undid.
func (t *Timeline) Rollback(limit uint64) (int, error) {
	now := t.World.Tick()
	for tick := t.confirmed; tick < now; tick++ {
		if t.mispredicted(tick) {
			if err := t.restore(tick); err != nil {
				return 0, err
			}
			for t.reached < min(now, limit) {
				t.Advance()
			}
			return int(now - tick), nil
		}
	}
	return 0, nil
}

func (t *Timeline) restore(tick uint64) error {
	now := t.World.Tick()
	if err := t.World.Restore(t.at(tick).before); err != nil {
		return fmt.Errorf("cannot roll the world back to tick %d (%w): %s", tick, err, sessionOnly)
	}
	for later := tick + 1; later <= now; later++ {
		t.at(later).before = biota.Snapshot{}
	}
	t.reached, t.thinned = tick, min(t.thinned, tick)
	return nil
}

// Confirm passes each tick that ran on its final row to done, in order.
func (t *Timeline) Confirm(done func(tick uint64, row []byte)) {
	for end := min(t.Log.Final(), t.World.Tick()); t.confirmed < end && !t.mispredicted(t.confirmed); {
		tick := t.confirmed
		t.resolveEvents(tick)
		t.confirmed++
		done(tick, t.Log.Row(tick))
	}
	// The next ticks may take the entries of the checkpoints that have just expired.
	t.Trim(0)
}
