package plan

// A container is saved in a form that exists without it: a List as a slice, a SortedMap
// as a map, and a Grid as a struct of GridFields. That costs every element, so the
// checksum and the Comparer each have a cheaper form.

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/internal/blocks"
)

// containerForm is what an Encoder writes for a container.
type containerForm uint8

const (
	savedForm  containerForm = iota
	hashedForm               // its size and its hash
	listedForm               // nothing: it is added to Encoder.containers
)

// AppendForChecksum is [Encoder.Append], except that a container is its size and a hash
// of its contents, which costs only the blocks that have changed since it was last hashed.
func (e *Encoder) AppendForChecksum(dst []byte, t *Type, p unsafe.Pointer) ([]byte, *Fault) {
	e.form = hashedForm
	dst, f := e.Append(dst, t, p)
	e.form = savedForm
	return dst, f
}

func (e *Encoder) container(c Container) *Fault {
	switch e.form {
	case listedForm:
		e.containers = append(e.containers, c)
		return nil
	case hashedForm:
		if e.appendHash(c) {
			return nil
		} // otherwise the saved form meets the same fault, and knows its path
	case savedForm:
	}
	if c.Type.Kind == Grid {
		e.appendSize(c)
	}
	if c.Len() == 0 {
		e.count(0)
		return nil
	}
	e.buf = binary.AppendUvarint(e.buf, uint64(c.Len())+1)
	if c.Type.Kind == SortedMap {
		return e.sortedMap(c)
	}
	return e.array(c)
}

func (e *Encoder) appendSize(c Container) {
	le := binary.LittleEndian
	if c.Type.Kind != Grid {
		e.buf = le.AppendUint64(e.buf, uint64(c.Len()))
		return
	}
	width, height := c.Size()
	e.buf = le.AppendUint64(le.AppendUint64(e.buf, uint64(width)), uint64(height))
}

func (e *Encoder) array(c Container) *Fault {
	elem, loop, end := c.Type.Elem, c.array().Loop(), c.Len()
	defer loop.End()
	if elem.Dense {
		e.buf = slices.Grow(e.buf, end*elem.MinSize)
	}
	for i := 0; i < end && elem.MinSize > 0; {
		first, n, _ := loop.Run(i, end)
		if elem.Dense {
			e.buf = AppendDense(e.buf, elem, first, n)
		}
		for k := 0; k < n && !elem.Dense; k++ {
			if f := e.value(elem, elem.At(first, k)); f != nil {
				return c.inElement(f, i+k)
			}
		}
		i += n
	}
	return nil
}

// sortedMap writes the entries in the order of their keys' bytes, as a save requires.
// No key's encoding starts with another's, so whole entries sort as their keys do.
func (e *Encoder) sortedMap(c Container) *Fault {
	start, ends := len(e.buf), make([]int, 0, c.Len())
	f := c.eachEntry(func(_ int, key, value unsafe.Pointer) *Fault {
		if f := e.row(c.Type, key, value); f != nil {
			return f.In(e.Schema.keyStep(c.Type.Key, key))
		}
		ends = append(ends, len(e.buf)-start)
		return nil
	})
	unsorted, entries, from := slices.Clone(e.buf[start:]), make([][]byte, len(ends)), 0
	for i, end := range ends {
		entries[i], from = unsorted[from:end], end
	}
	slices.SortFunc(entries, bytes.Compare)
	e.buf = e.buf[:start]
	for _, entry := range entries {
		e.buf = append(e.buf, entry...)
	}
	return f
}

// row writes an element of a container, after its key if it has one.
func (e *Encoder) row(t *Type, key, value unsafe.Pointer) *Fault {
	if t.Key != nil {
		if f := e.value(t.Key, key); f != nil {
			return f
		}
	}
	return e.value(t.Elem, value)
}

// appendHash returns false if an element cannot be encoded.
func (e *Encoder) appendHash(c Container) (ok bool) {
	if e.hasher == nil {
		e.hasher = new(rowHasher)
	}
	e.hasher.encoder.Schema, e.hasher.typ = e.Schema, c.Type
	var hash uint64
	if c.Type.Kind == SortedMap {
		hash, ok = c.tree().Hash(e.hasher)
	} else {
		hash, ok = c.array().Hash(e.hasher)
	}
	e.appendSize(c)
	e.buf = binary.LittleEndian.AppendUint64(e.buf, hash)
	return ok
}

// rowHasher is the [blocks.Hasher] of containers of one type.
type rowHasher struct {
	typ     *Type
	encoder Encoder
	hashes  []uint64
}

// Scope stands for the schema if the rows hold Defs, since only its own can be encoded.
func (h *rowHasher) Scope() uint64 {
	if s := h.encoder.Schema; s != nil && h.typ.Defs {
		return s.serial
	}
	return 0
}

// HashRows returns the XXH3 of each row's encoding.
func (h *rowHasher) HashRows(r blocks.Run) []uint64 {
	t, e := h.typ, &h.encoder
	h.hashes = slices.Grow(h.hashes[:0], r.Len)[:r.Len]
	if t.Key == nil && t.Elem.IsEncoded(r.Values, r.Len) {
		for i := range h.hashes {
			h.hashes[i] = xxh3.Hash(Bytes(t.Elem.At(r.Values, i), t.Elem.Size))
		}
		return h.hashes
	}
	for i := range h.hashes {
		var key unsafe.Pointer
		if t.Key != nil {
			key = t.Key.At(r.Keys, i)
		}
		if e.buf = e.buf[:0]; e.row(t, key, t.Elem.At(r.Values, i)) != nil {
			return nil
		}
		h.hashes[i] = xxh3.Hash(e.buf)
	}
	return h.hashes
}

func (d *Decoder) container(c Container) *Fault {
	*(*unsafe.Pointer)(c.At) = nil // what was there may belong to another value by now
	if c.Type.Kind == Grid {
		return d.grid(c)
	}
	n, f := d.containerLen()
	switch {
	case f != nil || n == 0:
		return f
	case c.Type.Kind == SortedMap:
		return d.sortedMap(c, n)
	case n > blocks.MaxLen:
		return Faultf("has %d elements, and a List holds at most 2^31-1", n)
	}
	c.Resize(n)
	return d.array(c)
}

// containerLen reads the length of a slice or a map, and takes nil for empty.
func (d *Decoder) containerLen() (int, *Fault) {
	head, f := d.count()
	return max(head-1, 0), f
}

func (d *Decoder) grid(c Container) *Fault {
	size, f := d.take(16)
	if f != nil {
		return f
	}
	width, height := int64(binary.LittleEndian.Uint64(size)), int64(binary.LittleEndian.Uint64(size[8:]))
	if f := c.ResetGrid(width, height); f != nil {
		return f
	}
	n, f := d.containerLen()
	if f != nil {
		return f
	}
	if f := GridFault(width, height, n); f != nil {
		return f
	}
	return d.array(c)
}

// array fills in a Grid or a List of zero elements, a block at a time.
func (d *Decoder) array(c Container) *Fault {
	elem, arrays, end := c.Type.Elem, c.Type.ArrayType(), c.Len()
	if elem.MinSize > 0 && end > len(d.Data)/elem.MinSize {
		return &Fault{Err: ErrShort}
	}
	if f := d.Spend(1, unsafe.Sizeof(blocks.Array{})); f != nil || elem.MinSize == 0 {
		return f
	}
	run := elem.newArray(min(end, arrays.LeafLen()))
	for i := 0; i < end; {
		n := min(arrays.LeafLen(), end-i)
		if !elem.Dense || d.elementsOrNone(elem, run, n) != nil {
			for k := range n {
				if f := d.value(elem, elem.At(run, k)); f != nil {
					return c.inElement(f, i+k)
				}
			}
		}
		if memory := Bytes(run, uintptr(n)*elem.Size); bytes.Count(memory, []byte{0}) < len(memory) {
			if f := d.Spend(1, arrays.LeafCost()); f != nil {
				return f
			}
			c.array().WriteRun(i, run, n)
		}
		i += n
	}
	return nil
}

// elementsOrNone reads nothing if it fails, so that a slower way can name the element.
func (d *Decoder) elementsOrNone(t *Type, p unsafe.Pointer, n int) *Fault {
	data := d.Data
	f := d.elements(t, p, n)
	if f != nil {
		d.Data = data
	}
	return f
}

func (d *Decoder) sortedMap(c Container, n int) *Fault {
	t := c.Type
	fixed, perEntry := t.MapType().Cost()
	if f := d.reserve(n, t.Key.MinSize+t.Elem.MinSize, perEntry); f != nil {
		return f
	}
	if f := d.Spend(1, fixed); f != nil {
		return f
	}
	return d.entries(t, n, func(key, value unsafe.Pointer, keepOld bool) bool {
		return (!keepOld || c.Find(key) == nil) && c.Put(key, value)
	})
}
