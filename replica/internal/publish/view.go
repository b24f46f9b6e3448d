package publish

// A game lists a client's view afresh in each tick, and most of it is as before. If the list is
// the same, and no object in it has died or changed what it owns, there is nothing to do.
// Otherwise it is completed with what its objects own, sorted, and merged with the last such
// list, so that only the entries that differ are touched.

import (
	"cmp"
	"slices"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/replica/internal/wire"
)

// Level is how an object is shown: with a priority from 1 to MaxPriority, or Controlled.
type Level uint32

// The highest levels.
const (
	MaxPriority Level = 1 << 16
	Controlled  Level = MaxPriority + 1
)

// Item is an object in a view.
type Item struct {
	ID    plan.ID
	Level Level
}

// view is what a stream's client sees.
type view struct {
	listed     []Item // as the game last gave it
	population uint64 // the source's, at the last ShowAll
	stale      bool   // the same list may now give another view
	seen       []seen // in ID order
}

type seen struct {
	Item
	entry *entry
}

// viewScratch is what a source's streams share for their views.
type viewScratch struct {
	singletons []Item
	population uint64 // rises whenever objects may have come or gone
	all        []Item // every object
	allAt      uint64 // the population of that list

	search        uint64 // counts the searches for owned objects
	items, owners []Item
	stack, owned  []plan.ID
	merged        []seen
}

// Show sets the view to some objects, in any order, and the singletons.
func (s *Stream) Show(items []Item) {
	if s.view.stale || !slices.Equal(items, s.view.listed) {
		s.view.listed = append(s.view.listed[:0], items...)
		s.merge(s.complete(items))
	}
}

// ShowAll sets the view to every object.
func (s *Stream) ShowAll() {
	shared := &s.source.views
	if !s.view.stale && s.view.population == shared.population {
		return
	}
	if shared.allAt != shared.population {
		shared.all, shared.allAt = shared.all[:0], shared.population
		for t := range s.source.world.Tables {
			for slot := range t.Live {
				shared.all = append(shared.all, Item{t.ID(slot), 1})
			}
		}
	}
	s.view.population, s.view.stale = shared.population, false
	s.merge(shared.all)
}

// complete returns the live objects among items, with the singletons and all that they own.
// They are in ID order, each once, at its highest level.
func (s *Stream) complete(listed []Item) []Item {
	shared := &s.source.views
	shared.items, shared.owners, s.view.stale = shared.items[:0], shared.owners[:0], false
	for _, list := range [...][]Item{shared.singletons, listed} {
		for _, item := range list {
			if alive, owns := s.check(item.ID); owns {
				shared.owners = append(shared.owners, item)
			} else if alive {
				shared.items = append(shared.items, item)
			}
		}
	}
	// With the highest levels first, each object is first reached at its own.
	slices.SortFunc(shared.owners, func(a, b Item) int { return cmp.Compare(b.Level, a.Level) })
	shared.search++
	for _, owner := range shared.owners {
		s.addOwner(owner)
	}
	sortItems(shared.items)
	return slices.CompactFunc(shared.items, func(a, b Item) bool { return a.ID == b.ID })
}

// check reports whether an object is alive, and whether it may own others too.
func (s *Stream) check(id plan.ID) (alive, owns bool) {
	t, _ := s.source.world.Locate(id)
	if t == nil {
		s.view.stale = true // no record would tell of a restore that brings it back
		return false, false
	}
	return true, t.Decl().Owns
}

// addOwner adds an object and all that it owns, through the fields that the client gets.
func (s *Stream) addOwner(owner Item) {
	shared := &s.source.views
	for shared.stack = append(shared.stack[:0], owner.ID); len(shared.stack) > 0; {
		last := len(shared.stack) - 1
		id := shared.stack[last]
		shared.stack = shared.stack[:last]
		alive, owns := s.check(id)
		if owns {
			r := s.source.recordOf(id)
			if r.visited == shared.search {
				continue
			}
			r.visited = shared.search
			shared.stack = append(shared.stack, s.source.variantOf(r, owner.Level == Controlled).owned...)
		}
		if alive {
			shared.items = append(shared.items, Item{id, owner.Level})
		}
	}
}

func (a Item) before(b Item) bool { return a.ID < b.ID || a.ID == b.ID && a.Level > b.Level }

// sortItems puts items in ID order, the highest level first. Games mostly list them so, but
// for a few, and then insertion is much the quickest way.
func sortItems(items []Item) {
	for i, moves := 1, 0; i < len(items); i++ {
		item, at := items[i], i
		for ; at > 0 && item.before(items[at-1]); at-- {
			items[at] = items[at-1]
		}
		items[at] = item
		moves += i - at
		if moves > 8*len(items) {
			slices.SortFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.Level, a.Level)) })
			return
		}
	}
}

// merge makes items the view.
func (s *Stream) merge(items []Item) {
	old, merged := s.view.seen, s.source.views.merged[:0]
	for _, item := range items {
		for ; len(old) > 0 && old[0].ID != item.ID && wire.SlotOf(old[0].ID) <= wire.SlotOf(item.ID); old = old[1:] {
			s.hide(old[0].entry)
		}
		if len(old) == 0 || old[0].ID != item.ID {
			merged = append(merged, seen{item, s.show(s.entryOf(item.ID), item)})
			continue
		}
		if old[0].Level != item.Level {
			s.show(old[0].entry, item)
		}
		merged, old = append(merged, seen{item, old[0].entry}), old[1:]
	}
	for _, gone := range old {
		s.hide(gone.entry)
	}
	clear(s.view.seen[min(len(merged), len(s.view.seen)):])
	s.view.seen, s.source.views.merged = append(s.view.seen[:0], merged...), merged
}

// Sees reports whether an object is in the view.
func (s *Stream) Sees(id plan.ID) bool {
	e := s.entries[wire.SlotOf(id)]
	return e != nil && e.record != nil && e.record.id == id
}

// Fill puts the view's objects, as the client gets them, in a blank world.
func (s *Stream) Fill(w *store.World) error {
	return w.PutSlots("SeenBy", func(p store.Putter) {
		for _, item := range s.view.seen {
			v, number, slot := item.entry.current(), item.ID.Number(), item.ID.Slot()
			p.Put(number, slot, item.ID.Gen()|store.WorldOwned, nil)
			at := p.Write(number, slot)
			v.layout.ClearHidden(at)
			s.source.codec.Store(v.layout, at, &v.Value, nil)
		}
	})
}
