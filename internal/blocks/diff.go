package blocks

// Two containers that descend from one another share most of their blocks, and a diff
// passes over a shared subtree without entering it. In the blocks that are left it
// compares memory. Elements whose memory differs may still be equal, as two strings can
// be, so the caller has the last word.

import (
	"bytes"
	"unsafe"
)

// Popped returns how many of old's first elements a seems to have lost by
// [Array.DropFront]. Whatever it returns, [Array.NextDifference] is right; with this
// number it is also quick.
func (a *Array) Popped(old *Array) int {
	if a == nil || old == nil || a.front < old.front {
		return 0
	}
	return int(min(a.front-old.front, uint64(old.len)))
}

// NextDifference returns the first index i in [from, end) at which a's memory differs
// from that of old's element i+popped, or end. Past its last element, old counts as
// zeros. end must not be more than a's length.
func (a *Array) NextDifference(old *Array, popped, from, end int) int {
	if from >= end {
		return end
	}
	before := arrayTree{typ: a.typ, bits: a.bits, front: a.front - uint64(popped)}
	if popped < old.Len() {
		before = old.arrayTree
	}
	size := a.typ.leaf.values.size
	for i := from; i < end; {
		pos, oldPos := a.front+uint64(i), before.front+uint64(popped)+uint64(i)
		if pos == oldPos {
			if n := a.sharedFrom(&before, pos); n > 0 {
				i += int(min(n, uint64(end-i)))
				continue
			}
		}
		p, n, _ := a.run(pos)
		q, oldN, _ := before.run(oldPos)
		n = min(n, oldN, end-i)
		x, y := bytesAt(p, uintptr(n)*size), bytesAt(q, uintptr(n)*size)
		if !bytes.Equal(x, y) {
			at := 0
			for x[at] == y[at] {
				at++
			}
			return i + at/int(size)
		}
		i += n
	}
	return end
}

// sharedFrom returns how many positions from pos on lie in one subtree that both
// trees have, or both lack.
func (t *arrayTree) sharedFrom(other *arrayTree, pos uint64) uint64 {
	for bits := min(t.bits, other.bits); ; bits -= branchBits {
		if t.nodeAt(pos, bits) == other.nodeAt(pos, bits) {
			return 1<<bits - pos&(1<<bits-1)
		}
		if bits == t.typ.leafBits {
			return 0
		}
	}
}

// Entry is one entry of a map. Its Value is nil if the map lacks the key.
type Entry struct {
	Key, Value unsafe.Pointer
	Index      int // in the order of the keys
}

// DiffMaps yields, in order, each key that only one map has or whose values' memory
// differs. Neither map may change meanwhile.
func DiffMaps(a, b *Map, yield func(a, b Entry) bool) {
	var x, y mapCursor
	x.start(a)
	y.start(b)
	for {
		nodeX, levelX := x.peek()
		nodeY, levelY := y.peek()
		switch {
		case levelX == atEnd && levelY == atEnd:
			return
		case nodeX != nil && nodeX == nodeY:
			x.skip(nodeX.entries)
			y.skip(nodeY.entries)
		case nodeX != nil && levelX >= levelY:
			x.enter(nodeX, levelX)
		case nodeY != nil:
			y.enter(nodeY, levelY)
		default:
			if p, q, differ := takeLeast(&x, &y); differ && !yield(p, q) {
				return
			}
		}
	}
}

// takeLeast moves past the lesser of the cursors' keys. Each is at an entry or at its end.
func takeLeast(x, y *mapCursor) (p, q Entry, differ bool) {
	p, q = x.entry(), y.entry()
	order := oneIf(p.Value == nil) - oneIf(q.Value == nil)
	if order == 0 {
		order = x.typ.order.compare(p.Key, q.Key)
	}
	switch {
	case order < 0:
		x.skip(1)
		return p, Entry{Key: p.Key, Index: q.Index}, true
	case order > 0:
		y.skip(1)
		return Entry{Key: q.Key, Index: p.Index}, q, true
	}
	x.skip(1)
	y.skip(1)
	size := x.typ.leaf.values.size
	return p, q, !bytes.Equal(bytesAt(p.Value, size), bytesAt(q.Value, size))
}

// mapCursor walks a map in order, and can pass over a whole subtree.
type mapCursor struct {
	mapTree                     // its root is nil once that has been entered or skipped
	path    [maxHeight]position // the nodes that have been entered, outermost first
	depth   int                 // how many
	index   int                 // of the next entry
}

type position struct {
	node       *node
	level, row int
}

// maxHeight is beyond any map that fits in memory, since a branch has two children or more.
const maxHeight = 40

// What a cursor may be at, below the levels of nodes.
const atEntry, atEnd = -1, -2

func (c *mapCursor) start(m *Map) {
	if m.Len() > 0 {
		c.mapTree = m.mapTree
	}
}

// peek returns the next subtree and its level, or else nil and atEntry or atEnd.
func (c *mapCursor) peek() (*node, int) {
	for ; c.depth > 0; c.depth-- {
		switch at := c.path[c.depth-1]; {
		case at.row == at.node.len:
		case at.level == 0:
			return nil, atEntry
		default:
			return *c.typ.child(at.node, at.row), at.level - 1
		}
	}
	if c.root == nil {
		return nil, atEnd
	}
	return c.root, c.height
}

// skip moves past what peek found, which has that many entries.
func (c *mapCursor) skip(entries int) {
	if c.index += entries; c.depth == 0 {
		c.root = nil
	} else {
		c.path[c.depth-1].row++
	}
}

func (c *mapCursor) enter(n *node, level int) {
	c.skip(0)
	c.path[c.depth] = position{n, level, 0}
	c.depth++
}

func (c *mapCursor) entry() Entry {
	if c.depth == 0 {
		return Entry{Index: c.index}
	}
	at := c.path[c.depth-1]
	r := c.typ.run(at.node, at.row)
	return Entry{r.Keys, r.Values, c.index}
}
