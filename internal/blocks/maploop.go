package blocks

import "unsafe"

// Run is entries that lie side by side in one block, in order.
type Run struct {
	Keys, Values unsafe.Pointer // the first of each
	Len          int
}

func (t *MapType) run(leaf *node, from int) Run {
	return Run{t.leaf.keys.at(leaf, from), t.leaf.values.at(leaf, from), leaf.len - from}
}

// runAt returns the entries from an index to the end of their block, and none if the
// index is past the last.
func (m *mapTree) runAt(index int) Run {
	n := m.root
	if n == nil || index >= n.entries {
		return Run{}
	}
	for range m.height {
		i := 0
		for ; index >= (*m.typ.child(n, i)).entries; i++ {
			index -= (*m.typ.child(n, i)).entries
		}
		n = *m.typ.child(n, i)
	}
	return m.typ.run(n, index)
}

// RunAt returns the entries from an index to the end of their block, for reading.
func (m *Map) RunAt(index int) Run {
	if m == nil {
		return Run{}
	}
	return m.runAt(index)
}

// MapLoop reads a map as it was when the loop began. Call End after it.
type MapLoop struct {
	tree mapTree
	pin
}

// Loop begins a loop.
func (m *Map) Loop() MapLoop {
	if m == nil {
		return MapLoop{}
	}
	return MapLoop{m.mapTree, m.pin()}
}

// RunAt returns the entries from an index to the end of their block.
func (l *MapLoop) RunAt(index int) Run { return l.tree.runAt(index) }

// From returns the entries from the first key that is not less than key to the end of
// its block.
func (l *MapLoop) From(key unsafe.Pointer) Run { return l.seek(key, false) }

// After returns the entries of the block that follows a run. It searches from the root,
// which costs little beside a block's entries, and spares a loop a stack.
func (l *MapLoop) After(r Run) Run {
	return l.seek(unsafe.Add(r.Keys, uintptr(r.Len-1)*l.tree.typ.order.size), true)
}

func (l *MapLoop) seek(key unsafe.Pointer, skipEqual bool) Run {
	t, n := l.tree.typ, l.tree.root
	if n == nil {
		return Run{}
	}
	next := mapTree{typ: t} // the nearest subtree to the right of the path
	for level := l.tree.height; level > 0; level-- {
		i := t.childFor(n, key)
		if i+1 < n.len {
			next.root, next.height = *t.child(n, i+1), level-1
		}
		n = *t.child(n, i)
	}
	i, found := t.rowFor(n, key)
	if i += oneIf(found && skipEqual); i < n.len {
		return t.run(n, i)
	}
	return next.runAt(0)
}
