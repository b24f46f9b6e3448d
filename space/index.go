package space

import (
	"fmt"
	"iter"
	"math/bits"
	"reflect"
	"sync"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/store"
)

// Index finds objects by their shapes. H is the handle that it gives. Like a
// [biota.Index], it belongs to no world, needs no registration, is no part of the state,
// and follows every change. Make one with [IndexOf] or [IndexAs].
type Index[H any] struct {
	key     *store.IndexKey
	types   func(*biota.World) []int
	shapeOf shapeFunc
}

// shapeFunc returns the shape of the object in a slot, if it has one.
type shapeFunc func(t *store.Table, slot uint32) (Shape, bool)

// IndexOf returns an index of the objects of type T. shape returns an object's shape in
// world coordinates, or false to leave the object out. It may read only that object's
// own fields, and no field tagged -.
func IndexOf[T any](shape func(*T) (Shape, bool)) Index[biota.Ref[T]] {
	needFunc("IndexOf", shape != nil)
	return Index[biota.Ref[T]]{
		key:     store.NewIndexKey(),
		types:   func(w *biota.World) []int { return []int{bridge.Table(biota.All[T](w)).Decl().Number} },
		shapeOf: func(t *store.Table, slot uint32) (Shape, bool) { return shape((*T)(t.At(slot))) },
	}
}

// IndexAs is [IndexOf] for the objects of [biota.AllAs]. It panics if I is not an interface.
func IndexAs[I any](shape func(I) (Shape, bool)) Index[biota.Any[I]] {
	needFunc("IndexAs", shape != nil)
	iface := reflect.TypeFor[I]()
	if iface.Kind() != reflect.Interface {
		panic(fmt.Sprintf("space: IndexAs: %s is not an interface: use IndexOf for an object type", iface))
	}
	return Index[biota.Any[I]]{
		key:     store.NewIndexKey(),
		types:   func(w *biota.World) []int { return bridge.Store(w).Implementers(iface) },
		shapeOf: func(t *store.Table, slot uint32) (Shape, bool) { return shape(t.Boxed(slot).(I)) },
	}
}

func needFunc(call string, given bool) {
	if !given {
		panic("space: " + call + " was given no function: pass one that returns an object's shape")
	}
}

// In brings the index up to date with w, and returns the means to search it. Its cost
// and its rules are those of [biota.Index.In]: call it once, outside the loop.
func (x Index[H]) In(w *biota.World) Lookup[H] {
	f, stamp := bridge.Store(w).Follow(x.key, func() (store.Follower, []int) {
		return &follower{newTree(), x.shapeOf}, x.types(w)
	})
	return Lookup[H]{f.(*follower).tree, stamp}
}

// follower keeps a tree in step with one world. It is a [store.Follower].
type follower struct {
	tree    *tree
	shapeOf shapeFunc
}

// slots yields the slots of a page that are in a mask.
func slots(page uint32, mask uint64) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for ; mask != 0 && yield(page*64+uint32(bits.TrailingZeros64(mask))); mask &= mask - 1 {
		}
	}
}

func (f *follower) Update(t *store.Table, page uint32, mask uint64) {
	for slot := range slots(page, mask) {
		if s, ok := f.shapeOf(t, slot); ok && s.len > 0 {
			s.repair()
			f.tree.set(t.ID(slot), &s)
		} else {
			f.tree.remove(t.Decl().Number, slot)
		}
	}
}

func (f *follower) Remove(t *store.Table, page uint32, mask uint64) {
	for slot := range slots(page, mask) {
		f.tree.remove(t.Decl().Number, slot)
	}
	f.tree.settle() // a Lookup may search before the next In
}

func (f *follower) Clear(t *store.Table) { f.tree.removeAll(t.Decl().Number) }

func (f *follower) Finish() { f.tree.settle() }

// Lookup searches an [Index] in one world. It shows the shapes as of the index's latest
// [Index.In] on that world, without the objects that were destroyed or recycled since. It
// panics if it is used after a boundary. Searches nest, and may run on several goroutines.
//
// Its results equal those of [Overlap], [Cast] or [Shape.Dist] on every object. Where a
// method takes accept, that says which objects count, and nil means all. It must change
// nothing, and may be called in any order, any number of times.
type Lookup[H any] struct {
	tree  *tree
	stamp store.Stamp
}

// Overlapping yields the objects that overlap s, in ID order. A loop yields what
// overlapped when it began, less what has been destroyed or recycled since.
func (l Lookup[H]) Overlapping(s Shape) iter.Seq[H] {
	return func(yield func(H) bool) {
		var room [32]store.ID
		found, version := l.overlapping(room[:0], &s)
		for _, id := range found {
			if l.stillAlive(id, version) && !yield(bridge.Handle[H](id)) {
				return
			}
		}
	}
}

func (l Lookup[H]) overlapping(room []store.ID, s *Shape) (found []store.ID, version uint64) {
	l.stamp.Check()
	repaired := *s
	repaired.repair()
	return l.tree.overlapping(room, &repaired, 0), l.stamp.Version()
}

// stillAlive reports whether an object that was alive at a version of the stamp still is.
func (l Lookup[H]) stillAlive(id store.ID, version uint64) bool {
	if l.stamp.Version() == version {
		return true
	}
	l.stamp.Check()
	t, _ := l.stamp.World().Locate(id)
	return t != nil
}

// pairLists spares each loop over pairs its list.
var pairLists = sync.Pool{New: func() any { return new([][2]store.ID) }}

// Pairs yields each pair of objects that overlap, once, with the lower ID first. The pairs
// come in order of that ID and then of the other. A loop yields those that overlapped when
// it began, less those of which one has been destroyed or recycled since.
func (l Lookup[H]) Pairs() iter.Seq2[H, H] {
	return func(yield func(H, H) bool) {
		l.stamp.Check()
		pairs, version := pairLists.Get().(*[][2]store.ID), l.stamp.Version()
		*pairs = l.tree.pairs((*pairs)[:0])
		for _, p := range *pairs {
			if l.stillAlive(p[0], version) && l.stillAlive(p[1], version) && !yield(bridge.Handle[H](p[0]), bridge.Handle[H](p[1])) {
				break
			}
		}
		pairLists.Put(pairs)
	}
}

// Nearest returns the object whose [Shape.Dist] from p is least, if that is at most
// within. A tie goes to the lower ID.
func (l Lookup[H]) Nearest(p fixed.Vec2, within fixed.Num, accept func(H) bool) (H, bool) {
	l.stamp.Check()
	id := l.tree.nearest(limited(p), within, func(id store.ID) bool { return accept == nil || accept(bridge.Handle[H](id)) })
	return bridge.Handle[H](id), id != 0
}

// Cast returns the object that s hits first along move, as [Cast] finds it. A tie goes
// to the lower ID.
func (l Lookup[H]) Cast(s Shape, move fixed.Vec2, accept func(H) bool) (H, Hit, bool) {
	l.stamp.Check()
	s.repair()
	id, hit := l.tree.cast(&s, limited(move), func(id store.ID) bool { return accept == nil || accept(bridge.Handle[H](id)) })
	return bridge.Handle[H](id), hit, id != 0
}

// Slide moves s as a character walks: up to each wall that it hits, and then along it. It
// returns how far s got, and the walls that stopped or turned it, in order. If s is itself
// in the index, accept must refuse it.
//
// It stops at most 1/256 short of a wall, and the seams between walls never catch it. If s
// starts clear, it ends clear. If s starts in a wall, it may move out or along; if anything
// is in its way, it is first pushed out, where there is room.
func (l Lookup[H]) Slide(s Shape, move fixed.Vec2, accept func(H) bool) (moved fixed.Vec2, bumps []Bump[H]) {
	l.stamp.Check()
	return slide(s, move, func(path sweep, add func(H, Shape)) {
		var room [32]store.ID
		for _, id := range l.tree.meeting(room[:0], path) {
			if h := bridge.Handle[H](id); accept == nil || accept(h) {
				add(h, l.tree.shapeAt(l.tree.placeOf(id)))
			}
		}
	})
}
