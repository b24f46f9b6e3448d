// Package inputs queues the players' encoded inputs, tick by tick.
package inputs

import "github.com/biota/biota/rollback/internal/member"

const (
	// Ahead is how far past the final tick inputs are taken. No honest peer
	// gets so far.
	Ahead = 512

	// Behind is how many final ticks are kept, for peers that are catching up.
	Behind = capacity - Ahead

	capacity = 4096
)

// Log is a ring of rows. A row is one byte for the set of players present, and
// then each player's input, zero for those away.
//
// Rows before Final never change. From Final on, each seated player's inputs
// are held without a gap up to Have, and the first byte is not yet written.
type Log struct {
	players, size int
	ring          []byte
	base, final   uint64
	seated        member.Set
	from, have    [member.MaxPlayers]uint64
}

// NewLog returns an empty log for inputs of size bytes.
func NewLog(players, size int) *Log {
	l := &Log{players: players, size: size}
	l.ring = make([]byte, capacity*l.Width())
	return l
}

// Width returns the length of a row.
func (l *Log) Width() int { return 1 + l.players*l.size }

// Input returns player p's part of a row.
func (l *Log) Input(row []byte, p int) []byte { return row[1+p*l.size:][:l.size] }

// Row returns the memory of a tick's row.
func (l *Log) Row(tick uint64) []byte { return l.ring[int(tick%capacity)*l.Width():][:l.Width()] }

// Reset empties the log and its seats, and makes tick the first.
func (l *Log) Reset(tick uint64) { l.base, l.final, l.seated = tick, tick, 0 }

// Oldest returns the first tick whose row is still held.
func (l *Log) Oldest() uint64 { return max(l.base+Behind, l.final) - Behind }

// Final returns the first tick that may yet change.
func (l *Log) Final() uint64 { return l.final }

// Have returns the first tick for which seated player p's input is missing.
func (l *Log) Have(p int) uint64 { return l.have[p] }

// Known returns the first tick for which any input is missing.
func (l *Log) Known() uint64 {
	if l.seated == 0 {
		return l.final
	}
	known := l.final + Ahead
	for p := range l.seated.All() {
		known = min(known, l.have[p])
	}
	return known
}

// Seat makes p present from the given tick on, with no inputs yet.
func (l *Log) Seat(p int, from uint64) {
	l.seated |= member.One(p)
	l.from[p], l.have[p] = from, max(from, l.final)
}

// Keep makes all other players absent from Final on.
func (l *Log) Keep(players member.Set) { l.seated &= players }

// Add takes p's input for a tick, if it is the one that comes next.
func (l *Log) Add(p int, tick uint64, input []byte) {
	if l.seated.Has(p) && tick == l.have[p] && tick < l.final+Ahead {
		copy(l.Input(l.Row(tick), p), input)
		l.have[p]++
	}
}

// AddRow takes a final row, if it is the one that comes next and nobody is seated.
func (l *Log) AddRow(tick uint64, row []byte) {
	if l.seated == 0 && tick == l.final {
		copy(l.Row(tick), row)
		l.final++
	}
}

// Settle makes the ticks before the given one final, as far as they are known.
func (l *Log) Settle(tick uint64) {
	for end := min(tick, l.Known()); l.final < end; l.final++ {
		row := l.Row(l.final)
		present, _ := l.Players(l.final)
		row[0] = byte(present)
		for p := range (member.First(l.players) &^ present).All() {
			clear(l.Input(row, p))
		}
	}
}

// Players returns who is present at a tick, and whose inputs are held for it.
func (l *Log) Players(tick uint64) (present, held member.Set) {
	if tick < l.final {
		present = member.Set(l.Row(tick)[0])
		return present, present
	}
	for p := range l.seated.All() {
		if tick >= l.from[p] {
			present |= member.One(p)
			if tick < l.have[p] {
				held |= member.One(p)
			}
		}
	}
	return present, held
}

// Last returns the newest input of seated player p, or nil if it has none.
func (l *Log) Last(p int) []byte {
	if l.have[p] <= max(l.from[p], l.base) {
		return nil
	}
	return l.Input(l.Row(l.have[p]-1), p)
}
