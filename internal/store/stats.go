package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Bytes returns the memory that the table's slots take, what their objects
// point at aside.
func (t *Table) Bytes() int64 {
	w, number := t.world, t.reg.Number
	size := t.memory.bytes() + 4*int64(cap(t.headers)) + t.live.bytes() + t.free.bytes() +
		t.dying.slots.bytes() + w.ownership.notes.slots[number].bytes()
	if number < len(w.ownership.tallies) {
		size += 4 * int64(cap(w.ownership.tallies[number]))
	}
	if h := w.checksum.hashesOf(t); h != nil {
		size += 8*int64(cap(h.terms)) + h.stale.bytes()
	}
	return size
}

// PointedBytes returns about how much memory the live objects point at. It visits
// them all if their type has pointers.
func (t *Table) PointedBytes(meter *plan.Meter) (size int64) {
	if t.typ.Pointers {
		for slot := range t.Live {
			size += meter.Reach(t.typ, t.At(slot))
		}
	}
	return size
}

// History returns how many snapshots there are and about how much memory they
// hold. Given a meter it visits their values, to count what those point at.
func (w *World) History(meter *plan.Meter) (snapshots int, size int64) {
	w.history.reading.Lock()
	defer w.history.reading.Unlock()
	for s := w.history.newest; s != nil; s = s.older {
		snapshots++
		size += int64(unsafe.Sizeof(*s))
		for _, j := range s.journals {
			if size += j.bytes(meter); j.newer == nil { // once for each table
				size += j.table.history.lastSaved.bytes()
			}
		}
	}
	return snapshots, size
}

func (j *journal) bytes(meter *plan.Meter) int64 {
	t := j.table
	size := int64(unsafe.Sizeof(*j)) + int64(j.cap)*int64(t.typ.Size) +
		int64(cap(j.entries))*int64(unsafe.Sizeof(entry{})) + int64(cap(j.headers))*int64(unsafe.Sizeof(savedHeader{}))
	if j.saved != nil {
		size += j.saved.values.bytes() + j.saved.headers.bytes()
	}
	for i := 0; meter != nil && t.typ.Deep && i < j.len; i++ {
		size += meter.Reach(t.typ, j.at(i))
	}
	return size
}
