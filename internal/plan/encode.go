package plan

import (
	"encoding/binary"
	"slices"
	"time"
	"unsafe"
)

// Encoder writes the one encoding that saves, checksums and comparisons share:
// two values are equal exactly when their encodings are.
//
//	bool                  one byte, 0 or 1
//	number, handle        little-endian at its Width; every NaN as the one below
//	string                uvarint length, bytes
//	Def                   its name as a string, or "" for nil
//	time                  int64 seconds since 1970, uint32 nanoseconds
//	array, struct         the elements or fields in order, skipped ones aside
//	slice                 uvarint 0 for nil or length+1, elements
//	map                   the same, with key and value in the order of the keys' bytes
//	List, SortedMap       as a slice or a map, and nil if empty
//	Grid                  int64 width, int64 height, its cells as a List
//	pointer               one byte, 0 for nil or 1 and the value
//	interface             uvarint 0 for nil, or [Schema.TagOf] and the value
//
// It serves one goroutine. Without a Schema it refuses what interfaces hold, and
// takes a Def from any catalog.
type Encoder struct {
	Schema *Schema
	buf    []byte
	input  bool // a Def is the hash of its name
	depthGuard

	form       containerForm
	containers []Container // those that it has met, in listedForm
	hasher     *rowHasher
}

const (
	nan32 = 0x7fc00000
	nan64 = 0x7ff8000000000000
)

// Append adds the encoding of the value at p to dst.
func (e *Encoder) Append(dst []byte, t *Type, p unsafe.Pointer) ([]byte, *Fault) {
	e.buf = dst
	e.reset()
	f := e.value(t, p)
	dst, e.buf = e.buf, nil
	return dst, f
}

// AppendDense adds n adjacent values of a Dense type to dst, by block copy.
func AppendDense(dst []byte, t *Type, p unsafe.Pointer, n int) []byte {
	start := len(dst)
	dst = append(dst, Bytes(p, uintptr(n)*t.Size)...)
	if o := &t.codingOps[0]; o.hasFloats() {
		// A few at a time, since other bits often look like a NaN's.
		for some := range slices.Chunk(dst[start:], (256/int(t.Size)+1)*int(t.Size)) {
			for suspect := mayHoldNaN(some); suspect && len(some) > 0; some = some[t.Size:] {
				o.canonicalizeNaNs(some)
			}
		}
	}
	return dst
}

// IsEncoded reports whether the memory of n adjacent values is surely their
// encoding as it stands.
func (t *Type) IsEncoded(p unsafe.Pointer, n int) bool {
	return t.Dense && (!t.codingOps[0].hasFloats() || !mayHoldNaN(Bytes(p, uintptr(n)*t.Size)))
}

func (o *op) hasFloats() bool { return o.floats32 != nil || o.floats64 != nil }

// mayHoldNaN looks for a 32-bit word whose exponent bits are all set, as they
// are in a float32 NaN and in the upper half of a float64 one.
func mayHoldNaN(b []byte) bool {
	const exponents, carry, signs = 0x7f8000007f800000, 0x0080000000800000, 0x8000000080000000
	le := binary.LittleEndian
	var seen uint64
	for ; len(b) >= 32; b = b[32:] {
		seen |= (le.Uint64(b)&exponents + carry) | (le.Uint64(b[8:])&exponents + carry) |
			(le.Uint64(b[16:])&exponents + carry) | (le.Uint64(b[24:])&exponents + carry)
	}
	for ; len(b) >= 4; b = b[4:] {
		seen |= uint64(le.Uint32(b))&exponents + carry
	}
	return seen&signs != 0
}

// canonicalizeNaNs gives every NaN in an encoded block the same bits, since CPUs
// produce different ones.
func (o *op) canonicalizeNaNs(b []byte) {
	le := binary.LittleEndian
	for _, r := range o.floats32 {
		for s := b[r.off : r.off+4*r.n]; len(s) >= 4; s = s[4:] {
			if le.Uint32(s)<<1 > 0xff<<24 {
				le.PutUint32(s, nan32)
			}
		}
	}
	for _, r := range o.floats64 {
		for s := b[r.off : r.off+8*r.n]; len(s) >= 8; s = s[8:] {
			if le.Uint64(s)<<1 > 0x7ff<<53 {
				le.PutUint64(s, nan64)
			}
		}
	}
}

func (o *op) swapBytes(b []byte) {
	for ; o.swap > 1 && len(b) > 0; b = b[o.swap:] {
		slices.Reverse(b[:o.swap])
	}
}

func (e *Encoder) value(t *Type, base unsafe.Pointer) (f *Fault) {
	le := binary.LittleEndian
	for i := range t.codingOps {
		o := &t.codingOps[i]
		p := unsafe.Add(base, o.off)
		switch o.code {
		case opBlock:
			start := len(e.buf)
			e.buf = append(e.buf, Bytes(p, o.size)...)
			o.swapBytes(e.buf[start:])
			if o.hasFloats() {
				o.canonicalizeNaNs(e.buf[start:])
			}
		case opInt:
			e.buf = le.AppendUint64(e.buf, uint64(*(*int)(p)))
		case opUint:
			e.buf = le.AppendUint64(e.buf, uint64(*(*uint)(p)))
		case opString:
			e.count(len(*(*string)(p)))
			e.buf = append(e.buf, *(*string)(p)...)
		case opTime:
			e.buf = le.AppendUint64(e.buf, uint64((*time.Time)(p).Unix()))
			e.buf = le.AppendUint32(e.buf, uint32((*time.Time)(p).Nanosecond()))
		case opDef:
			f = e.def(p)
		case opContainer:
			f = e.container(Container{o.typ, p})
		case opArray:
			f = e.elements(o.typ.Elem, p, o.typ.Len)
		case opSlice:
			f = e.slice(o.typ, (*sliceHeader)(p))
		case opMap:
			f = e.mapValue(o.typ, p)
		case opPointer:
			f = e.pointer(o.typ, *(*unsafe.Pointer)(p))
		case opInterface:
			f = e.iface(o.typ, p)
		case opShallow, opHandle: // a handle is always part of a block
			f = Faultf("is a %s, which cannot be encoded", o.typ.Go)
		}
		if f != nil {
			return f.In(o.path)
		}
	}
	return nil
}

func (e *Encoder) count(n int) { e.buf = binary.AppendUvarint(e.buf, uint64(n)) }

func (e *Encoder) elements(t *Type, p unsafe.Pointer, n int) *Fault {
	if t.Dense {
		e.buf = AppendDense(e.buf, t, p, n)
		return nil
	}
	for i := 0; i < n && t.MinSize > 0; i++ {
		if f := e.value(t, t.At(p, i)); f != nil {
			return f.at(i)
		}
	}
	return nil
}

func (e *Encoder) slice(t *Type, s *sliceHeader) *Fault {
	if s.data == nil {
		e.count(0)
		return nil
	}
	e.count(s.len + 1)
	f := e.enter(t, s.data, s.len)
	if f == nil {
		f = e.elements(t.Elem, s.data, s.len)
	}
	e.leave()
	return f
}

func (e *Encoder) mapValue(t *Type, p unsafe.Pointer) *Fault {
	m := *(*unsafe.Pointer)(p)
	if m == nil {
		e.count(0)
		return nil
	}
	if f := e.enter(t, m, 1); f != nil {
		return f
	}
	entries := t.Entries(p)
	e.count(len(entries) + 1)
	for _, entry := range entries {
		var f *Fault
		if t.Key.Defs {
			f = e.value(t.Key, entry.Key) // Code was made without checking the catalog
		} else {
			e.buf = append(e.buf, entry.Code...)
		}
		if f == nil {
			f = e.value(t.Elem, entry.Value)
		}
		if f != nil {
			return f.In(e.Schema.keyStep(t.Key, entry.Key))
		}
	}
	e.leave()
	return nil
}

func (e *Encoder) pointer(t *Type, to unsafe.Pointer) *Fault {
	if to == nil {
		e.count(0)
		return nil
	}
	e.count(1)
	f := e.enter(t, to, 1)
	if f == nil {
		f = e.value(t.Elem, to)
	}
	e.leave()
	return f
}

func (e *Encoder) iface(t *Type, p unsafe.Pointer) *Fault {
	dynamic, value := t.Dynamic(p)
	if dynamic == nil {
		e.count(0)
		return nil
	}
	tag := e.Schema.TagOf(dynamic)
	if tag == 0 {
		return e.Schema.unregistered(dynamic)
	}
	e.count(tag)
	f := e.descend()
	if f == nil {
		f = e.value(dynamic, value)
	}
	e.ascend()
	return f
}
