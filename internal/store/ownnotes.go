package store

import "github.com/biota/biota/internal/plan"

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

type note struct {
	owner ID
	end   int // its handles end here, and start where those of the note before end
}

// mark adds objects to the noted ones.
func (n *notes) mark(t *Table, page uint32, mask uint64) {
	marked := &n.slots[t.reg.Number]
	if len(marked.pages) == 0 {
		n.tables = append(n.tables, t)
	}
	marked.add(page, mask)
}

func (n *notes) add(owner ID, handles []ID) {
	if len(handles) > 0 {
		n.handles.items = append(n.handles.items, handles...)
		n.list.add(note{owner, len(n.handles.items)})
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
func (n *notes) get(i int) (owner ID, handles []ID) {
	note := n.list.items[i]
	return note.owner, n.handles.items[n.start(i):note.end]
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

// ownFinder lists the Own handles in an object. It serves one goroutine, so a
// call that only reads the world makes its own.
type ownFinder struct {
	walker plan.HandleWalker
	found  []ID
}

func (f *ownFinder) init() {
	f.walker = plan.HandleWalker{OwnedOnly: true, Visit: func(_ *plan.Type, id *ID) *plan.Fault {
		if *id != 0 {
			f.found = append(f.found, *id)
		}
		return nil
	}}
}

func newOwnFinder() *ownFinder {
	f := new(ownFinder)
	f.init()
	return f
}

// find returns the Own handles in a slot's object that are not nil, in no fixed
// order. The slice is good until the next call.
func (f *ownFinder) find(t *Table, slot uint32) []ID {
	t.panicOn(f.tryFind(t, slot))
	return f.found
}

// tryFind leaves in f.found the handles up to the fault, if there is one.
func (f *ownFinder) tryFind(t *Table, slot uint32) *plan.Fault {
	f.found = f.found[:0]
	if !t.reg.Owns {
		return nil
	}
	return f.walker.Walk(t.typ, t.At(slot))
}
