package savefile

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"sort"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
)

// node is a stored value that is being changed. It is its checked encoding, which nothing
// else uses, until a delta goes into it. Then one of the other fields holds its parts.
type node struct {
	data     []byte
	fields   []node    // of a struct
	target   *target   // of a pointer or an interface
	elements *elements // of an array or a slice
	entries  *entries  // of a map
}

const (
	nodeCost = 112     // what a node is charged, with its place in a map
	tooLarge = 1 << 61 // sizes stop here, so that adding two cannot overflow
)

// target is what a pointer or an interface holds.
type target struct {
	tag int
	typ *Type
	node
}

// elements is an array or a slice: its old encoding, and the elements that have changed.
// A position counts from the old first element, so dropping some at the front moves nothing.
// Any element that is neither changed nor old is zero.
type elements struct {
	data    []byte
	starts  []int // of the old elements in data, and the last one's end; nil if they are Sized
	first   int   // the position of element 0
	len     int
	kept    int           // the old elements below this position have not been cut off
	changed map[int]*node // by position; old elements that are Sized change in data
}

// old returns the old elements from one position up to another.
func (e *elements) old(t *Type, from, to int) []byte {
	if t.Sized {
		return e.data[from*t.MinSize : to*t.MinSize]
	}
	return e.data[e.starts[from]:e.starts[to]]
}

// reshape drops elements at the front, then sets the length, and returns how many nodes went.
func (e *elements) reshape(dropped, length int) (freed int) {
	before, remaining := len(e.changed), min(length, e.len-dropped)
	e.forget(e.first, e.first+dropped)
	e.forget(e.first+dropped+remaining, e.first+e.len)
	e.first, e.len = e.first+dropped, length
	e.kept = min(e.kept, e.first+remaining)
	if remaining == 0 { // as when a Grid changes size
		e.first, e.kept = 0, 0
	}
	return before - len(e.changed)
}

func (e *elements) forget(from, to int) {
	if to-from > len(e.changed) {
		maps.DeleteFunc(e.changed, func(at int, _ *node) bool { return at >= from && at < to })
		return
	}
	for at := from; at < to; at++ {
		delete(e.changed, at)
	}
}

// each goes through the elements in order: it calls unchanged with each run of old elements
// and the number of zero ones after it, and changed with each node.
func (e *elements) each(t *Type, unchanged func(old []byte, zeros int), changed func(*node)) {
	from := e.first
	for _, to := range append(slices.Sorted(maps.Keys(e.changed)), e.first+e.len) {
		if oldEnd := min(to, e.kept); from < oldEnd {
			unchanged(e.old(t, from, oldEnd), to-oldEnd)
		} else {
			unchanged(nil, to-from)
		}
		if n := e.changed[to]; n != nil {
			changed(n)
		}
		from = to + 1
	}
}

// entries is a map: its old encoding, and the entries that have changed.
type entries struct {
	data    []byte
	starts  []int // of the old entries in data, and the last one's end
	len     int
	changed map[string]entry // by encoded key
}

// entry is what has become of one key.
type entry struct {
	from, to int // the old entry's place in data; empty, where it would be, for a new key
	present  bool
	value    []byte
}

// find returns the old entry of a key, without its value.
func (m *entries) find(key []byte) entry {
	// No key's encoding starts with another's, so a key compares with an entry's start.
	i, found := sort.Find(len(m.starts)-1, func(i int) int {
		old := m.data[m.starts[i]:m.starts[i+1]]
		return bytes.Compare(key, old[:min(len(old), len(key))])
	})
	if found {
		return entry{from: m.starts[i], to: m.starts[i+1], present: true}
	}
	return entry{from: m.starts[i], to: m.starts[i]}
}

// each calls add with the pieces of the entries' encoding, in order.
func (m *entries) each(add func([]byte)) {
	from := m.starts[0]
	for _, key := range slices.Sorted(maps.Keys(m.changed)) {
		e := m.changed[key]
		if add(m.data[from:e.from]); e.present {
			add([]byte(key))
			add(e.value)
		}
		from = e.to
	}
	add(m.data[from:])
}

// prefix returns the number that starts the encoding of n, if n has parts and there is one.
func (n *node) prefix(t *Type) []byte {
	var length int
	switch {
	case n.target != nil:
		return AppendCount(nil, n.target.tag)
	case n.entries != nil:
		length = n.entries.len
	case n.elements != nil && t.Kind == plan.Slice:
		length = n.elements.len
	default:
		return nil
	}
	return binary.AppendUvarint(nil, uint64(length)+uint64(min(length, 1))) // nil if empty
}

// size returns the length of n's encoding, or tooLarge.
func (n *node) size(t *Type) int64 {
	browser.Unwind()
	size := int64(len(n.prefix(t)))
	add := func(more int64) { size = min(size+more, tooLarge) }
	switch {
	case n.fields != nil:
		for i := range n.fields {
			add(n.fields[i].size(t.Fields[i].Type))
		}
	case n.target != nil:
		add(n.target.size(n.target.typ))
	case n.elements != nil:
		n.elements.each(t.Elem, func(old []byte, zeros int) { add(int64(len(old)) + int64(zeros)*int64(t.Elem.MinSize)) },
			func(n *node) { add(n.size(t.Elem)) })
	case n.entries != nil:
		n.entries.each(func(piece []byte) { add(int64(len(piece))) })
	default:
		add(int64(len(n.data)))
	}
	return size
}

// append adds n's encoding to b.
func (n *node) append(b []byte, t *Type) []byte {
	browser.Unwind()
	b = append(b, n.prefix(t)...)
	switch {
	case n.fields != nil:
		for i := range n.fields {
			b = n.fields[i].append(b, t.Fields[i].Type)
		}
	case n.target != nil:
		b = n.target.append(b, n.target.typ)
	case n.elements != nil:
		n.elements.each(t.Elem, func(old []byte, zeros int) { b = t.Elem.appendZeros(append(b, old...), zeros) },
			func(n *node) { b = n.append(b, t.Elem) })
	case n.entries != nil:
		n.entries.each(func(piece []byte) { b = append(b, piece...) })
	default:
		b = append(b, n.data...)
	}
	return b
}

// appendZeros adds n zero values.
func (t *Type) appendZeros(b []byte, n int) []byte {
	if t.Opaque {
		return append(b, make([]byte, n*t.MinSize)...)
	}
	for range n {
		b = t.appendZero(b)
	}
	return b
}
