package store

// reach is a set of live objects that is closed under ownership: it has all that its
// members own, at any distance.
type reach struct {
	world   *World
	finder  *ownFinder
	members []slotSet // by type number
	owned   []slotSet // the members that a member owns
	todo    []ID      // the Own handles of members that are still to be followed
}

func newReach(w *World) *reach {
	return &reach{world: w, finder: newOwnFinder(), members: make([]slotSet, len(w.tables)), owned: make([]slotSet, len(w.tables))}
}

// add adds an object. Call follow after the last.
func (r *reach) add(t *Table, slot uint32) {
	if r.members[t.reg.Number].addNew(split(slot)) != 0 {
		r.todo = append(r.todo, r.finder.find(t, slot)...)
	}
}

// follow adds all that the members own.
func (r *reach) follow() {
	for len(r.todo) > 0 {
		t, slot := r.world.Locate(r.todo[len(r.todo)-1])
		if r.todo = r.todo[:len(r.todo)-1]; t != nil {
			r.owned[t.reg.Number].add(split(slot))
			r.add(t, slot)
		}
	}
}

// isOwned reports whether a member owns an object.
func (r *reach) isOwned(t *Table, slot uint32) bool {
	page, bit := split(slot)
	return r.owned[t.reg.Number].mask(page)&bit != 0
}

// others yields in ID order the live objects that are not members. They may be
// destroyed meanwhile.
func (r *reach) others(yield func(*Table, uint32) bool) {
	for t := range r.world.Tables {
		for page, mask := range t.live.pages {
			for mask &^= r.members[t.reg.Number].mask(page); mask != 0; mask &= mask - 1 {
				if !yield(t, lowest(page, mask)) {
					return
				}
			}
		}
	}
}
