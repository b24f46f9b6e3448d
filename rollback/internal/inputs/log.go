// Package inputs queues the players' encoded inputs, tick by tick.
package inputs

import "github.com/biota/biota/rollback/internal/member"

const (
	// MaxAhead is how far past the final tick inputs are taken. No honest peer
	// gets so far.
	MaxAhead = 512

	// capacity is the ring's length for each 60 ticks a second, which is about a minute.
	capacity = 4096
)

// Log is a ring of rows. A row is one byte for the set of players present, and
// then each player's input, zero for those away.
//
// Rows before Final never change. From Final on, each active player's inputs
// are stored without a gap up to NextMissing, and the first byte is not yet written.
//
// A member's log has the players of its view active, and is filled by Add and
// Finalize. A follower's has nobody active, and is filled by AddRow.
type Log struct {
	players, size     int
	ring              []byte
	rows              uint64 // in the ring
	base, final       uint64
	active            member.Set
	from, nextMissing [member.MaxPlayers]uint64
}

// NewLog returns an empty log for inputs of size bytes.
func NewLog(players, size, tickRate int) *Log {
	rows := capacity * ((tickRate + 59) / 60)
	l := &Log{players: players, size: size, rows: uint64(rows)}
	l.ring = make([]byte, rows*l.Width())
	return l
}

// MaxBehind returns how many final ticks are kept, for peers that are catching up.
func (l *Log) MaxBehind() uint64 { return l.rows - MaxAhead }

// Width returns the length of a row.
func (l *Log) Width() int { return 1 + l.players*l.size }

// Input returns player p's part of a row.
func (l *Log) Input(row []byte, p int) []byte { return row[1+p*l.size:][:l.size] }

// Row returns the memory of a tick's row.
func (l *Log) Row(tick uint64) []byte { return l.ring[int(tick%l.rows)*l.Width():][:l.Width()] }

// Reset empties the log, leaves nobody active, and makes tick the first.
func (l *Log) Reset(tick uint64) { l.base, l.final, l.active = tick, tick, 0 }

// Oldest returns the first tick whose row is still stored.
func (l *Log) Oldest() uint64 { return max(l.base+l.MaxBehind(), l.final) - l.MaxBehind() }

// Final returns the first tick that may yet change.
func (l *Log) Final() uint64 { return l.final }

// NextMissing returns the first tick for which active player p's input is missing.
func (l *Log) NextMissing(p int) uint64 { return l.nextMissing[p] }

// Complete returns the first tick for which any input is missing.
func (l *Log) Complete() uint64 {
	if l.active == 0 {
		return l.final
	}
	complete := l.final + MaxAhead
	for p := range l.active.All() {
		complete = min(complete, l.nextMissing[p])
	}
	return complete
}

// AddPlayer makes p present from the given tick on, with no inputs yet.
func (l *Log) AddPlayer(p int, from uint64) {
	l.active |= member.One(p)
	l.from[p], l.nextMissing[p] = from, max(from, l.final)
}

// KeepOnly makes all other players absent from Final on.
func (l *Log) KeepOnly(players member.Set) { l.active &= players }

// Add takes p's input for a tick, if it is the one that comes next.
func (l *Log) Add(p int, tick uint64, input []byte) {
	if l.active.Has(p) && tick == l.nextMissing[p] && tick < l.final+MaxAhead {
		copy(l.Input(l.Row(tick), p), input)
		l.nextMissing[p]++
	}
}

// AddRow takes a final row, if it is the one that comes next and nobody is active.
func (l *Log) AddRow(tick uint64, row []byte) {
	if l.active == 0 && tick == l.final {
		copy(l.Row(tick), row)
		l.final++
	}
}

// Finalize makes the ticks before the given one final, as far as they are complete.
func (l *Log) Finalize(tick uint64) {
	for end := min(tick, l.Complete()); l.final < end; l.final++ {
		row := l.Row(l.final)
		present, _ := l.Players(l.final)
		row[0] = byte(present)
		for p := range (member.First(l.players) &^ present).All() {
			clear(l.Input(row, p))
		}
	}
}

// Players returns who is present at a tick, and whose inputs for it have been received.
func (l *Log) Players(tick uint64) (present, received member.Set) {
	if tick < l.final {
		present = member.Set(l.Row(tick)[0])
		return present, present
	}
	for p := range l.active.All() {
		if tick >= l.from[p] {
			present |= member.One(p)
			if tick < l.nextMissing[p] {
				received |= member.One(p)
			}
		}
	}
	return present, received
}

// Last returns the newest input of active player p, or nil if it has none.
func (l *Log) Last(p int) []byte {
	if l.nextMissing[p] <= max(l.from[p], l.base) {
		return nil
	}
	return l.Input(l.Row(l.nextMissing[p]-1), p)
}
