package biota

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// Table is a world's objects of one type. Get it from [All].
//
// Its loops go in slot order. They skip objects that are destroyed meanwhile,
// and do not visit those that are created meanwhile. They nest, and need no
// cleaning up after a break or a panic. One that goes on after a boundary panics.
type Table[T any] struct{ core store.Table }

// All returns the table of T, which is valid for the world's whole life. It
// panics unless T is a registered object type or singleton.
func All[T any](w *World) *Table[T] {
	t := w.core.TableOf(plan.Word[T]())
	if t == nil {
		panic(notAnObjectType(w, reflect.TypeFor[T]()))
	}
	return (*Table[T])(unsafe.Pointer(t))
}

func notAnObjectType(w *World, t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Interface:
		return fmt.Sprintf("biota: %s is an interface, not an object type: use AllAs, As and Any for interfaces", t)
	case t.Kind() == reflect.Pointer:
		return fmt.Sprintf("biota: %s is a pointer, not an object type: pass the %s itself", t, t.Elem())
	case w.core.Schema().Lookup(t) != nil:
		return fmt.Sprintf("biota: %s is a value type, not an object type: register it with biota.Register", t)
	}
	return fmt.Sprintf("biota: %s is not registered: call biota.Register[%[1]s] before NewWorld", t)
}

// Create adds a deep copy of v in the lowest free slot and runs its OnCreate.
// The world owns it. It panics as [All] does, and if v holds a pointer cycle or
// an unregistered value.
func Create[T any](w *World, v T) Ref[T] {
	return Ref[T]{id: ID(store.Create(&All[T](w).core, &v, true))}
}

// CreateOwned is [Create] for an object that lives only while an [Own] field of
// another object points at it. Store the handle in one before the next sweep.
func CreateOwned[T any](w *World, v T) Own[T] {
	return Own[T]{id: ID(store.Create(&All[T](w).core, &v, false))}
}

// Singleton returns the one object of T. It panics unless T was registered with
// [RegisterSingleton].
func Singleton[T any](w *World) Ref[T] {
	t := &All[T](w).core
	if t.Decl().Role != plan.Singleton {
		panic(fmt.Sprintf("biota: %s is not a singleton: register it with biota.RegisterSingleton, or loop over biota.All", t.Decl().Name))
	}
	return Ref[T]{id: ID(t.ID(0))}
}

// Create is [Create] without the search for the table.
func (t *Table[T]) Create(v T) Ref[T] { return Ref[T]{id: ID(store.Create(&t.core, &v, true))} }

// Build adds a zero T, lets init fill it in place and runs its OnCreate. Nothing
// is copied, so the slices, maps and pointers that init stores become the
// object's own. A boundary inside init panics. If init panics, the object is
// destroyed, and no hook runs.
func (t *Table[T]) Build(init func(*T)) Ref[T] {
	return Ref[T]{id: ID(store.Build(&t.core, init))}
}

// Len returns how many of the table's objects are alive.
func (t *Table[T]) Len() int { return t.core.Len() }

// Read yields each object. Do not write through the pointers.
func (t *Table[T]) Read() iter.Seq2[Ref[T], *T] { return each(t, false) }

// Write yields each object, to be changed.
func (t *Table[T]) Write() iter.Seq2[Ref[T], *T] { return each(t, true) }

func each[T any](t *Table[T], write bool) iter.Seq2[Ref[T], *T] {
	return func(yield func(Ref[T], *T) bool) { yieldEach(t, write, yield) }
}

// inlineEach and inlineSpans get a long function literal inlined, as store's inline does.
// No function inlines within itself, so each kind of loop has its own.
func inlineEach(f func())  { f() }
func inlineSpans(f func()) { f() }

// yieldEach is [store.Cursor.Each] with a constant size, written out so that it and
// the loop's body inline into the caller. That needs a single call of yield. It is apart
// from each, whose literal is compiled again for every loop and method that uses it.
func yieldEach[T any](t *Table[T], write bool, yield func(Ref[T], *T) bool) {
	inlineEach(func() {
		var b store.Batch
		cursor := t.core.Cursor(write)
		for cursor.NextObjects(&b) {
			values, version, seen := b.Values, b.LoopVersion, b.SeenVersion
			adjacent, listed := b.Adjacent, b.Order[:b.Len]
			for i, k := uintptr(b.Order[0]), uint(1); ; {
				id := ID(b.ID) + ID(i)<<plan.SlotShift + ID(*(*uint32)(unsafe.Add(b.Headers, 4*i))&store.GenMask)
				if !yield(Ref[T]{id: id}, (*T)(unsafe.Add(values, i*unsafe.Sizeof(*(*T)(nil))))) {
					return
				}
				if *version != seen {
					cursor.Next = b.Slot + uint32(i) + 1
					break
				}
				if i++; i < adjacent {
					continue
				}
				if k >= uint(len(listed)) {
					break
				}
				i, k = uintptr(listed[k]), k+1
			}
		}
	})
}

// ReadSpans yields runs of adjacent objects, each alive when its run is yielded.
// Do not write through them.
func (t *Table[T]) ReadSpans() iter.Seq[[]T] { return spans(t, false) }

// WriteSpans yields runs of adjacent objects, to be changed at the speed of a
// slice. Each is alive when its run is yielded.
func (t *Table[T]) WriteSpans() iter.Seq[[]T] { return spans(t, true) }

func spans[T any](t *Table[T], write bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) { yieldSpans(t, write, yield) }
}

func yieldSpans[T any](t *Table[T], write bool, yield func([]T) bool) {
	inlineSpans(func() {
		var b store.Batch
		cursor := t.core.Cursor(write)
		for cursor.NextSpans(&b) {
			for k := 0; k < b.Len; k += 2 {
				start, end := b.Order[k], b.Order[k+1]
				if !yield(unsafe.Slice((*T)(unsafe.Add(b.Values, uintptr(start)*unsafe.Sizeof(*(*T)(nil)))), end-start)) {
					return
				}
				if *b.LoopVersion != b.SeenVersion {
					cursor.Next = b.Slot + uint32(end)
					break
				}
			}
		}
	})
}
