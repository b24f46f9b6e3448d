package biota

import (
	"fmt"
	"iter"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// Index finds objects by keys that are derived from their fields. H is the handle that
// it gives. It belongs to no world and needs no registration, so it suits a
// package-level variable. Make one with [IndexOf] or [IndexAs].
//
// An index is never journalled, hashed or saved. It follows every change, restores and
// loads included. A world forgets an index that the program no longer holds.
type Index[H any, K comparable] struct {
	key    *store.IndexKey
	types  func(*World) []int
	keysOf func(*store.Table, unsafe.Pointer, func(K))
}

// IndexOf returns an index of the objects of type T. keys calls add with each of an
// object's keys: none, one or many. It may read only that object's own fields, and no
// field tagged -. IndexOf panics unless K could be the key of a [Map].
func IndexOf[T any, K comparable](keys func(v *T, add func(K))) Index[Ref[T], K] {
	checkIndex("IndexOf", plan.For[K](), keys == nil)
	return Index[Ref[T], K]{
		key:    store.NewIndexKey(),
		types:  func(w *World) []int { return []int{All[T](w).core.Decl().Number} },
		keysOf: func(_ *store.Table, p unsafe.Pointer, add func(K)) { keys((*T)(p), add) },
	}
}

// IndexAs is [IndexOf] for the objects of [AllAs]. It panics if I is not an interface.
func IndexAs[I any, K comparable](keys func(v I, add func(K))) Index[Any[I], K] {
	iface := interfaceOf[I]()
	checkIndex("IndexAs", plan.For[K](), keys == nil)
	return Index[Any[I], K]{
		key:    store.NewIndexKey(),
		types:  func(w *World) []int { return w.core.Implementers(iface) },
		keysOf: func(t *store.Table, p unsafe.Pointer, add func(K)) { keys(t.Decl().Type.Boxed(p).(I), add) },
	}
}

func checkIndex(call string, key *plan.Type, noFunc bool) {
	if noFunc {
		panic(fmt.Sprintf("biota: %s was given no function: pass one that adds an object's keys", call))
	}
	if f := key.KeyFault(); f != nil {
		panic(fmt.Sprintf("biota: %s: the key %v", call, f.In(key.Go.String())))
	}
}

// In brings the index up to date with w, and returns the means to search it. The
// results equal those of a scan at this moment.
//
// It reads again every object that was written since the last boundary before the
// previous In, so call it once, outside the loop. It reads them all under [Bulk], and
// until it has been called after the index's first boundary. It is no boundary, and
// concurrent readers may call it. It panics as [All] does, and in a parallel loop.
func (x Index[H, K]) In(w *World) Lookup[H, K] {
	follower, stamp := w.core.Follow(x.key, func() (store.Follower, []int) { return store.NewKeyIndex(x.keysOf), x.types(w) })
	return Lookup[H, K]{follower.(*store.KeyIndex[K]), stamp}
}

// Lookup searches an [Index] in one world. It shows the keys as of the index's latest
// [Index.In] on that world, without the objects that were destroyed or recycled since. It
// panics if it is used after a boundary.
type Lookup[H any, K comparable] struct {
	index *store.KeyIndex[K]
	stamp store.Stamp
}

func (l Lookup[H, K]) group(k K) *store.Group {
	l.stamp.Check()
	return l.index.Group(k)
}

// First returns the object with the key k that has the lowest ID, or nil if there is none.
func (l Lookup[H, K]) First(k K) H { return handleOf[H](l.group(k).First()) }

// Len returns how many objects have the key k.
func (l Lookup[H, K]) Len(k K) int { return l.group(k).Len() }

// All yields the objects with the key k, in ID order and each once. A loop yields what
// matched when it began, less what has been destroyed or recycled since.
func (l Lookup[H, K]) All(k K) iter.Seq[H] {
	return func(yield func(H) bool) {
		l.group(k).Each(l.stamp, func(id store.ID) bool { return yield(handleOf[H](id)) })
	}
}

// handleOf returns id as an H, which is a Ref or an Any: only those can be in an Index
// that is not zero, and each is an ID and nothing else.
func handleOf[H any](id store.ID) H { return *(*H)(unsafe.Pointer(&id)) }
