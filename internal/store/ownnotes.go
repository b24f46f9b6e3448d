package store

// notes says which Own handles the objects that have been written had before.
type notes struct {
	slots  []slotSet // by type number: the noted objects
	tables []*Table  // those with any

	// A noted object that had no handles needs only its bit in slots. The others are
	// in list, and their handles lie one after another in handles.
	list    scratch[note]
	handles scratch[ID]
	done    int // how much of list a running updateCounts has dealt with
}

// note is for some objects of one page.
type note struct {
	table *Table
	page  uint32
	mask  uint64
	end   int // their handles end here, and start where those of the note before end
}

// mark adds objects to the noted ones.
func (n *notes) mark(t *Table, page uint32, mask uint64) {
	marked := &n.slots[t.reg.Number]
	if len(marked.pages) == 0 {
		n.tables = append(n.tables, t)
	}
	marked.add(page, mask)
}

// add notes the handles of objects that are not noted yet. If an object cannot be
// walked it panics, and those before it stay noted.
func (n *notes) add(f *ownFinder, t *Table, page uint32, mask uint64) {
	for mask != 0 {
		part := mask
		if t.reg.owned == nil {
			part &= -mask
		}
		start := len(n.handles.items)
		if n.handles.items = f.append(n.handles.items, t, page, part); len(n.handles.items) > start {
			n.list.add(note{t, page, part, len(n.handles.items)})
		}
		n.mark(t, page, part)
		mask ^= part
	}
}

// start returns where the handles of the i-th note start.
func (n *notes) start(i int) int {
	if i == 0 {
		return 0
	}
	return n.list.items[i-1].end
}

// get returns the i-th note.
func (n *notes) get(i int) (note, []ID) {
	note := n.list.items[i]
	return note, n.handles.items[n.start(i):note.end]
}

// countedHandles returns the noted handles that are still in the counts.
func (n *notes) countedHandles() []ID { return n.handles.items[n.start(n.done):] }

func (n *notes) reset() {
	for _, t := range n.tables {
		n.slots[t.reg.Number].clear()
	}
	n.tables, n.done = n.tables[:0], 0
	n.list.reset()
	n.handles.reset()
}
