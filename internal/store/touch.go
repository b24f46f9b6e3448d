package store

// Touch comes before a change to one live object.
func (t *Table) Touch(slot uint32) {
	t.writes++
	t.touch(split(slot))
}

// touch comes before a change to the live objects in mask.
func (t *Table) touch(page uint32, mask uint64) {
	if t.watched {
		t.watch(page, mask)
	}
	if top := t.world.top; top == nil || t.saved == top {
		return
	}
	if t.journal(); t.writes > t.bulkAfter {
		t.saveAll()
	} else {
		t.savePage(page, mask)
	}
}

func (t *Table) watch(page uint32, mask uint64) {
	if c := t.world.checker; c != nil {
		c.beforeWrite(t, page, mask)
	}
	if t.hashes != nil {
		t.stale.add(page, mask)
	}
	if t.owns {
		if mask &^= t.noted.words[page]; mask != 0 {
			t.note(page, mask)
		}
	}
}

// changed tells the checksum and the checker that slots have changed, or are
// about to.
func (t *Table) changed(page uint32, mask uint64) {
	if t.hashes != nil {
		t.stale.add(page, mask)
	}
	if t.world.checker != nil {
		t.written.add(page, mask)
	}
}
