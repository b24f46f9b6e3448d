package biota

import (
	"iter"
	"unsafe"

	"github.com/biota/biota/internal/blocks"
	"github.com/biota/biota/internal/plan"
)

// Map is a sorted map, so a step may loop over it. Its copies share the blocks of
// entries that neither has changed, and it follows the rules of a [Grid]. The zero Map
// is empty and ready.
//
// A key may hold what an element may, but no floats or times. Keys sort field by field
// and element by element: numbers by value, false before true, strings by their bytes,
// handles by ID and Defs by name.
type Map[K comparable, V any] struct {
	sortedMap [0]func(K, V) //nolint:unused // as in Grid
	entries   *blocks.Map
}

// Len counts the entries.
func (m *Map[K, V]) Len() int { return m.entries.Len() }

// Get returns a key's value, or the zero V and false if the key is not there.
func (m *Map[K, V]) Get(k K) (v V, ok bool) {
	if p := m.entries.Find(unsafe.Pointer(&k)); p != nil {
		return *(*V)(p), true
	}
	return v, false
}

// Set adds a key, or changes its value.
func (m *Map[K, V]) Set(k K, v V) {
	if m.entries == nil {
		m.entries = plan.For[Map[K, V]]().MapType().New()
	}
	newKey, value := m.entries.Write(unsafe.Pointer(&k))
	if newKey != nil {
		*(*K)(newKey) = k
	}
	*(*V)(value) = v
}

// Delete removes a key, and reports whether it was there.
func (m *Map[K, V]) Delete(k K) bool { return m.entries.Delete(unsafe.Pointer(&k)) }

// Min returns the entry with the least key, or false if there is none.
func (m *Map[K, V]) Min() (k K, v V, ok bool) {
	if run := m.entries.RunAt(0); run.Len > 0 {
		return *(*K)(run.Keys), *(*V)(run.Values), true
	}
	return k, v, false
}

// All yields the entries in the order of their keys. The loop sees the map as it was
// when the loop began, whatever it changes.
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		loop := m.entries.Loop()
		yieldEntries(&loop, loop.RunAt(0), yield)
	}
}

// From is [Map.All] from the first key that is not less than k.
func (m *Map[K, V]) From(k K) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		loop, first := m.entries.Loop(), k
		yieldEntries(&loop, loop.From(unsafe.Pointer(&first)), yield)
	}
}

func yieldEntries[K, V any](loop *blocks.MapLoop, run blocks.Run, yield func(K, V) bool) {
	defer loop.End()
	for ; run.Len > 0; run = loop.After(run) {
		values := unsafe.Slice((*V)(run.Values), run.Len)
		for i, k := range unsafe.Slice((*K)(run.Keys), run.Len) {
			if !yield(k, values[i]) {
				return
			}
		}
	}
}
