package plan

import (
	"unsafe"

	"github.com/biota/biota/internal/view"
)

// Absent stands in a difference for the side that lacks the element or object.
const Absent = "absent"

// Comparer compares values as the checksum sees them. It serves one goroutine.
type Comparer struct {
	Encoder
	a, b []byte
}

// Equal reports whether the values at a and b have the same encoding. It does not
// read the blocks that their containers share.
func (c *Comparer) Equal(t *Type, a, b unsafe.Pointer) (bool, *Fault) {
	if !t.Pointers && t.sameBytes(a, b) {
		return true, nil
	}
	// If all else is equal, the two have containers of the same types in the same order.
	c.form = listedForm
	same, f := c.sameEncoding(t, a, b)
	c.form = savedForm
	for i, n := 0, len(c.containers)/2; same && i < n; i++ {
		same, f = c.sameContents(c.containers[i], c.containers[n+i])
	}
	if len(c.containers) > 0 {
		clear(c.containers)
		c.containers = c.containers[:0]
		if f != nil { // which lacks the path to its container
			return c.sameEncoding(t, a, b)
		}
	}
	return same, f
}

// Diff reports the smallest parts in which the values at a and b differ. Equal
// values cost only [Comparer.Equal], and allocate no more than that does.
func (c *Comparer) Diff(t *Type, a, b unsafe.Pointer, report func(path, a, b string)) *Fault {
	same, f := c.Equal(t, a, b)
	if f != nil || same {
		return f
	}
	// Handing report itself to the differ would move every caller's closure to the heap.
	for _, d := range c.differences(t, a, b) {
		report(d.path, d.a, d.b)
	}
	return nil
}

type difference struct{ path, a, b string }

// differences takes values that have been encoded, and so hold no cycle.
func (c *Comparer) differences(t *Type, a, b unsafe.Pointer) (found []difference) {
	differ := view.Differ{
		Report: func(path view.Path, a, b view.Value) bool {
			found = append(found, difference{path.String(), formatOrAbsent(a), formatOrAbsent(b)})
			return true
		},
		// Pairing a map's entries costs more than encoding them. Deep ones are left to the
		// walk, which would otherwise encode them again at each level.
		Skip: func(_ view.Path, a, b view.Value) (same bool) {
			if x := a.(*View); x.Type.Kind == Map && !x.Type.Elem.Deep {
				same, _ = c.Equal(x.Type, x.At, b.(*View).At)
			}
			return same
		},
		KeyID: func(key view.Value) string {
			c.a, _ = c.Append(c.a[:0], key.(*View).Type, key.(*View).At)
			return string(c.a)
		},
		SortEntries: true,
	}
	differ.Diff(&View{c.Schema, t, a}, &View{c.Schema, t, b})
	return found
}

func formatOrAbsent(v view.Value) string {
	if v == nil {
		return Absent
	}
	return view.Format(v)
}
