package savefile

// Encoded values carry no type information and few lengths, so walking a bad one
// could read out of bounds or recurse without end. The checker walks each value
// once, against its type, and tests every length, tag, handle and map key. A value
// that passes is safe for [Value], which checks nothing.

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
)

// checker validates the encoded values at the start of data, and consumes them.
type checker struct {
	schema *Schema
	data   []byte
	doc    *Document // whose slots the handles must match; nil when checking a default
	depth  int
}

func (c *checker) take(n int) (b []byte, f *plan.Fault) {
	if n > len(c.data) {
		return nil, &plan.Fault{Err: plan.ErrShort}
	}
	b, c.data = c.data[:n], c.data[n:]
	return b, nil
}

func (c *checker) count() (int, *plan.Fault) {
	n, size := binary.Uvarint(c.data)
	if size <= 0 || n > math.MaxInt || size > 1 && c.data[size-1] == 0 {
		return 0, plan.Faultf("has an impossible length")
	}
	c.data = c.data[size:]
	return int(n), nil
}

func (c *checker) value(t *Type) *plan.Fault {
	browser.Unwind()
	switch {
	case t.Opaque:
		_, f := c.take(t.MinSize)
		return f
	case t.Kind == plan.Struct:
		for i := range t.Fields {
			if f := c.value(t.Fields[i].Type); f != nil {
				return f.In("." + t.Fields[i].Name)
			}
		}
		return nil
	case t.Kind == plan.Array:
		return c.elements(t.Elem, t.Len)
	case t.Sized:
		return c.leaf(t)
	}
	n, f := c.count()
	switch {
	case f != nil || n == 0:
		return f
	case t.Kind == plan.String:
		_, f = c.take(n)
		return f
	case c.depth >= plan.MaxDepth:
		return &plan.Fault{Err: plan.ErrTooDeep}
	}
	c.depth++
	f = c.indirect(t, n)
	c.depth--
	return f
}

func (c *checker) leaf(t *Type) *plan.Fault {
	b, f := c.take(t.MinSize)
	switch {
	case f != nil:
		return f
	case t.Kind == plan.Bool && b[0] > 1:
		return plan.Faultf("holds %d for a bool", b[0])
	case t.Kind == plan.Time && le.Uint32(b[8:]) >= 1e9:
		return plan.Faultf("holds a time with %d nanoseconds", le.Uint32(b[8:]))
	case t.Kind == plan.Handle:
		return c.handle(t, plan.ID(le.Uint64(b)))
	}
	return nil
}

func (c *checker) handle(t *Type, id plan.ID) *plan.Fault {
	switch {
	case id == 0:
	case c.schema.DeclOf(id) == nil || !t.Allows(id.Number()):
		return plan.Faultf("holds the handle %s, of the wrong type", c.schema.FormatID(id))
	case id.Gen() == 0 || c.doc != nil && id.Gen() > c.doc.TableOf(id).State(id.Slot()).Gen():
		return plan.Faultf("holds the handle %s, which is ahead of its slot's generation", c.schema.FormatID(id))
	}
	return nil
}

func (c *checker) indirect(t *Type, prefix int) *plan.Fault {
	switch {
	case t.Kind == plan.Slice:
		return c.elements(t.Elem, prefix-1)
	case t.Kind == plan.Map:
		return c.entries(t, prefix-1)
	case t.Kind == plan.Pointer && prefix == 1:
		return c.value(t.Elem)
	case t.Kind == plan.Interface && t.Allows(prefix):
		return c.value(c.schema.Tagged(prefix))
	}
	return plan.Faultf("starts with %d, which this %s cannot", prefix, t.Form())
}

func (c *checker) elements(t *Type, n int) *plan.Fault {
	if t.MinSize > 0 && n > len(c.data)/t.MinSize {
		return &plan.Fault{Err: plan.ErrShort}
	}
	if t.Opaque {
		c.data = c.data[n*t.MinSize:]
		return nil
	}
	for i := range n {
		if f := c.value(t); f != nil {
			return f.In(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func (c *checker) entries(t *Type, n int) *plan.Fault {
	var previous []byte
	for i := range n {
		key := c.data
		if f := c.value(t.Key); f != nil {
			return f
		}
		key = key[:len(key)-len(c.data)]
		if i > 0 && bytes.Compare(previous, key) >= 0 {
			return plan.Faultf("has a key twice, or out of order")
		}
		if f := c.value(t.Elem); f != nil {
			return f.In("[" + Value{c.schema, t.Key, key}.String() + "]")
		}
		previous = key
	}
	return nil
}
