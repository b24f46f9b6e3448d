package store

import "slices"

// Each table has a change feed. Whatever changes a slot announces that here, and
// whatever must follow the changes listens here, so neither side knows the other.
//
// The invariant: if a slot's state or object differs between two boundaries, then
// by the second one every listener has been told of that slot, or of the whole
// table. The reverse does not hold. A Write is announced though the game may then
// change nothing, and one slot may be announced many times.

// SlotChange is what happens to some slots.
type SlotChange uint8

// All but Overwritten are announced beforehand, while the old state and object
// can still be read.
const (
	// Writing gives the game pointers to live objects. It may change them at any
	// time until the next boundary.
	Writing SlotChange = iota
	// Creating puts new objects in slots that have none. Like Writing, it lets the
	// game change them until the next boundary.
	Creating
	// Destroying ends live objects.
	Destroying
	// Recycling gives live objects another generation, and leaves their fields alone.
	Recycling
	// ChangingState is any other change to a slot's state: whether the world owns its
	// object, or a free slot's generation.
	ChangingState
	// Overwritten is a change to objects or states that bypasses the history: a
	// restore, the blending of an Interpolate and its undoing, or a stray write that
	// Checked has found. The slots may be half done, so do not read them yet.
	Overwritten
)

// TableChange is what has happened to a whole table. It is announced afterwards.
type TableChange uint8

const (
	// Replaced means that a load or a Reset has given the table other contents,
	// perhaps with fewer slots.
	Replaced TableChange = iota
	// Untracked means that any live object may have been written without an
	// announcement. Bulk mode says so at the start of each boundary.
	Untracked
)

// Listener follows the changes to the tables that it listens to. Its methods run
// in the middle of a change, so they must not change the world, and should only
// note what to look at later.
type Listener interface {
	// OnSlots is given the slots page*64+i, for each bit i of mask, which is not 0.
	OnSlots(t *Table, change SlotChange, page uint32, mask uint64)
	OnTable(t *Table, change TableChange)
}

// Listen adds a listener to the table's change feed. A clone does not inherit it.
func (t *Table) Listen(l Listener) { t.listeners = append(t.listeners, l) }

// StopListening undoes [Table.Listen]. A listener may call it from its own methods.
func (t *Table) StopListening(l Listener) {
	t.listeners = slices.DeleteFunc(slices.Clone(t.listeners), func(other Listener) bool { return other == l })
}

// hasAudience reports whether an announcement would reach anyone.
func (t *Table) hasAudience() bool { return len(t.listeners) != 0 || t.world.history.newest != nil }

// announce tells of a change to some slots of one page.
//
// The history is the one listener that is not in the list. It listens only while
// there is a snapshot, and it is on the hottest path, so it is called directly.
func (t *Table) announce(change SlotChange, page uint32, mask uint64) {
	t.tellListeners(change, page, mask)
	if t.world.history.newest != nil {
		t.history.onSlots(change, page, mask)
	}
}

// announceSlot is announce for one slot.
func (t *Table) announceSlot(change SlotChange, slot uint32) {
	page, bit := split(slot)
	t.announce(change, page, bit)
}

// tellListeners is the first half of announce. [beforeWrite] has a shortcut for
// the second.
func (t *Table) tellListeners(change SlotChange, page uint32, mask uint64) {
	for _, l := range t.listeners {
		l.OnSlots(t, change, page, mask)
	}
}

// announceTable tells of a change to the whole table.
func (t *Table) announceTable(change TableChange) {
	for _, l := range t.listeners {
		l.OnTable(t, change)
	}
	t.history.onTable(change)
}

// BeforeWrite announces that the game is getting a pointer to a live object.
func (t *Table) BeforeWrite(slot uint32) { t.announceSlot(Writing, slot) }
