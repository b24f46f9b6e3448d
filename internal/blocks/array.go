package blocks

// An Array is a radix tree: the bits of a position choose the child at each level,
// and then the element in the leaf. A missing child stands for elements that are all
// zero. Removing elements from the front only moves the position of the first, so the
// others stay in their blocks.
//
// The invariant: every position outside the array's elements holds zero.

import (
	"math"
	"math/bits"
	"reflect"
	"unsafe"
)

// The limits on size, which are the same on every machine.
const (
	MaxCells = 1 << 30       // of a grid, and of each of its sides
	MaxLen   = math.MaxInt32 // of a list
)

const (
	branchBits = 6
	branchLen  = 1 << branchBits
	maxLeafLen = 256 // each element of a changed leaf is hashed again
)

type branch struct {
	node
	children [branchLen]*node
}

func (n *node) branch() *branch { return (*branch)(unsafe.Pointer(n)) }

// ArrayType is what the arrays of one element type have in common.
type ArrayType struct {
	leaf     format
	leafBits uint
	refusal  string
}

// NewArrayType describes arrays of elem. If refusal is not empty, the type cannot be
// held, and a write panics with that text.
func NewArrayType(elem reflect.Type, refusal string) *ArrayType {
	rows := min(max(blockBytes/max(elem.Size(), 1), 1), maxLeafLen)
	leafBits := uint(bits.Len(uint(rows)) - 1)
	return &ArrayType{newFormat(reflect.TypeFor[struct{}](), elem, 1<<leafBits), leafBits, refusal}
}

// LeafLen is how many elements a block holds.
func (t *ArrayType) LeafLen() int { return t.leaf.rows }

// Zero returns the address of a zero element, for reading.
func (t *ArrayType) Zero() unsafe.Pointer { return t.leaf.values.at(t.leaf.zero, 0) }

// LeafCost is the memory of a block, with its share of the tree.
func (t *ArrayType) LeafCost() uintptr { return t.leaf.size + unsafe.Sizeof(branch{})/branchLen + 1 }

// Array is the contents of a List, or the cells of a Grid row by row.
type Array struct {
	arrayTree
	ownership
}

// arrayTree is an array's contents at one moment.
type arrayTree struct {
	root          *node
	typ           *ArrayType
	bits          uint   // the root covers 1<<bits positions
	front         uint64 // the position of the first element
	len           int
	width, height int // of a grid
}

// NewList returns an empty array.
func (t *ArrayType) NewList() *Array {
	a := &Array{arrayTree: arrayTree{typ: t, bits: t.leafBits}}
	a.disown()
	return a
}

// ValidGrid reports whether a grid may have the given size.
func ValidGrid(width, height int64) bool {
	return width >= 0 && height >= 0 && width <= MaxCells && height <= MaxCells && width*height <= MaxCells
}

// NewGrid returns an array of zero cells. The size must be a [ValidGrid].
func (t *ArrayType) NewGrid(width, height int) *Array {
	a := t.NewList()
	a.width, a.height = width, height
	a.Grow(width * height)
	return a
}

// Copy returns an array that shares a's blocks. It overwrites spare, unless that is nil.
func (a *Array) Copy(spare *Array) *Array {
	if a == nil {
		return nil
	}
	if spare == nil || spare == a {
		spare = new(Array)
	}
	a.share()
	spare.arrayTree = a.arrayTree
	spare.disown()
	return spare
}

// Len counts the elements.
func (a *Array) Len() int {
	if a == nil {
		return 0
	}
	return a.len
}

// Size returns a grid's width and height, and zeros for a list.
func (a *Array) Size() (width, height int) {
	if a == nil {
		return 0, 0
	}
	return a.width, a.height
}

// nodeAt returns the node that covers a position and 1<<bits in all, or nil. The root
// must cover at least that many.
func (t *arrayTree) nodeAt(pos uint64, bits uint) *node {
	if pos>>t.bits != 0 {
		return nil
	}
	n := t.root
	for b := t.bits; b > bits && n != nil; {
		b -= branchBits
		n = n.branch().children[pos>>(b&63)%branchLen]
	}
	return n
}

// run returns the address of an element, and how many its block holds from there on.
// If no block is stored for them, the address is in the type's zero block.
func (t *arrayTree) run(pos uint64) (p unsafe.Pointer, n int, stored bool) {
	f, leaf := &t.typ.leaf, t.nodeAt(pos, t.typ.leafBits)
	if stored = leaf != nil; !stored {
		leaf = f.zero
	}
	i := int(pos) & (f.rows - 1)
	return f.values.at(leaf, i), f.rows - i, stored
}

// At returns the address of an element, for reading. The index must be in range.
func (a *Array) At(i int) unsafe.Pointer {
	p, _, _ := a.run(a.front + uint64(i))
	return p
}

// Stored reports whether an element's block takes memory. The index must be in range.
func (a *Array) Stored(i int) bool {
	_, _, stored := a.run(a.front + uint64(i))
	return stored
}

// inline calls f. The compiler charges little for a call of a parameter, and then
// inlines a function literal that is called once, whatever its size.
func inline[R any](f func() R) R { return f() }

// Cell returns a grid's cell, or zero outside the grid. It is generic, and calls
// nothing, so that it inlines into the game's loops.
func Cell[T any](a *Array, x, y int) T {
	return inline(func() (v T) {
		if a == nil || uint(x) >= uint(a.width) || uint(y) >= uint(a.height) {
			return v
		}
		i, n, t := uint(y*a.width+x), a.root, a.typ
		for b := a.bits; n != nil; n = (*branch)(unsafe.Pointer(n)).children[i>>(b&31)%branchLen] {
			if b == t.leafBits {
				return *(*T)(unsafe.Add(unsafe.Pointer(n), t.leaf.values.offset+uintptr(i&uint(t.leaf.rows-1))*unsafe.Sizeof(v)))
			}
			b -= branchBits
		}
		return v
	})
}

// Write returns the address of an element, for changing it at once. The index must be
// in range.
func (a *Array) Write(i int) unsafe.Pointer {
	a.beforeWrite()
	pos, link, t := a.front+uint64(i), &a.root, a.typ
	for b := a.bits; b > t.leafBits; {
		b -= branchBits
		link = &a.ownBranch(link).children[pos>>(b&63)%branchLen]
	}
	return t.leaf.values.at(a.ownLeaf(link), int(pos)&(t.leaf.rows-1))
}

// WriteRun stores n adjacent elements from index i on. They must lie in one block.
func (a *Array) WriteRun(i int, src unsafe.Pointer, n int) {
	a.typ.leaf.values.move(a.Write(i), src, n)
}

// ownBranch makes the branch at link one that may be changed.
func (a *Array) ownBranch(link **node) *branch {
	old := *link
	if old != nil && old.owner == a.owner {
		old.forgetHash()
		return old.branch()
	}
	b := &branch{node: node{owner: a.owner}}
	if old != nil {
		b.children = old.branch().children
	}
	*link = &b.node
	return b
}

// ownLeaf is ownBranch for a leaf.
func (a *Array) ownLeaf(link **node) *node {
	old := *link
	if old != nil && old.owner == a.owner {
		old.forgetHash()
		return old
	}
	if a.typ.refusal != "" {
		panic(a.typ.refusal)
	}
	f := &a.typ.leaf
	*link = f.alloc(a.owner)
	if old != nil {
		f.moveRows(*link, 0, old, 0, f.rows)
	}
	return *link
}

// Grow adds n zero elements at the end.
func (a *Array) Grow(n int) {
	if n > MaxLen-a.len {
		panic("biota: a List cannot hold more than 2^31-1 elements: split it")
	}
	a.beforeWrite()
	a.len += n
	for ; a.front+uint64(a.len) > 1<<a.bits; a.bits += branchBits {
		if below := a.root; below != nil {
			a.root = nil
			a.ownBranch(&a.root).children[0] = below
		}
	}
}

// Push adds an element at the end, and returns its address as [Array.Write] does.
func (a *Array) Push() unsafe.Pointer {
	if a.typ.refusal != "" {
		panic(a.typ.refusal)
	}
	a.Grow(1)
	return a.Write(a.len - 1)
}

// DropBack removes the last n elements. There must be that many.
func (a *Array) DropBack(n int) {
	a.len -= n
	a.drop(a.front+uint64(a.len), n)
}

// DropFront removes the first n elements. There must be that many.
func (a *Array) DropFront(n int) {
	a.front, a.len = a.front+uint64(n), a.len-n
	a.drop(a.front-uint64(n), n)
}

// drop zeroes n positions that have just left the array.
func (a *Array) drop(from uint64, n int) {
	if n == 0 {
		return
	}
	a.beforeWrite()
	a.clear(&a.root, a.bits, 0, from, from+uint64(n))
	if a.len == 0 {
		a.front, a.bits = 0, a.typ.leafBits
	}
}

// clear zeroes the positions [from, to) under the node at link, which covers 1<<bits
// from start on. It frees the nodes that are left with no element, except for a root
// that is a leaf, so that a short queue does not allocate whenever it runs empty.
func (a *Array) clear(link **node, bits uint, start, from, to uint64) {
	end := start + 1<<bits
	unused := a.len == 0 || end <= a.front || start >= a.front+uint64(a.len)
	from, to = max(from, start), min(to, end)
	switch {
	case *link == nil:
	case unused && a.bits > a.typ.leafBits:
		*link = nil
	case bits == a.typ.leafBits:
		a.typ.leaf.clearRows(a.ownLeaf(link), int(from-start), int(to-from))
	default:
		b, bits := a.ownBranch(link), bits-branchBits
		for i := (from - start) >> bits; start+i<<bits < to; i++ {
			a.clear(&b.children[i], bits, start+i<<bits, from, to)
		}
	}
}

// ArrayLoop reads an array as it was when the loop began. Call End after it.
type ArrayLoop struct {
	tree arrayTree
	pin
}

// Loop begins a loop.
func (a *Array) Loop() ArrayLoop {
	if a == nil {
		return ArrayLoop{}
	}
	return ArrayLoop{a.arrayTree, a.pin()}
}

// Run returns the address of element i, and how many lie side by side from there up to
// index end. If they are not stored, they are all zero.
func (l *ArrayLoop) Run(i, end int) (p unsafe.Pointer, n int, stored bool) {
	p, n, stored = l.tree.run(l.tree.front + uint64(i))
	return p, min(n, end-i), stored
}

// AddArray counts a's memory, and calls f with the elements of each block that is new.
func (m *Meter) AddArray(a *Array, f func(values unsafe.Pointer, n int)) {
	if a == nil {
		return
	}
	m.Bytes += int64(unsafe.Sizeof(*a))
	var add func(n *node, bits uint)
	add = func(n *node, bits uint) {
		if leaf := &a.typ.leaf; bits == a.typ.leafBits {
			if m.add(n, leaf.size) {
				f(leaf.values.at(n, 0), leaf.rows)
			}
		} else if m.add(n, unsafe.Sizeof(branch{})) {
			for _, child := range &n.branch().children {
				add(child, bits-branchBits)
			}
		}
	}
	add(a.root, a.bits)
}
