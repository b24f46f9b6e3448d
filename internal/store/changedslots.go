package store

import (
	"cmp"
	"slices"
	"unsafe"
)

// slotContents is what a slot holds, or held at a snapshot.
type slotContents struct {
	slot, state uint32
	value       unsafe.Pointer // nil if it was not live
}

// present returns what a slot holds now.
func (t *Table) present(slot uint32) slotContents {
	s := slotContents{slot: slot, state: t.headers[slot] & stateMask}
	if s.state&Dead == 0 {
		s.value = t.At(slot)
	}
	return s
}

// pastTable is the slots of one table that may differ from what they were at a snapshot.
type pastTable struct {
	table *Table
	slots []slotContents // in order
}

// pastTables lists by type number what may have changed since s, at the cost of that. The
// values are good until the next write or boundary.
func (s *snapshotData) pastTables() (tables []pastTable) {
	for j := range s.firstJournals {
		if slots := j.pastSlots(); len(slots) > 0 {
			tables = append(tables, pastTable{j.table, slots})
		}
	}
	slices.SortFunc(tables, func(a, b pastTable) int { return cmp.Compare(a.table.base, b.table.base) })
	return tables
}

func (j *journal) pastSlots() []slotContents {
	t := j.table
	done := t.history.takeSets()
	defer t.history.returnSets(done)

	// A slot may be listed twice at first: for its header, and then for its value.
	slots := make([]slotContents, 0, min(j.len, 256)+len(j.headers))
	j.oldestHeaders(&done.headers, func(old savedHeader) {
		if old.state != t.State(old.slot) {
			slots = append(slots, slotContents{slot: old.slot, state: old.state})
		}
	})
	for from := j; from != nil; from = from.newer {
		for _, e := range from.entries {
			for mask := done.values.addNew(e.page, e.mask); mask != 0; mask &= mask - 1 {
				slot, bit := lowest(e.page, mask), mask&-mask
				old := from.value(e, int(slot%pageSlots))
				if t.live.words[e.page]&bit != 0 && !from.sameBytes(old, t.At(slot)) || done.headers.mask(e.page)&bit != 0 {
					slots = append(slots, slotContents{slot, t.State(slot), old})
				}
			}
		}
	}
	slices.SortFunc(slots, func(a, b slotContents) int {
		if a.slot != b.slot {
			return cmp.Compare(a.slot, b.slot)
		}
		if a.value == nil {
			return -1
		}
		return 1
	})
	merged := slots[:0]
	for _, s := range slots {
		if last := len(merged) - 1; last >= 0 && merged[last].slot == s.slot {
			merged[last].value = s.value
		} else {
			merged = append(merged, s)
		}
	}
	for i := range merged {
		if s := &merged[i]; s.state&Dead != 0 {
			s.value = nil
		} else if s.value == nil { // only its header was saved
			s.value = t.At(s.slot)
		}
	}
	return merged
}
