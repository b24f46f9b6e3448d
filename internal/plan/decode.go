package plan

// The data may come from a damaged file or a hostile peer. Every length is checked
// against the bytes that remain, and charged to the budget, before any memory is
// allocated for it, and nesting is limited to MaxDepth.

import (
	"encoding/binary"
	"math"
	"reflect"
	"time"
	"unsafe"
)

// Decoder reads what an [Encoder] wrote, and validates it. It does not
// check handles, since that takes the whole world.
type Decoder struct {
	Schema *Schema
	Data   []byte      // what is left to read
	Budget int64       // the bytes that it may still allocate
	Names  NameChanges // may be nil, which makes every unknown name a fault

	input     bool     // a Def is the hash of its name
	renamedIn *Catalog // set when a Def does not load under its own name
	depthGuard
}

// Decode reads one value into p, leaving its skipped fields as they are.
func (d *Decoder) Decode(t *Type, p unsafe.Pointer) *Fault {
	d.reset()
	return d.value(t, p)
}

// DecodeMany reads n adjacent values, by block copy if t is Dense.
func (d *Decoder) DecodeMany(t *Type, p unsafe.Pointer, n int) *Fault {
	d.reset()
	return d.elements(t, p, n)
}

// Spend takes n values of the given size from the budget.
func (d *Decoder) Spend(n int, size uintptr) *Fault {
	if size > 0 && int64(n) > min(d.Budget, math.MaxInt)/int64(size) {
		return &Fault{Err: ErrBudget}
	}
	d.Budget -= int64(n) * int64(size)
	return nil
}

func (d *Decoder) take(n uintptr) (b []byte, f *Fault) {
	if uintptr(len(d.Data)) < n {
		return nil, &Fault{Err: ErrShort}
	}
	b, d.Data = d.Data[:n], d.Data[n:]
	return b, nil
}

func (d *Decoder) count() (int, *Fault) {
	if len(d.Data) > 0 && d.Data[0] < 0x80 {
		n := int(d.Data[0])
		d.Data = d.Data[1:]
		return n, nil
	}
	n, size := binary.Uvarint(d.Data)
	if size == 0 {
		return 0, &Fault{Err: ErrShort}
	}
	if size < 0 || n > math.MaxInt {
		return 0, Faultf("has an impossible length")
	}
	d.Data = d.Data[size:]
	return int(n), nil
}

func (d *Decoder) value(t *Type, base unsafe.Pointer) (f *Fault) {
	for i := range t.codingOps {
		o := &t.codingOps[i]
		p := unsafe.Add(base, o.off)
		switch o.code {
		case opBlock:
			f = d.blocks(o, p, 1)
		case opInt, opUint:
			f = d.narrowInt(o.typ.Kind, p)
		case opString:
			f = d.text((*string)(p))
		case opTime:
			f = d.timeValue((*time.Time)(p))
		case opDef:
			f = d.def(o.typ, p)
		case opContainer:
			f = d.container(Container{o.typ, p})
		case opArray:
			f = d.elements(o.typ.Elem, p, o.typ.Len)
		case opSlice, opMap, opPointer, opInterface:
			f = d.indirect(o, p)
		case opShallow, opHandle: // a handle is always part of a block
			f = Faultf("is a %s, which cannot be decoded", o.typ.Go)
		}
		if f != nil {
			return f.In(o.path)
		}
	}
	return nil
}

func (d *Decoder) blocks(o *op, p unsafe.Pointer, n int) *Fault {
	b, f := d.take(o.size * uintptr(n))
	if f != nil {
		return f
	}
	for _, r := range o.bools {
		for at := r.off; at < uintptr(len(b)); at += o.size {
			for _, v := range b[at : at+r.n] {
				if v > 1 {
					return Faultf("or a field after it holds %d for a bool", v)
				}
			}
		}
	}
	dst := Bytes(p, uintptr(len(b)))
	copy(dst, b)
	o.swapBytes(dst)
	return nil
}

// narrowInt reads an int or uint on a machine where those have 32 bits.
func (d *Decoder) narrowInt(kind Kind, p unsafe.Pointer) *Fault {
	b, f := d.take(8)
	if f != nil {
		return f
	}
	const remedy = "which does not fit this machine's 32-bit int: declare the field with 64 bits"
	v := binary.LittleEndian.Uint64(b)
	if kind == Int && int64(int(v)) != int64(v) {
		return Faultf("holds %d, %s", int64(v), remedy)
	}
	if kind == Uint && uint64(uint(v)) != v {
		return Faultf("holds %d, %s", v, remedy)
	}
	*(*uint)(p) = uint(v)
	return nil
}

func (d *Decoder) text(s *string) *Fault {
	n, f := d.count()
	if f != nil {
		return f
	}
	b, f := d.take(uintptr(n))
	if f != nil {
		return f
	}
	if f := d.Spend(n, 1); f != nil {
		return f
	}
	*s = string(b)
	return nil
}

func (d *Decoder) timeValue(t *time.Time) *Fault {
	b, f := d.take(12)
	if f != nil {
		return f
	}
	nanos := binary.LittleEndian.Uint32(b[8:])
	if nanos >= 1e9 {
		return Faultf("holds a time with %d nanoseconds", nanos)
	}
	*t = time.Unix(int64(binary.LittleEndian.Uint64(b)), int64(nanos)).UTC()
	return nil
}

func (d *Decoder) elements(t *Type, p unsafe.Pointer, n int) *Fault {
	if t.Dense {
		return d.blocks(&t.codingOps[0], p, n)
	}
	for i := 0; i < n && t.MinSize > 0; i++ {
		if f := d.value(t, t.At(p, i)); f != nil {
			return f.at(i)
		}
	}
	return nil
}

// indirect reads the kinds that start with a number that is 0 for nil.
func (d *Decoder) indirect(o *op, p unsafe.Pointer) *Fault {
	t := o.typ
	head, f := d.count()
	if f != nil {
		return f
	}
	if head == 0 {
		if *(*unsafe.Pointer)(p) != nil {
			t.Value(p).SetZero()
		}
		return nil
	}
	if f := d.descend(); f != nil {
		return f
	}
	switch o.code {
	case opSlice:
		f = d.slice(t, p, head-1)
	case opMap:
		f = d.mapValue(t, p, head-1)
	case opPointer:
		f = d.pointer(t, p, head)
	case opInterface:
		f = d.iface(t, p, head)
	case opBlock, opShallow, opInt, opUint, opString, opDef, opTime, opHandle, opArray, opContainer: // read by value
	}
	d.ascend()
	return f
}

// reserve checks that the data can hold n values before memory is spent on them.
func (d *Decoder) reserve(n, encoded int, size uintptr) *Fault {
	if encoded > 0 && n > len(d.Data)/encoded {
		return &Fault{Err: ErrShort}
	}
	return d.Spend(n, size)
}

func (d *Decoder) slice(t *Type, p unsafe.Pointer, n int) *Fault {
	if f := d.reserve(n, t.Elem.MinSize, t.Elem.Size); f != nil {
		return f
	}
	return d.elements(t.Elem, t.MakeSlice(p, n), n)
}

func (d *Decoder) mapValue(t *Type, p unsafe.Pointer, n int) *Fault {
	// A map's table is up to half empty, and never under eight entries.
	entry := t.Key.Size + t.Elem.Size + 1
	if f := d.reserve(n, t.Key.MinSize+t.Elem.MinSize, 2*entry); f != nil {
		return f
	}
	if f := d.Spend(1, 48+8*min(entry, 256)); f != nil {
		return f
	}
	m := reflect.MakeMapWithSize(t.Go, n)
	t.Value(p).Set(m)
	if n == 0 {
		return nil
	}
	return d.entries(t, n, func(key, value unsafe.Pointer, keepOld bool) bool {
		before := m.Len()
		if !keepOld || !m.MapIndex(t.Key.Value(key)).IsValid() {
			m.SetMapIndex(t.Key.Value(key), t.Elem.Value(value))
		}
		return m.Len() > before
	})
}

// entries decodes n entries of either kind of map. put stores one, and reports whether its key
// is new. keepOld is set once aliases may have made two keys equal, and then the first is kept.
func (d *Decoder) entries(t *Type, n int, put func(key, value unsafe.Pointer, keepOld bool) bool) *Fault {
	key, value := t.Key.New(), t.Elem.New()
	keys := keyDecoder{Decoder: d, typ: t.Key}
	for range n {
		if f := keys.next(key); f != nil {
			return f
		}
		if f := d.value(t.Elem, value); f != nil {
			return f.In(d.Schema.keyStep(t.Key, key))
		}
		if !put(key, value, keys.renamed != nil) {
			if f := keys.duplicate(key); f != nil {
				return f
			}
		}
	}
	return nil
}

func (d *Decoder) pointer(t *Type, p unsafe.Pointer, head int) *Fault {
	if head != 1 {
		return Faultf("holds %d where a pointer's 0 or 1 belongs", head)
	}
	if f := d.reserve(1, t.Elem.MinSize, t.Elem.Size); f != nil {
		return f
	}
	to := t.Elem.New()
	*(*unsafe.Pointer)(p) = to
	return d.value(t.Elem, to)
}

func (d *Decoder) iface(t *Type, p unsafe.Pointer, tag int) *Fault {
	dynamic := d.Schema.Tagged(tag)
	if dynamic == nil {
		return Faultf("holds a value of unknown type %d", tag)
	}
	if f := d.reserve(1, dynamic.MinSize, dynamic.Size); f != nil {
		return f
	}
	value := t.SetDynamic(p, dynamic)
	if value == nil {
		return Faultf("holds a %s, which does not implement %s", dynamic.Go, t.Go)
	}
	return d.value(dynamic, value)
}
