package plan

// These functions say what turns one container into another of its type, at the cost of
// the blocks that the two do not share. To make a patch, keep the Reshape and each
// ElementChange's Index or Key, and New. To apply it:
//
//	Grid       ResetGrid if Reshape.Reset; then Set each index
//	List       PopFront(Reshape.Popped), Resize(Reshape.Len); then Set each index
//	SortedMap  Put each key, or Delete it if New is nil

import (
	"bytes"
	"unsafe"

	"github.com/biota/biota/internal/blocks"
)

// Reshape is what happens to a Grid or a List before its elements are set.
type Reshape struct {
	Reset         bool // a Grid has another size, and starts again from zero cells
	Width, Height int  // of the new Grid

	// Popped is how many elements a List loses at its front. It depends on the history of
	// the two, not only on their contents, so it must not reach state or a checksum.
	Popped int
	Len    int // of the new container; a List gains zeros or loses elements at its end
}

// ReshapeOf returns how old takes the shape of now.
func ReshapeOf(old, now Container) Reshape {
	r := Reshape{Len: now.Len()}
	if now.Type.Kind == Grid {
		width, height := old.Size()
		r.Width, r.Height = now.Size()
		r.Reset = r.Width != width || r.Height != height
	}
	if now.Type.Kind == List {
		r.Popped = now.array().Popped(old.array())
	}
	return r
}

// ElementChange is an element or an entry that differs. Its addresses are for reading,
// until either container changes.
type ElementChange struct {
	Index int            // in the new Grid or List
	Key   unsafe.Pointer // in a SortedMap
	New   unsafe.Pointer // nil for a key that is deleted
}

// ElementChanges yields, in order, exactly the elements in which now differs from old
// once that has been reshaped as [ReshapeOf] says. Neither may change meanwhile.
func (c *Comparer) ElementChanges(old, now Container, yield func(ElementChange) bool) *Fault {
	if now.Type.Kind == SortedMap {
		return c.entryChanges(old, now, yield)
	}
	r := ReshapeOf(old, now)
	if r.Reset {
		return c.arrayChanges(nil, 0, now, yield)
	}
	return c.arrayChanges(old.array(), r.Popped, now, yield)
}

func (c *Comparer) arrayChanges(old *blocks.Array, popped int, now Container, yield func(ElementChange) bool) *Fault {
	a, end := now.array(), now.Len()
	for i := a.NextDifference(old, popped, 0, end); i < end; i = a.NextDifference(old, popped, i+1, end) {
		before := now.Type.ArrayType().Zero()
		if i < old.Len()-popped {
			before = old.At(i + popped)
		}
		same, f := c.sameEncoding(now.Type.Elem, before, a.At(i))
		if f != nil || !same && !yield(ElementChange{Index: i, New: a.At(i)}) {
			return now.inElement(f, i)
		}
	}
	return nil
}

func (c *Comparer) entryChanges(old, now Container, yield func(ElementChange) bool) (f *Fault) {
	blocks.DiffMaps(old.tree(), now.tree(), func(before, after blocks.Entry) bool {
		same := false
		if before.Value != nil && after.Value != nil {
			if same, f = c.sameEncoding(now.Type.Elem, before.Value, after.Value); f != nil {
				f = f.In(c.Schema.keyStep(now.Type.Key, after.Key))
				return false
			}
		}
		return same || yield(ElementChange{Key: after.Key, New: after.Value})
	})
	return f
}

// sameEncoding compares two values as they are encoded in the Encoder's present form.
func (c *Comparer) sameEncoding(t *Type, a, b unsafe.Pointer) (same bool, f *Fault) {
	if c.a, f = c.Append(c.a[:0], t, a); f != nil {
		return false, f
	}
	if c.b, f = c.Append(c.b[:0], t, b); f != nil {
		return false, f
	}
	return bytes.Equal(c.a, c.b), nil
}

func (c *Comparer) sameContents(a, b Container) (same bool, f *Fault) {
	if a.Len() != b.Len() || ReshapeOf(a, b).Reset {
		return false, nil
	}
	same = true
	differ := func(ElementChange) bool {
		same = false
		return false
	}
	if a.Type.Kind == SortedMap {
		f = c.entryChanges(a, b, differ)
	} else {
		f = c.arrayChanges(a.array(), 0, b, differ)
	}
	return same && f == nil, f
}
