package plan

// A copy runs a type's copyOps: blocks move as bytes, and slices, maps, pointers and
// interfaces are followed and given new memory. Afterwards the copy shares with the
// original only what cannot change (strings, Defs, containers' blocks, and the boxes of
// interfaces whose value is not Deep) and skipped fields. A box is the memory that an
// interface points at.

import (
	"bytes"
	"reflect"
	"time"
	"unsafe"
)

// Copier makes deep copies. The zero value is ready, for one goroutine.
type Copier struct {
	// Schema, if set, limits what interfaces may hold to its value types.
	Schema *Schema
	// Reuse lets a copy overwrite the memory that dst already points at. Only
	// the owner of all that memory may set it.
	Reuse bool
	depthGuard
}

// Copy makes the value at dst a deep copy of that at src. With dst == src and
// no Reuse, the value gets memory of its own in place.
func (c *Copier) Copy(t *Type, dst, src unsafe.Pointer) *Fault {
	c.reset()
	return c.value(t, dst, src)
}

func (c *Copier) value(t *Type, dstBase, srcBase unsafe.Pointer) (f *Fault) {
	for i := range t.copyOps {
		o := &t.copyOps[i]
		dst, src := unsafe.Add(dstBase, o.off), unsafe.Add(srcBase, o.off)
		switch o.code {
		case opBlock:
			copy(Bytes(dst, o.size), Bytes(src, o.size))
		case opString:
			*(*string)(dst) = *(*string)(src)
		case opTime:
			*(*time.Time)(dst) = *(*time.Time)(src)
		case opDef:
			SetDef(dst, DefAt(src))
		case opContainer:
			c.container(o.typ, dst, src)
		case opShallow:
			copyShallow(o, dst, src)
		case opArray:
			f = c.elements(o.typ.Elem, dst, src, o.typ.Len)
		case opSlice:
			f = c.slice(o.typ, (*sliceHeader)(dst), *(*sliceHeader)(src))
		case opMap:
			f = c.mapValue(o.typ, dst, src)
		case opPointer:
			f = c.pointer(o.typ, (*unsafe.Pointer)(dst), *(*unsafe.Pointer)(src))
		case opInterface:
			f = c.iface(o.typ, (*ifaceHeader)(dst), (*ifaceHeader)(src))
		case opInt, opUint, opHandle: // copied as part of a block
		}
		if f != nil {
			return f.In(o.path)
		}
	}
	return nil
}

// copyShallow copies a value that holds at least one pointer.
func copyShallow(o *op, dst, src unsafe.Pointer) {
	if o.size == unsafe.Sizeof(dst) {
		*(*unsafe.Pointer)(dst) = *(*unsafe.Pointer)(src)
		return
	}
	reflect.NewAt(o.skipped, dst).Elem().Set(reflect.NewAt(o.skipped, src).Elem())
}

func (c *Copier) elements(t *Type, dst, src unsafe.Pointer, n int) *Fault {
	if !t.Pointers {
		size := uintptr(n) * t.Size
		copy(Bytes(dst, size), Bytes(src, size))
		return nil
	}
	for i := range n {
		if f := c.value(t, t.At(dst, i), t.At(src, i)); f != nil {
			return f.at(i)
		}
	}
	return nil
}

func (c *Copier) slice(t *Type, dst *sliceHeader, src sliceHeader) *Fault {
	if src.data == nil {
		*dst = sliceHeader{}
		return nil
	}
	if c.Reuse && dst.data != nil && dst.len >= src.len {
		dst.len, dst.cap = src.len, src.len
		if size := uintptr(src.len) * t.Elem.Size; t.Elem.Kind == Interface && bytes.Equal(Bytes(dst.data, size), Bytes(src.data, size)) {
			return nil // as in iface, for all at once
		}
	} else {
		t.MakeSlice(unsafe.Pointer(dst), src.len)
	}
	f := c.enter(t, src.data, src.len)
	if f == nil && src.len > 0 {
		f = c.elements(t.Elem, dst.data, src.data, src.len)
	}
	c.leave()
	return f
}

func (c *Copier) pointer(t *Type, dst *unsafe.Pointer, src unsafe.Pointer) *Fault {
	if src == nil {
		*dst = nil
		return nil
	}
	f := c.enter(t, src, 1)
	if f == nil {
		f = c.box(t.Elem, dst, src)
	}
	c.leave()
	return f
}

// box copies the value that a pointer or an interface leads to.
func (c *Copier) box(t *Type, dst *unsafe.Pointer, src unsafe.Pointer) *Fault {
	if !c.Reuse || *dst == nil {
		*dst = t.New()
	}
	return c.value(t, *dst, src)
}

func (c *Copier) iface(t *Type, dst, src *ifaceHeader) *Fault {
	if c.Reuse && *dst == *src {
		return nil // a copy shares only boxes that cannot change
	}
	dynamic, value := t.Dynamic(unsafe.Pointer(src))
	if dynamic == nil {
		*dst = ifaceHeader{}
		return nil
	}
	if c.Schema != nil && c.Schema.TagOf(dynamic) == 0 {
		return c.Schema.unregistered(dynamic)
	}
	if dst.word != src.word {
		*dst = ifaceHeader{word: src.word}
	}
	f := c.descend()
	switch {
	case f != nil:
	case !dynamic.Deep:
		dst.data = src.data // the box cannot be changed, so it can be shared
	case dynamic.Kind == Pointer:
		f = c.pointer(dynamic, &dst.data, src.data)
	case dynamic.direct:
		f = c.value(dynamic, unsafe.Pointer(&dst.data), value)
	default:
		f = c.box(dynamic, &dst.data, value)
	}
	c.ascend()
	return f
}

func (c *Copier) mapValue(t *Type, dst, src unsafe.Pointer) *Fault {
	from := *(*unsafe.Pointer)(src)
	if from == nil {
		*(*unsafe.Pointer)(dst) = nil
		return nil
	}
	if f := c.enter(t, from, 1); f != nil {
		return f
	}
	// Each value is copied shallowly and then deeply in place. Reuse would make that
	// overwrite the memory of the source.
	reuse := c.Reuse
	c.Reuse = false
	f := c.entries(t, t.Value(dst), t.Value(src))
	c.Reuse = reuse
	c.leave()
	return f
}

func (c *Copier) entries(t *Type, dst, src reflect.Value) *Fault {
	fresh := reflect.MakeMapWithSize(t.Go, src.Len())
	if src.Len() > 0 {
		keyAt, valueAt := t.Key.New(), t.Elem.New()
		key, value := t.Key.Value(keyAt), t.Elem.Value(valueAt)
		for it := src.MapRange(); it.Next(); {
			key.SetIterKey(it)
			value.SetIterValue(it)
			if t.Elem.Deep {
				if f := c.value(t.Elem, valueAt, valueAt); f != nil {
					return f.In(c.Schema.keyStep(t.Key, keyAt))
				}
			}
			fresh.SetMapIndex(key, value)
		}
	}
	dst.Set(fresh)
	return nil
}
