package biota

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Field reads and writes one field of T without handing out a pointer, and can
// run hooks on each write. It belongs to no world, so it suits a package-level
// variable. Make one with [FieldOf].
type Field[T, F any] struct {
	pick  func(*T) *F
	onSet []func(w *World, r Ref[T], old, new F)
	deep  *plan.Type // nil if assigning an F copies all of it
}

// FieldOf returns the accessor of the field that pick points at. Each onSet runs
// after every [Field.Set], in order, as a hook: a boundary inside it panics. A field
// tagged - is got and set shallowly.
func FieldOf[T, F any](pick func(*T) *F, onSet ...func(w *World, r Ref[T], old, new F)) Field[T, F] {
	if pick == nil {
		panic(fmt.Sprintf("biota: FieldOf was given no function: pass one that returns the address of a field of %s", reflect.TypeFor[T]()))
	}
	f := Field[T, F]{pick: pick, onSet: slices.Clone(onSet)}
	if t := plan.For[F](); t.Deep && !picksSkipped(pick) {
		f.deep = t
	}
	return f
}

// picksSkipped reports whether pick points into a field tagged -. One that follows
// a pointer panics on the zero T, and is taken not to.
func picksSkipped[T, F any](pick func(*T) *F) bool {
	defer func() { _ = recover() }()
	zero := new(T)
	return plan.For[T]().Skips(unsafe.Pointer(zero), unsafe.Pointer(pick(zero)))
}

func (f Field[T, F]) of(p *T) *F {
	if f.pick == nil {
		panic(fmt.Sprintf("biota: this Field of %s is zero: make it with FieldOf", reflect.TypeFor[T]()))
	}
	return f.pick(p)
}

// Get returns a deep copy of the field, or the zero F if the object is gone.
func (f Field[T, F]) Get(w *World, r Ref[T]) (v F) {
	p := r.Read(w)
	switch {
	case p == nil:
		return v
	case f.deep != nil:
		return deepCopy(f.deep, *f.of(p))
	}
	return *f.of(p)
}

// Set stores a deep copy of v in the field and runs the hooks. It does nothing if
// the object is gone.
func (f Field[T, F]) Set(w *World, r Ref[T], v F) {
	p := r.Write(w)
	if p == nil {
		return
	}
	field := f.of(p)
	old := *field
	if f.deep != nil {
		*field = deepCopy(f.deep, v)
	} else {
		*field = v
	}
	if len(f.onSet) > 0 {
		f.runHooks(w, r, old, v)
	}
}

func (f Field[T, F]) runHooks(w *World, r Ref[T], old, v F) {
	w.core.EnterHook()
	defer w.core.LeaveHook()
	for _, hook := range f.onSet {
		hook(w, r, old, v)
	}
}
