package store

import "unsafe"

// Bytes returns the memory that the table's slots take, what their objects
// point at aside.
func (t *Table) Bytes() int64 {
	words := cap(t.pages) + cap(t.live) + cap(t.free.words) + cap(t.free.summary) + cap(t.hashes)
	return int64(len(t.pages)*t.pageLen())*int64(t.size) + 4*int64(cap(t.meta)+cap(t.tally)) + 8*int64(words) +
		t.dying.bytes() + t.noted.bytes() + t.stale.bytes()
}

// Reach returns about how much memory the live objects point at. It visits them
// all if their type has pointers.
func (t *Table) Reach() (size int64) {
	if t.typ.Pointers {
		for slot := range t.Live {
			size += t.world.Schema().Reach(t.typ, t.At(slot))
		}
	}
	return size
}

// History returns how many snapshots there are and about how much memory they
// hold. With reach it visits the copies, to count what they point at.
func (w *World) History(reach bool) (snapshots int, size int64) {
	for f := w.top; f != nil; f = f.older {
		snapshots++
		size += int64(unsafe.Sizeof(*f))
		for _, j := range f.journals {
			size += j.bytes(reach)
		}
	}
	return snapshots, size
}

func (j *journal) bytes(reach bool) int64 {
	t := j.table
	size := int64(unsafe.Sizeof(*j)) + int64(j.cap)*int64(t.size) +
		int64(cap(j.entries))*int64(unsafe.Sizeof(entry{})) + int64(cap(j.metas))*int64(unsafe.Sizeof(savedMeta{}))
	if j.marks != nil {
		size += j.marks.values.bytes() + j.marks.metas.bytes()
	}
	for i := 0; reach && t.typ.Deep && i < j.len; i++ {
		size += t.world.Schema().Reach(t.typ, j.at(i))
	}
	return size
}
