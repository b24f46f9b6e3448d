package plan

// A container is viewed as it is saved, except that an empty one is not nil, so that a
// diff can name its first element. A Grid's Cells are a View of kind List at the same
// address. Len, and Parts from any index, cost nothing for the parts that they leave out.

import (
	"unsafe"

	"github.com/biota/biota/internal/blocks"
	"github.com/biota/biota/internal/view"
)

func (v *View) container() Container { return Container{v.Type, v.At} }

func (v *View) yieldGridFields(from int, yield func(view.Part) bool) {
	width, height := v.container().Size()
	fields := [...]View{
		{v.Schema, For[int](), unsafe.Pointer(&width)},
		{v.Schema, For[int](), unsafe.Pointer(&height)},
		cellsField: {v.Schema, v.Type.containerType().cells, v.At},
	}
	for i := from; i < len(fields); i++ {
		if !yield(view.Part{Step: view.Step{Index: i, Field: GridFields[i]}, Value: &fields[i]}) {
			return
		}
	}
}

// listElement returns nil past the last element.
func (v *View) listElement(i int) view.Value {
	if c := v.container(); i < c.Len() {
		return &View{v.Schema, v.Type.Elem, c.Get(i)}
	}
	return nil
}

func (v *View) yieldListElements(from int, yield func(view.Part) bool) {
	c := v.container()
	for i := from; i < c.Len() && yield(view.Part{Step: c.step(i), Value: v.listElement(i)}); i++ {
	}
}

func (v *View) yieldSortedEntries(from int, yield func(view.Part) bool) {
	v.container().entriesFrom(from, func(i int, key, value unsafe.Pointer) bool {
		return yield(view.Part{Step: view.Step{Index: i, Key: &View{v.Schema, v.Type.Key, key}}, Value: &View{v.Schema, v.Type.Elem, value}})
	})
}

func (v *View) nextListDifference(o *View, from int) (view.Pair, bool) {
	a, b := v.container(), o.container()
	i := max(from, a.array().NextDifference(b.array(), 0, from, min(a.Len(), b.Len())))
	pair := view.Pair{Step: a.step(i), A: v.listElement(i), B: o.listElement(i)}
	if pair.A == nil {
		pair.Step = b.step(i)
	}
	return pair, pair.A != nil || pair.B != nil
}

// DifferentEntries implements [view.Sorted], for two SortedMaps of one type.
func (v *View) DifferentEntries(other view.Value, yield func(view.Pair) bool) bool {
	o, ok := other.(*View)
	if !ok || o.Type != v.Type || v.Type.Kind != SortedMap {
		return false
	}
	blocks.DiffMaps(v.container().tree(), o.container().tree(), func(a, b blocks.Entry) bool {
		pair := view.Pair{Step: view.Step{Index: b.Index, Key: &View{v.Schema, v.Type.Key, a.Key}}}
		if a.Value != nil {
			pair.Index, pair.A = a.Index, &View{v.Schema, v.Type.Elem, a.Value}
		}
		if b.Value != nil {
			pair.B = &View{o.Schema, o.Type.Elem, b.Value}
		}
		return yield(pair)
	})
	return true
}

// container visits the keys and elements that take memory.
func (v *visitor) container(c Container) *Fault {
	t := c.Type
	if t.Kind == Grid {
		return v.step(view.Step{Index: cellsField, Field: GridFields[cellsField]}, t.containerType().cells, c.At)
	}
	if t.Kind == List {
		return c.eachElement(func(i int, value unsafe.Pointer) *Fault { return v.step(c.step(i), t.Elem, value) })
	}
	keyView := &View{Schema: v.schema, Type: t.Key}
	return c.eachEntry(func(i int, key, value unsafe.Pointer) *Fault {
		keyView.At = key
		s := view.Step{Index: i, Key: keyView}
		if f := v.step(s, t.Key, key); f != nil {
			return f
		}
		return v.step(s, t.Elem, value)
	})
}
