package store

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"unsafe"
)

// Moment reads whole tables as they are, or as they were at a snapshot. Using it
// is no boundary, and it lasts through later ticks for as long as the snapshot does.
type Moment struct {
	world *World
	at    Snapshot // zero for the present
	live  map[*Table]pastLive
}

// pastLive is what a table's live and n were.
type pastLive struct {
	words []uint64
	n     int
}

// Moment returns the state at a valid snapshot of w. For the zero snapshot it
// reads whatever is the present at each call.
func (w *World) Moment(at Snapshot) *Moment {
	return &Moment{world: w, at: at, live: map[*Table]pastLive{}}
}

// Clock returns the tick and the random state.
func (m *Moment) Clock() (uint64, rand.PCG) {
	if s := m.at.data; s != nil {
		return s.tick, s.pcg
	}
	return m.world.tick, m.world.pcg
}

// firstJournal returns t's oldest journal since the moment, or nil.
func (m *Moment) firstJournal(t *Table) *journal {
	if m.at.data == nil {
		return nil
	}
	return t.history.firstSince(m.at.data)
}

// Live returns a bit for each slot that holds an object, and how many do. The
// caller must not change the bits.
func (m *Moment) Live(t *Table) ([]uint64, int) {
	j := m.firstJournal(t)
	if j == nil {
		return t.live.words, t.n
	}
	past, ok := m.live[t]
	if !ok {
		past.words = slices.Clone(t.live.words)
		j.oldestHeaders(new(slotSet), func(old savedHeader) {
			page, bit := split(old.slot)
			if past.words[page] &^= bit; old.state&Dead == 0 {
				past.words[page] |= bit
			}
		})
		for _, word := range past.words {
			past.n += bits.OnesCount64(word)
		}
		m.live[t] = past
	}
	return past.words, past.n
}

// State is [Table.State] at the moment.
func (m *Moment) State(t *Table, slot uint32) uint32 {
	for j := m.firstJournal(t); j != nil; j = j.newer {
		if len(j.headers) == 0 {
			continue
		}
		m.updateIndex(j)
		if old := j.findHeader(slot); old != nil {
			return old.state
		}
	}
	return t.State(slot)
}

// At returns the object of a slot that was live at the moment. It is good until
// the next write or boundary.
func (m *Moment) At(t *Table, slot uint32) unsafe.Pointer {
	for j := m.firstJournal(t); j != nil; j = j.newer {
		m.updateIndex(j)
		if old := j.findValue(slot); old != nil {
			return old
		}
	}
	return t.At(slot)
}

func (m *Moment) updateIndex(j *journal) {
	m.world.history.reading.Lock()
	defer m.world.history.reading.Unlock()
	j.updateIndex()
}
