package store

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"unsafe"
)

// Moment reads whole tables as they are, or as they were at a snapshot. It crosses
// no boundary, and lasts through later ticks for as long as the snapshot does.
type Moment struct {
	world *World
	at    Snapshot // zero for the present
	live  map[*Table]pastLive
}

type pastLive struct {
	words []uint64
	n     int
}

// Moment returns the state at a valid snapshot of w, or for the zero one whatever
// is the present at each call.
func (w *World) Moment(at Snapshot) *Moment {
	return &Moment{world: w, at: at, live: map[*Table]pastLive{}}
}

// Tick returns the world's tick at a valid snapshot.
func (s Snapshot) Tick() uint64 { return s.frame.tick }

// Clock returns the tick and the random state.
func (m *Moment) Clock() (uint64, rand.PCG) {
	if f := m.at.frame; f != nil {
		return f.tick, f.pcg
	}
	return m.world.tick, m.world.pcg
}

// since returns t's oldest journal since the moment, or nil.
func (m *Moment) since(t *Table) *journal {
	if m.at.frame == nil || t.newest == nil || t.newest.frame.seq < m.at.seq {
		return nil
	}
	for f := m.at.frame; ; f = f.newer {
		for _, j := range f.journals {
			if j.table == t {
				return j
			}
		}
	}
}

// Live returns a bit for each slot that holds an object, and how many do. The
// caller must not change the bits.
func (m *Moment) Live(t *Table) ([]uint64, int) {
	j := m.since(t)
	if j == nil {
		return t.live, t.n
	}
	past, ok := m.live[t]
	if !ok {
		past.words = slices.Clone(t.live)
		var done slotSet
		done.fit(len(t.pages))
		j.oldestMetas(&done, func(old savedMeta) {
			page, bit := split(old.slot)
			if past.words[page] &^= bit; old.meta&Dead == 0 {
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
	for j := m.since(t); j != nil; j = j.newer {
		if len(j.metas) == 0 {
			continue
		}
		if old, ok := m.index(j).metas[slot]; ok {
			return old & stateMask
		}
	}
	return t.State(slot)
}

// At returns the object of a slot that was live at the moment. It is good until
// the next write or boundary.
func (m *Moment) At(t *Table, slot uint32) unsafe.Pointer {
	for j := m.since(t); j != nil; j = j.newer {
		m.index(j)
		if old := j.find(slot); old != nil {
			return old
		}
	}
	return t.At(slot)
}

func (m *Moment) index(j *journal) *journalIndex {
	m.world.indexing.Lock()
	defer m.world.indexing.Unlock()
	return j.indexed()
}

// OwnerStack returns, under Checked, the stack of the write that made owner hold id.
func (w *World) OwnerStack(owner, id ID) string {
	if w.checker == nil {
		return ""
	}
	return w.checker.stacks.of(owner, id)
}
