package sim

import (
	"fmt"

	"github.com/biota/biota"
)

// History keeps a snapshot of each of a world's last ticks, to rewind through and
// to interpolate from. It drops snapshots that something else invalidates, such as
// a load.
type History struct {
	world *biota.World
	ring  []biota.Snapshot
	first int // the index in ring of the oldest snapshot
	len   int

	keepsRedo bool
	redo      []rewoundTick // the next one last
	redoFrom  uint64        // the checksum of the state that the next one starts from
}

// NewHistory returns a history of w that keeps up to the given number of ticks.
// It panics unless that is at least 1.
func NewHistory(w *biota.World, ticks int) *History {
	if ticks < 1 {
		panic(fmt.Sprintf("sim: NewHistory was given %d ticks: keep at least 1", ticks))
	}
	return &History{world: w, ring: make([]biota.Snapshot, ticks)}
}

// World returns the world that the history is of.
func (h *History) World() *biota.World { return h.world }

// Record takes a snapshot, and drops the oldest tick if the history is full.
// Call it before each tick. It is a boundary. Inside a prediction it does nothing.
func (h *History) Record() {
	if h.world.Predicting() {
		return
	}
	h.push(h.world.Snapshot())
	h.redo = nil
}

func (h *History) push(s biota.Snapshot) {
	if h.Len() == len(h.ring) {
		h.dropOldest()
	}
	h.len++
	*h.at(h.len - 1) = s
}

// Len returns how many ticks can be rewound.
func (h *History) Len() int {
	// A restore or a load invalidates snapshots from the newest back.
	for h.len > 0 && !h.at(h.len-1).Valid() {
		h.len--
	}
	return h.len
}

// Ago returns the snapshot of n ticks ago, or the zero one if it is not kept.
// Ago(1) is what [biota.World.Interpolate] blends from. The history releases it.
func (h *History) Ago(n int) biota.Snapshot {
	if n < 1 || n > h.Len() {
		return biota.Snapshot{}
	}
	return *h.at(h.len - n)
}

// Rewind takes the world back n ticks, or as far as it can, and returns how many
// that was. Inside a prediction it cannot go back past the prediction's start,
// and returns 0 if asked to. It is a boundary.
func (h *History) Rewind(n int) int {
	if n = min(n, h.Len()); h.keepsRedo {
		return h.rewindKeeping(n)
	}
	return h.restore(n)
}

// restore goes back n ticks at once, or none.
func (h *History) restore(n int) int {
	s := h.Ago(n)
	if !s.Valid() || h.world.Restore(s) != nil {
		return 0
	}
	s.Release()
	h.len -= n
	return n
}

// Clear releases all the snapshots, and forgets the ticks that were rewound.
func (h *History) Clear() {
	h.redo = nil
	for h.len > 0 {
		h.dropOldest()
	}
}

func (h *History) at(i int) *biota.Snapshot { return &h.ring[(h.first+i)%len(h.ring)] }

func (h *History) dropOldest() {
	h.at(0).Release()
	h.first, h.len = (h.first+1)%len(h.ring), h.len-1
}
