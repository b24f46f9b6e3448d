package blocks

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// blockBytes is about how much of a block its elements take. Each write after a copy
// costs one block, and smaller blocks make the tree deeper.
const blockBytes = 1024

// node is the start of every block. Its columns follow it in memory.
type node struct {
	owner uint64
	hash  atomic.Uint64 // 1 more than the hash of all below it, or 0 if that is not known
	scope atomic.Uint64 // that of the Hasher which last worked the hash out

	// Only a Map counts.
	len     int // the rows in use
	entries int // in all the leaves below
}

// knownHash returns the field hash, or 0 if that was worked out in another scope.
func (n *node) knownHash(scope uint64) uint64 {
	if hash := n.hash.Load(); n.scope.Load() == scope {
		return hash
	}
	return 0
}

// keepHash stores the scope first, so that no other goroutine sees the hash beside a
// scope that is left from before the node changed.
func (n *node) keepHash(hash, scope uint64) {
	if n.scope.Load() != scope {
		n.scope.Store(scope)
	}
	n.hash.Store(hash + 1)
}

// forgetHash is for a node that is about to change.
func (n *node) forgetHash() {
	if n.hash.Load() != 0 { // a load is far cheaper than a store
		n.hash.Store(0)
	}
}

// column is an array of one type within a block.
type column struct {
	offset, size uintptr
	pointers     []bool // for each word of an element; nil if none is a pointer
}

func (c *column) at(n *node, i int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(n), c.offset+uintptr(i)*c.size)
}

func bytesAt(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }

const wordSize = unsafe.Sizeof(uintptr(0))

// move copies count elements, which may overlap. Pointers are stored as pointers,
// so that the garbage collector sees them move.
func (c *column) move(dst, src unsafe.Pointer, count int) {
	if size := uintptr(count) * c.size; c.pointers == nil {
		copy(bytesAt(dst, size), bytesAt(src, size))
		return
	}
	backwards := uintptr(dst) > uintptr(src)
	for i := range count {
		if backwards {
			i = count - 1 - i
		}
		for word, isPointer := range c.pointers {
			at := uintptr(i)*c.size + uintptr(word)*wordSize
			if isPointer {
				*(*unsafe.Pointer)(unsafe.Add(dst, at)) = *(*unsafe.Pointer)(unsafe.Add(src, at))
			} else {
				*(*uintptr)(unsafe.Add(dst, at)) = *(*uintptr)(unsafe.Add(src, at))
			}
		}
	}
}

// markPointers finds the pointers of a type that a container may hold.
func markPointers(words []bool, t reflect.Type, offset uintptr) (found bool) {
	switch t.Kind() {
	case reflect.String, reflect.Pointer, reflect.UnsafePointer:
		words[offset/wordSize], found = true, true
	case reflect.Array:
		for i := 0; i < t.Len() && markPointers(words, t.Elem(), offset+uintptr(i)*t.Elem().Size()); i++ {
			found = true
		}
	case reflect.Struct:
		for f := range t.Fields() {
			found = markPointers(words, f.Type, offset+f.Offset) || found
		}
	}
	return found
}

// format is the layout of one kind of block: a node, a column of keys and a column
// of values.
type format struct {
	keys, values column
	rows         int
	size         uintptr
	goType       reflect.Type // nil if the block holds no pointers
	zero         *node        // a block that stays zero
}

func newFormat(key, value reflect.Type, rows int) format {
	t := reflect.StructOf([]reflect.StructField{
		{Name: "Node", Type: reflect.TypeFor[node]()},
		{Name: "Keys", Type: reflect.ArrayOf(rows, key)},
		{Name: "Values", Type: reflect.ArrayOf(rows, value)},
		{Name: "End", Type: reflect.TypeFor[byte]()}, // keeps the address after the last row inside the block
	})
	f := format{rows: rows, size: t.Size()}
	for i, c := range []*column{&f.keys, &f.values} {
		field := t.Field(i + 1)
		c.offset, c.size = field.Offset, field.Type.Elem().Size()
		if words := make([]bool, c.size/wordSize); markPointers(words, field.Type.Elem(), 0) {
			c.pointers, f.goType = words, t
		}
	}
	f.zero = f.alloc(0)
	return f
}

func (f *format) alloc(owner uint64) (n *node) {
	if f.goType != nil {
		n = (*node)(reflect.New(f.goType).UnsafePointer())
	} else {
		n = (*node)(unsafe.Pointer(unsafe.SliceData(make([]uint64, (f.size+7)/8))))
	}
	n.owner = owner
	return n
}

// moveRows copies count rows, which may overlap.
func (f *format) moveRows(dst *node, to int, src *node, from, count int) {
	f.keys.move(f.keys.at(dst, to), f.keys.at(src, from), count)
	f.values.move(f.values.at(dst, to), f.values.at(src, from), count)
}

func (f *format) clearRows(n *node, from, count int) { f.moveRows(n, from, f.zero, 0, count) }

// Meter adds up the memory of containers, and counts a block that they share once.
// The zero value is ready.
type Meter struct {
	Bytes int64
	seen  map[*node]bool
}

// add reports whether n is new to the meter.
func (m *Meter) add(n *node, size uintptr) bool {
	if n == nil || m.seen[n] {
		return false
	}
	if m.seen == nil {
		m.seen = map[*node]bool{}
	}
	m.seen[n] = true
	m.Bytes += int64(size)
	return true
}
