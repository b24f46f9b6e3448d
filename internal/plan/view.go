package plan

import (
	"bytes"
	"iter"
	"unsafe"

	"github.com/biota/biota/internal/view"
)

// View is the [view.Value] of a value in memory. It copies nothing, so it is valid
// only while that value stays unchanged.
type View struct {
	Schema *Schema // gives types their names; without one they print by number
	Type   *Type
	At     unsafe.Pointer
}

// ViewKind returns how a value of kind k appears in a view, unless it is nil.
func (k Kind) ViewKind() view.Kind {
	switch k {
	case Bool:
		return view.Bool
	case Int, Uint, Float, Fixed:
		return view.Number
	case String, Def:
		return view.String
	case Handle:
		return view.Handle
	case Array:
		return view.Array
	case Struct, Grid:
		return view.Struct
	case Slice, List:
		return view.Slice
	case Map, SortedMap:
		return view.Map
	case Pointer:
		return view.Pointer
	case Interface:
		return view.Interface
	case Refused, Complex, Time:
	}
	return view.Other
}

// Kind implements [view.Value].
func (v *View) Kind() view.Kind {
	if v.isNil() {
		return view.Nil
	}
	return v.Type.Kind.ViewKind()
}

func (v *View) isNil() bool {
	switch v.Type.Kind {
	case Handle:
		return *(*ID)(v.At) == 0
	case Slice, Map, Pointer, Interface, Def:
		return *(*unsafe.Pointer)(v.At) == nil
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Time, Array, Struct, Grid, List, SortedMap:
	}
	return false
}

// Text implements [view.Value].
func (v *View) Text() string {
	switch {
	case v.isNil():
		return "nil"
	case v.Type.Kind == String:
		return *(*string)(v.At)
	case v.Type.Kind == Def:
		return DefName(v.At)
	case v.Type.Kind == Refused:
		return v.Type.Go.String()
	}
	return string(AppendScalar(nil, v.Type.Kind, v.Type.Width, memoryScalar{v.Type.Value(v.At), *v}))
}

// Handle implements [view.Value].
func (v *View) Handle() (id uint64, strong bool) { return *(*uint64)(v.At), v.Type.Strong }

// Len implements [view.Value].
func (v *View) Len() int {
	switch kind := v.Type.Kind; {
	case kind == Struct:
		return len(v.Type.stateFields)
	case kind == Grid:
		return len(GridFields)
	case kind.IsContainer():
		return v.container().Len()
	}
	return v.Type.Value(v.At).Len()
}

// Parts implements [view.Value]. It leaves out skipped fields.
func (v *View) Parts(from int) iter.Seq[view.Part] {
	return func(yield func(view.Part) bool) {
		switch v.Type.Kind {
		case Struct:
			v.yieldFields(from, yield)
		case Array, Slice:
			v.yieldElements(from, yield)
		case Map:
			v.yieldEntries(from, yield)
		case Grid:
			v.yieldGridFields(from, yield)
		case List:
			v.yieldListElements(from, yield)
		case SortedMap:
			v.yieldSortedEntries(from, yield)
		case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Def, Time, Handle, Pointer, Interface:
		}
	}
}

func (v *View) yieldFields(from int, yield func(view.Part) bool) {
	views := make([]View, len(v.Type.stateFields)) // one allocation for all
	for i := from; i < len(views); i++ {
		var step view.Step
		if step, views[i] = v.field(i); !yield(view.Part{Step: step, Value: &views[i]}) {
			return
		}
	}
}

func (v *View) field(i int) (view.Step, View) {
	f := v.Type.stateFields[i]
	return view.Step{Index: i, Field: f.Name, Embedded: f.Embedded}, View{v.Schema, f.Type, unsafe.Add(v.At, f.Offset)}
}

func (v *View) yieldElements(from int, yield func(view.Part) bool) {
	first, n := v.elements()
	for i, elem := from, v.Type.Elem; i < n; i++ {
		if !yield(view.Part{Step: view.Step{Index: i}, Value: &View{v.Schema, elem, elem.At(first, i)}}) {
			return
		}
	}
}

func (v *View) yieldEntries(from int, yield func(view.Part) bool) {
	entries := v.Type.Entries(v.At)
	for i := from; i < len(entries); i++ {
		step := view.Step{Index: i, Key: &View{v.Schema, v.Type.Key, entries[i].Key}}
		if !yield(view.Part{Step: step, Value: &View{v.Schema, v.Type.Elem, entries[i].Value}}) {
			return
		}
	}
}

// elements returns where those of an Array or a Slice start, and how many there are.
func (v *View) elements() (unsafe.Pointer, int) {
	if v.Type.Kind == Slice {
		return Items(v.At)
	}
	return v.At, v.Type.Len
}

// NextDifference implements [view.Indexed]. It passes over parts whose memory is
// equal, and over the blocks that two Lists share.
func (v *View) NextDifference(other view.Value, from int) (pair view.Pair, ok bool) {
	o := other.(*View)
	if v.Type.Kind == List {
		return v.nextListDifference(o, from)
	}
	if v.Type.Kind == Struct {
		for i := from; i < len(v.Type.stateFields); i++ {
			if f := v.Type.stateFields[i]; !f.Type.sameBytes(unsafe.Add(v.At, f.Offset), unsafe.Add(o.At, f.Offset)) {
				var both [2]View
				pair.Step, both[0] = v.field(i)
				_, both[1] = o.field(i)
				pair.A, pair.B = &both[0], &both[1]
				return pair, true
			}
		}
		return pair, false
	}
	a, lenA := v.elements()
	b, lenB := o.elements()
	elem, i := v.Type.Elem, from
	for i < min(lenA, lenB) && elem.sameBytes(elem.At(a, i), elem.At(b, i)) {
		i++
	}
	if pair.Index = i; i < lenA {
		pair.A = &View{v.Schema, elem, elem.At(a, i)}
	}
	if i < lenB {
		pair.B = &View{v.Schema, elem, elem.At(b, i)}
	}
	return pair, i < max(lenA, lenB)
}

// LinesUp implements [view.Indexed].
func (v *View) LinesUp(other view.Value) bool {
	o, ok := other.(*View)
	return ok && o.Type == v.Type && (v.Type.Kind == Struct || v.Type.Kind == Array || v.Type.Kind == Slice || v.Type.Kind == List)
}

// sameBytes is a quick test that two values are equal. False says nothing.
func (t *Type) sameBytes(a, b unsafe.Pointer) bool {
	return bytes.Equal(Bytes(a, t.Size), Bytes(b, t.Size))
}

// Elem implements [view.Value].
func (v *View) Elem() view.Value {
	if v.Type.Kind == Pointer {
		return &View{v.Schema, v.Type.Elem, *(*unsafe.Pointer)(v.At)}
	}
	dynamic, value := v.Type.Dynamic(v.At)
	return &View{v.Schema, dynamic, value}
}

// DynamicType implements [view.Value].
func (v *View) DynamicType() string {
	if v.Type.Kind != Interface || v.isNil() {
		return ""
	}
	dynamic, _ := v.Type.Dynamic(v.At)
	return v.Schema.ValueName(dynamic)
}

// String implements [view.Value].
func (v *View) String() string { return view.Format(v) }
