package store

import (
	"bytes"
	"math"
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Saving scattered objects one by one costs far more for each than one long copy of
// the table does. So Adaptive mode saves the whole table once enough of it is being
// written: at once, if the last journal had that much.
//
// That trades memory for time, which is worth it only for snapshots that soon end,
// as in a rollback. So a table may have only a few journals, of so many bytes, that
// are mostly unchanged objects. Once it has more journals than that, it is saved
// whole only if half of it is written, and older journals lose their unchanged
// objects. A long history therefore takes at most twice what it does in Journal mode.
//
// None of this changes any result.

const (
	saveAllMin = 256 // a table with fewer objects is never saved whole

	// Saving and restoring one object takes about as long as copying this many bytes
	// more than twice its size.
	objectCost = 384

	maxWastefulJournals = 16
	maxWastefulBytes    = 128 << 20

	minSamples, maxSamples = 64, 512
)

// wastefulJournals returns how many of the table's journals may be mostly unchanged objects.
func (h *tableHistory) wastefulJournals() int {
	return int(min(maxWastefulJournals, maxWastefulBytes/(int64(h.table.n)*int64(h.table.typ.Size)+1)))
}

// breakEven returns how many objects take as long to save one by one as the whole table does.
func (h *tableHistory) breakEven() int {
	size := max(int64(h.table.typ.Size), 64)
	return int(int64(h.table.n) * size / (objectCost + 2*size))
}

// adapt decides, as a journal begins, after how many objects the whole table is saved.
func (h *tableHistory) adapt() {
	t := h.table
	if t.world.options.Mode != Adaptive || t.typ.Deep || t.memory.separate() {
		h.saveAllAfter = math.MaxInt
		return
	}
	h.saveAllAfter = h.breakEven()
	if allowed := h.wastefulJournals(); h.journals > allowed {
		h.saveAllAfter = t.n / 2
		h.dropUnchangedFrom(allowed)
	}
	if t.n < saveAllMin {
		h.saveAllAfter = math.MaxInt
	} else if h.lastWritten > h.saveAllAfter {
		h.saveAllAfter = -1
	}
}

// dropUnchangedFrom thins the wasteful journals that are at least so many before the newest.
func (h *tableHistory) dropUnchangedFrom(minDepth int) {
	if h.table.world.blender.running > 0 {
		return // Interpolate may be reading them, and a blended object may look unchanged
	}
	for j, depth := h.newest.older, 1; j != nil && depth <= maxWastefulJournals; j, depth = j.older, depth+1 {
		if j.wasteful && depth >= minDepth {
			j.dropUnchanged()
		}
	}
}

// measure estimates how many objects were written in the newest journal's time. It
// is called when that time is over, and before the objects are restored.
//
// Once the whole table is saved, writes are no longer heard of. Counting them in
// Write would slow that down, so a sample of the journal is compared instead.
func (h *tableHistory) measure() {
	j := h.newest
	if j == nil || j.measured {
		return
	}
	j.measured, h.lastWritten = true, j.len
	if !j.savedAll || j.len == 0 || h.table.world.options.Mode != Adaptive {
		return
	}
	// An estimate that is too low by chance costs the next journal both ways of saving,
	// so a low one is checked with more samples.
	var changed, samples int64
	for samples < maxSamples {
		samples += minSamples
		changed += j.countChanged(j.snapshot.seq*maxSamples+uint64(samples), minSamples)
		h.lastWritten = int(int64(j.len) * changed / samples)
		if h.lastWritten > h.breakEven() {
			break
		}
	}
	j.wasteful = 2*h.lastWritten < j.len
}

// countChanged compares n of the journal's objects with the present ones. Each number
// from first on picks one.
func (j *journal) countChanged(first, n uint64) (changed int64) {
	for i := range n {
		// Multiples of the golden ratio spread evenly, and follow no stride of the game's.
		at, _ := bits.Mul64((first+i)*0x9e3779b97f4a7c15, uint64(j.len))
		slot := j.slotOf(int(at))
		if j.table.State(slot)&Dead == 0 && !j.sameBytes(j.at(int(at)), j.table.At(slot)) {
			changed++
		}
	}
	return changed
}

func (j *journal) sameBytes(a, b unsafe.Pointer) bool {
	size := j.table.typ.Size
	return bytes.Equal(plan.Bytes(a, size), plan.Bytes(b, size))
}

// dropUnchanged leaves in a journal of flat objects, which is not the newest, only
// those that had changed by the next snapshot.
func (j *journal) dropUnchanged() {
	j.returnSavedSets()
	t, old := j.table, j.journalData
	j.journalData = journalData{headers: old.headers}
	j.savedAll, j.wasteful = false, false
	j.loadSavedSets()
	from := journal{table: t, journalData: old}
	for _, e := range old.entries {
		// Without a saved header, a slot was live at both snapshots or at neither.
		keep := e.mask & j.saved.headers.mask(e.page)
		j.newer.eachOldest(e.page, e.mask&^keep, func(i int, next unsafe.Pointer) {
			if !j.sameBytes(from.value(e, i), next) {
				keep |= 1 << i
			}
		})
		if keep != 0 {
			j.takeValues(&from, e, keep)
		}
	}
	j.dropSavedSets()
}

// eachOldest calls f with the i-th slot of a page, for each bit i of mask, and what
// it held at j's snapshot. It leaves out slots that neither a journal nor a live
// object has a value for.
func (j *journal) eachOldest(page uint32, mask uint64, f func(i int, value unsafe.Pointer)) {
	t := j.table
	for ; j != nil && mask != 0; j = j.newer {
		j.updateIndex()
		for e := range j.entriesOf(page) {
			for m := e.mask & mask; m != 0; m &= m - 1 {
				i := bits.TrailingZeros64(m)
				f(i, j.value(e, i))
			}
			mask &^= e.mask
		}
	}
	for mask &= t.live.words[page]; mask != 0; mask &= mask - 1 {
		f(bits.TrailingZeros64(mask), t.At(lowest(page, mask)))
	}
}
