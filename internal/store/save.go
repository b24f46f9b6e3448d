package store

// Saving calls [World.BeginRead], and then reads each table through this file.

// Used returns how many slots there are up to the last that was ever used.
func (t *Table) Used() int {
	n := len(t.headers)
	for n > 0 && t.headers[n-1] == Dead {
		n--
	}
	return n
}

// StateRun returns the [Table.State] of a slot below end, and how many slots
// from there to end share it.
func (t *Table) StateRun(slot, end int) (state uint32, n int) {
	headers := t.headers[slot:end]
	state = headers[0] & stateMask
	for n = 1; n < len(headers) && headers[n]&stateMask == state; n++ {
	}
	return state, n
}

// Spans yields the first slot and the length of each run of adjacent live
// objects. The table must not change meanwhile.
func (t *Table) Spans(yield func(slot uint32, n int) bool) {
	var b Batch
	for c := t.Cursor(false); c.NextSpans(&b); {
		for i := 0; i < b.Len; i += 2 {
			if !yield(b.Slot+uint32(b.Order[i]), int(b.Order[i+1]-b.Order[i])) {
				return
			}
		}
	}
}
