package store

import "slices"

// unownedList has every live object that nothing owns, and maybe others. The sweep
// destroys those that are still unowned.
//
// A snapshot must keep the list, and a game may take many between two sweeps. So
// snapshots share its memory: the part that one has seen is never changed again.
type unownedList struct {
	scratch[ID]
	shared int // how many items snapshots have seen
}

// prune removes what does not belong in the part that is not shared.
func (l *unownedList) prune(w *World) {
	l.peak = max(l.peak, len(l.items))
	kept := slices.DeleteFunc(l.items[l.shared:], func(id ID) bool {
		t, slot := w.Locate(id)
		return t == nil || !t.isUnowned(slot)
	})
	l.items = l.items[:l.shared+len(kept)]
}

// share returns the list for a snapshot to keep.
func (l *unownedList) share() []ID {
	if l.shared = len(l.items); l.shared == 0 {
		return nil
	}
	return l.items
}

// restore goes back to what share returned. The snapshots after that one have
// ended, so the memory beyond its length is free again.
func (l *unownedList) restore(items []ID) {
	if l.reset(); len(items) > 0 {
		l.items, l.shared = items, len(items)
	}
}

func (l *unownedList) reset() {
	if l.shared > 0 {
		l.items, l.shared = nil, 0
	}
	l.scratch.reset()
}
