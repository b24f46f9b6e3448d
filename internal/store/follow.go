package store

import (
	"runtime"
	"sync"
	"weak"
)

// An index is data that is derived from the objects of some tables. This file tells
// it which objects to read again; what it keeps of them is up to its Follower.
//
// The change feed announces a write before it happens, and the game may go on
// writing through that pointer until the next boundary. So a slot that is announced
// stays open until then, and each Follow reads it again. After the boundary, one
// more Follow reads it for the last time.
//
// The invariant: after Follow, the follower has been given every live object as it is
// now, and has had every other removed. Until the next Follow it stays so, except that
// objects are removed as they are destroyed or recycled.

// Follower is one world's part of an index. It serves the tables that it was made for.
type Follower interface {
	// Update reads some live objects of one page. They may be new, changed or neither,
	// and a slot may hold another object than when it was last read.
	Update(t *Table, page uint32, mask uint64)
	// Remove forgets the objects of some slots of one page, if it has any there. It
	// must not read them.
	Remove(t *Table, page uint32, mask uint64)
	// Clear forgets all the objects of a table.
	Clear(t *Table)
	// Finish ends a series of the other calls, even one that a panic has cut short.
	// Only Remove is ever called outside such a series.
	Finish()
}

// IndexKey identifies an index in all worlds. They forget the index once the program
// no longer holds its key, so a Follower must not hold that.
type IndexKey struct{ self weak.Pointer[IndexKey] }

// NewIndexKey returns the key for a new index.
func NewIndexKey() *IndexKey {
	key := new(IndexKey)
	key.self = weak.Make(key)
	return key
}

// indexes is the indexes that have been used with a world.
type indexes struct {
	mu      sync.Mutex // concurrent readers may call Follow
	byKey   map[weak.Pointer[IndexKey]]*followed
	pruneAt int // the size of byKey at which the forgotten are next pruned
}

// followed is an index in one world.
type followed struct {
	follower Follower
	tables   []*followedTable
}

// followedTable knows which slots of a table an index has to read. It listens to the table.
type followedTable struct {
	table    *Table
	follower Follower

	open     slotSet // the game got pointers to these after the boundary numbered openedAt
	openedAt uint64
	changed  slotSet // these are to be read once

	// The index has not heard of the pointers from before it was made, so it reads every
	// object until it has done so after a boundary.
	readAll  bool
	madeAt   uint64
	replaced bool // the follower has objects from before a load
}

// Stamp is the moment of a Follow. What the follower holds may be used until the next
// boundary, and for as long as the stamp is held, the index is not forgotten.
type Stamp struct {
	key      *IndexKey
	world    *World
	boundary uint64
}

// Check panics if there has been a boundary since the stamp was made, or if it is zero.
func (s Stamp) Check() {
	if s.world == nil || s.world.boundaries.count != s.boundary {
		s.refuse()
	}
	runtime.KeepAlive(s.key) // or the compiler drops it from a stamp in a local variable
}

func (s Stamp) refuse() {
	if s.world == nil {
		panic("biota: this Lookup is zero: get one from an index's In")
	}
	panic("biota: a Lookup was used after " + s.world.boundaries.lastCall + ", which is a boundary: call the index's In again")
}

// World returns the world that the stamp is of.
func (s Stamp) World() *World { return s.world }

// Version changes at each boundary, and when an object is destroyed or recycled. A
// loop over objects that it listed earlier need check them only if it has.
func (s Stamp) Version() uint64 { return s.world.boundaries.loopVersion }

// Follow brings an index up to date in w, and returns its follower. The first time, it
// calls start for a new follower and the numbers of the types to follow. It is no
// boundary, and concurrent readers may call it.
func (w *World) Follow(key *IndexKey, start func() (Follower, []int)) (Follower, Stamp) {
	if key == nil {
		panic("biota: this Index is zero: make it with IndexOf or IndexAs")
	}
	w.RefuseInParallel("an index's In")
	x := &w.indexes
	x.mu.Lock()
	defer x.mu.Unlock()
	f := x.byKey[key.self]
	if f == nil {
		f = x.add(w, key, start)
	}
	defer f.follower.Finish()
	for _, t := range f.tables {
		t.catchUp()
	}
	return f.follower, Stamp{key, w, w.boundaries.count}
}

func (x *indexes) add(w *World, key *IndexKey, start func() (Follower, []int)) *followed {
	follower, types := start()
	if len(x.byKey) >= x.pruneAt {
		x.prune()
		x.pruneAt = 2*len(x.byKey) + 8
	}
	f := &followed{follower: follower}
	for _, number := range types {
		t := &followedTable{table: &w.tables[number], follower: follower, readAll: true, madeAt: w.boundaries.count}
		t.table.Listen(t)
		f.tables = append(f.tables, t)
	}
	if x.byKey == nil {
		x.byKey = map[weak.Pointer[IndexKey]]*followed{}
	}
	x.byKey[key.self] = f
	return f
}

// prune forgets the indexes that the program no longer holds. When that happens depends
// on the garbage collector, but nothing can show it.
func (x *indexes) prune() {
	for key, f := range x.byKey {
		if key.Value() == nil {
			for _, t := range f.tables {
				t.table.StopListening(t)
			}
			delete(x.byKey, key)
		}
	}
}

// OnSlots notes the slots for the next Follow.
func (f *followedTable) OnSlots(t *Table, change SlotChange, page uint32, mask uint64) {
	switch change {
	case Writing, Creating:
		if now := t.world.boundaries.count; f.openedAt != now {
			f.closeSlots()
			f.openedAt = now
		}
		f.open.add(page, mask)
	case Destroying, Recycling:
		if !f.replaced {
			f.follower.Remove(t, page, mask)
		}
		f.changed.add(page, mask)
	case Overwritten:
		f.changed.add(page, mask)
	case ChangingState:
	}
}

// OnTable makes the next Follow start afresh after a load. Under Bulk each one reads
// everything anyway.
func (f *followedTable) OnTable(t *Table, change TableChange) {
	if change == Replaced {
		*f = followedTable{table: t, follower: f.follower, readAll: true, replaced: true, madeAt: t.world.boundaries.count - 1}
	}
}

// closeSlots is called when the pointers to the open slots have ended.
func (f *followedTable) closeSlots() {
	for _, page := range f.open.pages {
		f.changed.add(page, f.open.words[page])
	}
	f.open.clear()
}

func (f *followedTable) catchUp() {
	t := f.table
	now := t.world.boundaries.count
	if f.replaced {
		f.follower.Clear(t)
		f.replaced = false
	}
	if f.openedAt != now {
		f.closeSlots()
	}
	readAll := f.readAll || t.world.options.Mode == Bulk
	for _, page := range f.changed.pages {
		mask, live := f.changed.words[page], t.live.words[page]
		if gone := mask &^ live; gone != 0 {
			f.follower.Remove(t, page, gone)
		}
		if mask &= live &^ f.open.mask(page); mask != 0 && !readAll {
			f.follower.Update(t, page, mask)
		}
	}
	if readAll {
		for page, mask := range t.live.pages {
			f.follower.Update(t, page, mask)
		}
	} else {
		for _, page := range f.open.pages {
			if mask := f.open.words[page] & t.live.words[page]; mask != 0 {
				f.follower.Update(t, page, mask)
			}
		}
	}
	f.changed.clear()
	f.readAll = f.readAll && f.madeAt == now
}
