package blocks

// A Map is a B+ tree. A leaf's rows are keys and values, and a branch's rows are keys
// and children, so one set of functions splits and joins both.
//
// The invariants: every leaf is at the same depth, and every node but the root is at
// least a quarter full. A branch's key is greater than all the keys under the children
// before it, and not greater than any under its own child. A branch's first key is the
// one that its parent has for it, and searches ignore it. Unused rows are zero.

import (
	"reflect"
	"unsafe"
)

// The fewest and the most rows that a node has room for. floorOfIntegers relies on the most.
const minRows, maxRows = 8, 64

// MapType is what the maps of one key and value type have in common.
type MapType struct {
	leaf, branch format
	order        keyOrder
	refusal      string
}

// NewMapType describes maps from key to value. If refusal is not empty, the types
// cannot be held, and a write panics with that text.
func NewMapType(key, value reflect.Type, order []KeyPart, refusal string) *MapType {
	formatOf := func(value reflect.Type) format {
		return newFormat(key, value, int(min(max(blockBytes/max(key.Size()+value.Size(), 1), minRows), maxRows)))
	}
	return &MapType{formatOf(value), formatOf(reflect.TypeFor[*node]()), newKeyOrder(order, key.Size()), refusal}
}

// Cost returns the most memory that a map takes while entries are only added: a fixed
// part, and a part for each entry.
func (t *MapType) Cost() (fixed, perEntry uintptr) {
	perLeaf := t.leaf.size + t.branch.size/uintptr(t.branch.rows/2-1)
	return unsafe.Sizeof(Map{}) + t.leaf.size, perLeaf/uintptr(t.leaf.rows/2) + 1
}

// formatAt takes a node's level, which is 0 for a leaf.
func (t *MapType) formatAt(level int) *format {
	if level == 0 {
		return &t.leaf
	}
	return &t.branch
}

func (t *MapType) child(n *node, i int) **node { return (**node)(t.branch.values.at(n, i)) }

// childFor returns the row of a branch under which key belongs.
func (t *MapType) childFor(n *node, key unsafe.Pointer) int {
	return t.order.floor(t.branch.keys.at(n, 0), n.len, key)
}

// rowFor returns the first row of a leaf whose key is not less than key.
func (t *MapType) rowFor(n *node, key unsafe.Pointer) (i int, found bool) {
	if n.len == 0 {
		return 0, false
	}
	i = t.order.floor(t.leaf.keys.at(n, 0), n.len, key)
	order := t.order.compare(t.leaf.keys.at(n, i), key)
	return i + oneIf(order < 0), order == 0
}

// Map is the contents of a sorted map.
type Map struct {
	mapTree
	ownership
}

// mapTree is a map's contents at one moment.
type mapTree struct {
	root   *node // nil until the first entry
	typ    *MapType
	height int // the root's level
}

// New returns an empty map.
func (t *MapType) New() *Map {
	m := &Map{mapTree: mapTree{typ: t}}
	m.disown()
	return m
}

// Copy returns a map that shares m's blocks. It overwrites spare, unless that is nil.
func (m *Map) Copy(spare *Map) *Map {
	if m == nil {
		return nil
	}
	if spare == nil || spare == m {
		spare = new(Map)
	}
	m.share()
	spare.mapTree = m.mapTree
	spare.disown()
	return spare
}

// Len counts the entries.
func (m *Map) Len() int {
	if m == nil || m.root == nil {
		return 0
	}
	return m.root.entries
}

// Find returns the address of a key's value, for reading, or nil.
func (m *Map) Find(key unsafe.Pointer) unsafe.Pointer {
	if m.Len() == 0 {
		return nil
	}
	t, n := m.typ, m.root
	switch t.order.whole {
	case Int32:
		return findInteger(&m.mapTree, *(*int32)(key))
	case Int64:
		return findInteger(&m.mapTree, *(*int64)(key))
	case Uint32:
		return findInteger(&m.mapTree, *(*uint32)(key))
	case Uint64:
		return findInteger(&m.mapTree, *(*uint64)(key))
	case Int8, Int16, Uint8, Uint16, String, StringPointer:
	}
	for range m.height {
		n = *t.child(n, t.childFor(n, key))
	}
	if i, found := t.rowFor(n, key); found {
		return t.leaf.values.at(n, i)
	}
	return nil
}

// Rank counts the keys that are less than key.
func (m *Map) Rank(key unsafe.Pointer) (rank int) {
	if m == nil || m.root == nil {
		return 0
	}
	t, n := m.typ, m.root
	for range m.height {
		row := t.childFor(n, key)
		for i := range row {
			rank += (*t.child(n, i)).entries
		}
		n = *t.child(n, row)
	}
	row, _ := t.rowFor(n, key)
	return rank + row
}

// own makes the node at link one that may be changed.
func (m *Map) own(link **node, level int) *node {
	old := *link
	if old.owner == m.owner {
		old.forgetHash()
		return old
	}
	f := m.typ.formatAt(level)
	n := f.alloc(m.owner)
	f.moveRows(n, 0, old, 0, old.len)
	n.len, n.entries, *link = old.len, old.entries, n
	return n
}

// Write returns the address of a key's value, for changing it at once. If the key is
// new it also returns an address at which the caller must store the key.
func (m *Map) Write(key unsafe.Pointer) (newKey, value unsafe.Pointer) {
	m.beforeWrite()
	t := m.typ
	if m.root == nil {
		if t.refusal != "" {
			panic(t.refusal)
		}
		m.root = t.leaf.alloc(m.owner)
	}
	n := m.own(&m.root, m.height)
	for level := m.height; level > 0; level-- {
		n = m.own(t.child(n, t.childFor(n, key)), level-1)
	}
	if i, found := t.rowFor(n, key); found {
		return nil, t.leaf.values.at(n, i)
	}
	return m.insert(key)
}

// insert adds a row for a new key, whose path the map owns. It splits each full node
// on the way down, so that a parent always has room for one more child.
func (m *Map) insert(key unsafe.Pointer) (newKey, value unsafe.Pointer) {
	t := m.typ
	if old := m.root; old.len == t.formatAt(m.height).rows {
		m.root, m.height = t.branch.alloc(m.owner), m.height+1
		m.root.len, m.root.entries, *t.child(m.root, 0) = 1, old.entries, old
	}
	n := m.root
	for level := m.height; level > 0; level-- {
		n.entries++
		i := t.childFor(n, key)
		if f := t.formatAt(level - 1); (*t.child(n, i)).len == f.rows {
			t.branch.openRows(n, i+1, 1)
			*t.child(n, i+1) = f.alloc(m.owner)
			m.divide(n, i, level-1, f.rows/2)
			i = t.childFor(n, key)
		}
		n = *t.child(n, i)
	}
	i, _ := t.rowFor(n, key)
	t.leaf.openRows(n, i, 1)
	n.entries++
	return t.leaf.keys.at(n, i), t.leaf.values.at(n, i)
}

// openRows makes room for count rows at i, which the caller must fill.
func (f *format) openRows(n *node, i, count int) {
	f.moveRows(n, i+count, n, i, n.len-i)
	n.len += count
}

// closeRows removes count rows at i.
func (f *format) closeRows(n *node, i, count int) {
	n.len -= count
	f.moveRows(n, i, n, i+count, n.len-i)
	f.clearRows(n, n.len, count)
}

// divide moves rows between a parent's children i and i+1, which are at the given
// level, until the first has want. If that empties the second, it is removed.
func (m *Map) divide(parent *node, i, level, want int) {
	t, f := m.typ, m.typ.formatAt(level)
	left, right := m.own(t.child(parent, i), level), m.own(t.child(parent, i+1), level)
	if count := want - left.len; count > 0 {
		f.moveRows(left, left.len, right, 0, count)
		left.len = want
		f.closeRows(right, 0, count)
	} else {
		f.openRows(right, 0, -count)
		f.moveRows(right, 0, left, want, -count)
		f.closeRows(left, want, -count)
	}
	both := left.entries + right.entries
	if left.entries = left.len; level > 0 {
		left.entries = 0
		for row := range left.len {
			left.entries += (*t.child(left, row)).entries
		}
	}
	if right.entries = both - left.entries; right.len == 0 {
		t.branch.closeRows(parent, i+1, 1)
	} else {
		f.keys.move(t.branch.keys.at(parent, i+1), f.keys.at(right, 0), 1)
	}
}

// Delete removes a key, and reports whether it was there. The key must not lie in m.
func (m *Map) Delete(key unsafe.Pointer) bool {
	if m.Find(key) == nil {
		return false
	}
	m.beforeWrite()
	m.remove(&m.root, m.height, key)
	if m.height > 0 && m.root.len == 1 {
		m.root, m.height = *m.typ.child(m.root, 0), m.height-1
	}
	return true
}

func (m *Map) remove(link **node, level int, key unsafe.Pointer) {
	t, n := m.typ, m.own(link, level)
	n.entries--
	if level == 0 {
		i, _ := t.rowFor(n, key)
		t.leaf.closeRows(n, i, 1)
		return
	}
	i, rows := t.childFor(n, key), t.formatAt(level-1).rows
	m.remove(t.child(n, i), level-1, key)
	if (*t.child(n, i)).len >= rows/4 {
		return
	}
	i = min(i, n.len-2)
	want := (*t.child(n, i)).len + (*t.child(n, i+1)).len
	if want > rows*3/4 { // joined, they would soon be split again
		want /= 2
	}
	m.divide(n, i, level-1, want)
}

// AddMap counts a map's memory, and calls f with the entries of each leaf that is new.
func (m *Meter) AddMap(of *Map, f func(Run)) {
	if of == nil {
		return
	}
	m.Bytes += int64(unsafe.Sizeof(*of))
	var add func(n *node, level int)
	add = func(n *node, level int) {
		switch t := of.typ; {
		case !m.add(n, t.formatAt(level).size):
		case level == 0:
			f(t.run(n, 0))
		default:
			for i := range n.len {
				add(*t.child(n, i), level-1)
			}
		}
	}
	add(of.root, of.height)
}
