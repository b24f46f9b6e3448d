// Package publish is the server's half of replication: it decides what each client is sent.
//
// A [Source] follows the world. For each object that some client sees it keeps a record, and
// whenever the object changes, a new version: a copy of what clients get, which never changes.
// Objects that nobody sees cost nothing.
//
// A [Stream] is one client. It has an entry for each slot that the client may hold something
// in, with the version that the client last acknowledged. A record that changes puts its
// entries in their streams' queues. Each tick a stream sends as many of those as its budget
// allows, each as the difference from its acknowledged version, which is encoded once for all
// streams that have the same. A lost packet puts its entries back in the queue.
package publish

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/replica/internal/object"
	"github.com/biota/biota/replica/internal/wire"
)

// Source is a world as its streams see it. It listens to every table.
type Source struct {
	world    *store.World
	tables   []table // by type number
	layouts  object.Layouts
	codec    *object.Codec
	frame    uint64
	err      error     // the first object that could not be sent
	worn     []plan.ID // slots that may have to be retired
	versions versionPool
	deltas   deltaCache
	views    viewScratch
	sending  sendScratch
}

// table has the records of one type, in pages of 64 slots as the store does.
type table struct {
	pages []*page
	dirty []*page // those with dirty slots
}

type page struct {
	number  int
	watched uint64 // the slots with a record
	dirty   uint64 // those of them that may have changed since the last Refresh
	records [64]*record
}

// record is an object that some stream sees.
type record struct {
	id       plan.ID
	variants [2]variant // for the clients that do not control it, and if that differs, for those that do
	visited  uint64     // by which search for owned objects
}

// variant is a record in one layout.
type variant struct {
	current  *version // nil if there are no watchers
	watchers []*entry
	owned    []plan.ID // the Own handles in current
}

func (r *record) variantOf(l *object.Layout) *variant {
	if l.Exact {
		return &r.variants[1]
	}
	return &r.variants[0]
}

// NewSource starts to follow a world that has no destruction pending.
func NewSource(w *store.World) *Source {
	s := &Source{world: w, layouts: object.NewLayouts(w.Schema()), codec: object.NewCodec(w.Schema())}
	s.tables, s.versions.spare = make([]table, len(s.layouts)), make([][]*version, len(s.layouts))
	w.ReserveGenerations(plan.MaxGen - wire.PredictedAbove)
	for t := range w.Tables {
		t.Listen(s)
		s.OnTable(t, store.Replaced)
		if t.Decl().Role == plan.Singleton {
			s.views.singletons = append(s.views.singletons, Item{t.ID(0), 1})
		}
	}
	s.retireWorn()
	return s
}

// Close stops following the world.
func (s *Source) Close() {
	s.world.ReserveGenerations(0)
	for t := range s.world.Tables {
		t.StopListening(s)
	}
}

// Err returns an error if some object cannot be sent. The streams are then of no more use.
func (s *Source) Err() error { return s.err }

func (s *Source) fail(id plan.ID, err error) {
	if s.err == nil {
		s.err = fmt.Errorf("%w (in %s)", err, s.world.Schema().FormatID(id))
	}
}

// OnSlots notes the records to refresh.
func (s *Source) OnSlots(t *store.Table, change store.SlotChange, number uint32, mask uint64) {
	if change != store.Writing {
		s.views.population++
	}
	for m := mask; change == store.Destroying && m != 0; m &= m - 1 {
		s.noteIfWorn(t, number*64+uint32(bits.TrailingZeros64(m)))
	}
	if own := &s.tables[t.Decl().Number]; int(number) < len(own.pages) && own.pages[number] != nil {
		own.markDirty(own.pages[number], mask)
	}
}

// OnTable notes all of a table's records.
func (s *Source) OnTable(t *store.Table, change store.TableChange) {
	own := &s.tables[t.Decl().Number]
	for _, p := range own.pages {
		if p != nil {
			own.markDirty(p, p.watched)
		}
	}
	if change == store.Replaced {
		s.views.population++
		for slot := range t.Used() {
			s.noteIfWorn(t, uint32(slot))
		}
	}
}

func (t *table) markDirty(p *page, mask uint64) {
	mask &= p.watched
	if mask != 0 {
		if p.dirty == 0 {
			t.dirty = append(t.dirty, p)
		}
		p.dirty |= mask
	}
}

// Refresh starts a frame, just after the world's EndTick. Each stream must then be given
// its view before it sends.
func (s *Source) Refresh(frame uint64) {
	s.frame = frame
	s.retireWorn()
	s.deltas.reset()
	for i := range s.tables {
		t := &s.tables[i]
		// In the order of their slots, which the queues then need not be sorted into.
		slices.SortFunc(t.dirty, func(a, b *page) int { return a.number - b.number })
		for _, p := range t.dirty {
			for mask := p.dirty & p.watched; mask != 0; mask &= mask - 1 {
				s.refresh(p.records[bits.TrailingZeros64(mask)])
			}
			p.dirty = 0
		}
		t.dirty = t.dirty[:0]
	}
}

func (s *Source) refresh(r *record) {
	t, slot := s.world.Locate(r.id)
	if t == nil {
		s.forget(r)
	}
	for i := range r.variants {
		v := &r.variants[i]
		if v.current == nil {
			continue
		}
		changed, viewsChange := false, t == nil
		if t != nil {
			changed, viewsChange = s.capture(r.id, v, v.current.layout, t, slot)
		}
		if !changed && !viewsChange {
			continue
		}
		for _, e := range v.watchers {
			e.stream.markChanged(e)
			if viewsChange {
				e.stream.view.stale = true
			}
		}
	}
}

// capture gives a variant a new version if its object has changed.
func (s *Source) capture(id plan.ID, v *variant, l *object.Layout, t *store.Table, slot uint32) (changed, ownsOthers bool) {
	old, fresh := v.current, s.versions.take(id, l)
	changed, err := s.codec.Capture(l, &fresh.Value, old.value(), t.At(slot))
	if err != nil {
		s.fail(id, err)
	}
	if old != nil {
		if !changed {
			s.versions.release(fresh)
			return false, false
		}
		old.until = s.frame - 1
		s.versions.release(old)
	}
	v.current = fresh
	if l.Decl.Owns {
		owned := s.codec.AppendOwned(s.views.owned[:0], l, &fresh.Value)
		s.views.owned, ownsOthers = owned, !slices.Equal(owned, v.owned)
		if ownsOthers {
			v.owned = append(v.owned[:0], owned...)
		}
	}
	return true, ownsOthers
}

// recordOf returns the record of a live object, which it makes if there is none.
func (s *Source) recordOf(id plan.ID) *record {
	t, number, i := &s.tables[id.Number()], int(id.Slot()/64), id.Slot()%64
	if number >= len(t.pages) {
		t.pages = append(t.pages, make([]*page, number+1-len(t.pages))...)
	}
	if t.pages[number] == nil {
		t.pages[number] = &page{number: number}
	}
	p := t.pages[number]
	if p.records[i] == nil {
		p.records[i] = &record{id: id}
		p.watched |= 1 << i
	}
	return p.records[i]
}

// variantOf returns a live object's variant, with a current version. Some entry must then watch it.
func (s *Source) variantOf(r *record, controlled bool) *variant {
	l := s.layouts.Of(r.id.Number(), controlled)
	v := r.variantOf(l)
	if v.current == nil {
		s.capture(r.id, v, l, s.world.Table(r.id.Number()), r.id.Slot())
	}
	return v
}

// forget takes a record out of its slot, unless another has that by now.
func (s *Source) forget(r *record) {
	if p, i := s.tables[r.id.Number()].pages[r.id.Slot()/64], r.id.Slot()%64; p.records[i] == r {
		p.records[i] = nil
		p.watched &^= 1 << i
	}
}

// watch makes e follow a live object.
func (s *Source) watch(e *entry, id plan.ID, controlled bool) {
	e.record = s.recordOf(id)
	v := s.variantOf(e.record, controlled)
	e.variant, e.watcher, e.controlled = v, int32(len(v.watchers)), controlled
	v.watchers = append(v.watchers, e)
}

// unwatch undoes watch.
func (s *Source) unwatch(e *entry) {
	r, v := e.record, e.variant
	last := len(v.watchers) - 1
	moved := v.watchers[last]
	v.watchers[e.watcher], moved.watcher = moved, e.watcher
	v.watchers[last] = nil
	v.watchers = v.watchers[:last]
	if last == 0 {
		s.versions.release(v.current)
		*v = variant{}
	}
	if r.variants[0].current == nil && r.variants[1].current == nil {
		s.forget(r)
	}
	e.record, e.variant, e.controlled = nil, nil, false
}
