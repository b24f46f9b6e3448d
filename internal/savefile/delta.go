package savefile

import (
	"fmt"
	"math"
	"slices"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
)

// deltaReader applies the deltas at the start of its data to stored values. It checks
// each value that it takes from there, except for the generations of handles.
type deltaReader struct {
	checker
	budget        *Budget
	spentOnStarts int64 // in all
}

func (r *deltaReader) spend(n int, size int64) *plan.Fault {
	if err := r.budget.Spend(int64(n) * size); err != nil {
		return &plan.Fault{Err: err}
	}
	return nil
}

// whole reads a value. The result is part of r's data.
func (r *deltaReader) whole(t *Type) ([]byte, *plan.Fault) {
	start := r.data
	f := r.value(t)
	return start[:len(start)-len(r.data)], f
}

// eachField calls change with the index of each field of t that has a delta.
func (r *deltaReader) eachField(t *Type, change func(i int) *plan.Fault) *plan.Fault {
	mask, f := plan.ReadFieldMask(len(t.Fields), r.take)
	if f != nil {
		return f
	}
	for i := range t.Fields {
		if mask.Has(i) {
			if f := change(i); f != nil {
				return f.In("." + t.Fields[i].Name)
			}
		}
	}
	return nil
}

// eachElement calls change with the index, below n, of each element that has a delta.
func (r *deltaReader) eachElement(n int, change func(i int) *plan.Fault) *plan.Fault {
	return plan.EachChangedIndex(n, r.count, func(i int) *plan.Fault {
		if f := change(i); f != nil {
			return f.In(fmt.Sprintf("[%d]", i))
		}
		return nil
	})
}

// inPlace changes the value of a Sized type at the start of data.
func (r *deltaReader) inPlace(t *Type, data []byte) *plan.Fault {
	if t.Kind == plan.Array {
		return r.eachElement(t.Len, func(i int) *plan.Fault { return r.inPlace(t.Elem, data[i*t.Elem.MinSize:]) })
	}
	if t.Kind == plan.Struct {
		passed, offset := 0, 0
		return r.eachField(t, func(i int) *plan.Fault {
			for ; passed < i; passed++ {
				offset += t.Fields[passed].Type.MinSize
			}
			return r.inPlace(t.Fields[i].Type, data[offset:])
		})
	}
	value, f := r.whole(t)
	copy(data, value)
	return f
}

// delta changes a value of any type.
func (r *deltaReader) delta(t *Type, n *node) *plan.Fault {
	browser.Unwind()
	switch {
	case t.Sized:
		return r.inPlace(t, n.data)
	case t.Kind == plan.Struct:
		return r.editFields(t, n)
	case t.Kind == plan.Array:
		if f := r.openElements(t, n); f != nil {
			return f
		}
		return r.editElements(t.Elem, n.elements)
	case t.Kind == plan.String:
		return r.replace(t, n)
	}
	how, f := r.count()
	switch {
	case f != nil:
		return f
	case how == plan.DeltaReplace:
		return r.replace(t, n)
	case how != plan.DeltaEdit:
		return plan.Misfit()
	case r.depth >= plan.MaxDepth:
		return &plan.Fault{Err: plan.ErrTooDeep}
	}
	r.depth++
	defer func() { r.depth-- }()
	if t.Kind == plan.Slice {
		return r.editSlice(t, n)
	}
	if t.Kind == plan.Map {
		return r.editEntries(t, n)
	}
	return r.editTarget(t, n)
}

func (r *deltaReader) replace(t *Type, n *node) *plan.Fault {
	value, f := r.whole(t)
	if f == nil {
		f = r.spend(max(len(value)-len(n.data), 0), 1)
	}
	if f == nil {
		*n = node{data: slices.Clone(value)}
	}
	return f
}

func (r *deltaReader) editFields(t *Type, n *node) *plan.Fault {
	if n.fields == nil {
		if f := r.spend(len(t.Fields), nodeCost); f != nil {
			return f
		}
		n.fields = make([]node, len(t.Fields))
		for part := range (Value{r.schema, t, n.data}).Parts {
			n.fields[part.Index].data = part.Data
		}
	}
	return r.eachField(t, func(i int) *plan.Fault { return r.delta(t.Fields[i].Type, &n.fields[i]) })
}

// editTarget changes what a pointer or an interface holds.
func (r *deltaReader) editTarget(t *Type, n *node) *plan.Fault {
	v := Value{r.schema, t, n.data}
	if v.IsNil() {
		return plan.Misfit()
	}
	if n.target == nil {
		if f := r.spend(1, nodeCost); f != nil {
			return f
		}
		n.target = &target{v.Tag(), v.Elem().Type, node{data: v.Elem().Data}}
	}
	return r.delta(n.target.typ, &n.target.node)
}

// starts returns where each part of a slice, array or map starts in v.Data, and where the
// last one ends.
func (r *deltaReader) starts(v Value) ([]int, *plan.Fault) {
	if f := r.spend(v.Len()+1, 8); f != nil {
		return nil, f
	}
	r.spentOnStarts += 8 * int64(v.Len()+1)
	starts, rest := make([]int, 0, v.Len()+1), v.Data
	if v.Type.Kind != plan.Array {
		_, rest = Count(rest)
	}
	for range v.Len() {
		starts = append(starts, len(v.Data)-len(rest))
		if v.Type.Key != nil {
			rest = r.schema.skip(v.Type.Key, rest)
		}
		rest = r.schema.skip(v.Type.Elem, rest)
	}
	return append(starts, len(v.Data)), nil
}

func (r *deltaReader) openElements(t *Type, n *node) (f *plan.Fault) {
	if n.elements != nil {
		return nil
	}
	v := Value{r.schema, t, n.data}
	e := &elements{data: n.data, len: v.Len(), kept: v.Len(), changed: map[int]*node{}}
	if t.Elem.Sized {
		_, e.data = Count(n.data) // an array of such elements is changed in place
	} else if e.starts, f = r.starts(v); f != nil {
		return f
	}
	n.elements = e
	return r.spend(2, nodeCost)
}

func (r *deltaReader) editSlice(t *Type, n *node) *plan.Fault {
	if f := r.openElements(t, n); f != nil {
		return f
	}
	dropped, f := r.count()
	if f != nil {
		return f
	}
	length, f := r.count()
	if f != nil {
		return f
	}
	if dropped > n.elements.len || length > maxSize || length >= math.MaxInt-n.elements.first-dropped {
		return plan.Misfit()
	}
	r.budget.Left += nodeCost * int64(n.elements.reshape(dropped, length))
	return r.editElements(t.Elem, n.elements)
}

func (r *deltaReader) editElements(t *Type, e *elements) *plan.Fault {
	return r.eachElement(e.len, func(i int) *plan.Fault {
		at := e.first + i
		if at < e.kept && t.Sized {
			return r.inPlace(t, e.old(t, at, at+1))
		}
		n := e.changed[at]
		if n == nil {
			if f := r.spend(1, nodeCost+int64(t.MinSize)); f != nil {
				return f
			}
			if n = new(node); at < e.kept {
				n.data = e.old(t, at, at+1)
			} else {
				n.data = t.appendZero(nil)
			}
			e.changed[at] = n
		}
		return r.delta(t, n)
	})
}

func (r *deltaReader) editEntries(t *Type, n *node) *plan.Fault {
	if n.entries == nil {
		v := Value{r.schema, t, n.data}
		starts, f := r.starts(v)
		if f == nil {
			f = r.spend(2, nodeCost)
		}
		if f != nil {
			return f
		}
		n.entries = &entries{data: n.data, starts: starts, len: v.Len(), changed: map[string]entry{}}
	}
	for {
		how, f := r.count()
		if f != nil || how == plan.DeltaEnd {
			return f
		}
		if f := r.editEntry(t, n.entries, how); f != nil {
			return f
		}
	}
}

func (r *deltaReader) editEntry(t *Type, m *entries, how int) *plan.Fault {
	key, f := r.whole(t.Key)
	if f != nil {
		return f
	}
	e, known := m.changed[string(key)]
	if !known {
		e = m.find(key)
		if f := r.spend(1, nodeCost+int64(len(key))); f != nil {
			return f
		}
	}
	switch {
	case how == plan.DeltaPut:
		value, f := r.whole(t.Elem)
		if f == nil {
			f = r.spend(max(len(value)-len(e.value), 0), 1)
		}
		if f != nil {
			return f
		}
		if !e.present {
			m.len++
		}
		e.present, e.value = true, slices.Clone(value)
	case how == plan.DeltaDelete && e.present:
		m.len--
		e.present, e.value = false, nil
	default:
		return plan.Misfit()
	}
	m.changed[string(key)] = e
	return nil
}
