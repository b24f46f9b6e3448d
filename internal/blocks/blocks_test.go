package blocks

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"
)

// wide leaves room for only a few rows in a block, so that trees grow deep.
type wide [16]int64

func wideMap() *Map {
	return NewMapType(reflect.TypeFor[wide](), reflect.TypeFor[int64](), []KeyPart{{0, Int64}}, "").New()
}

func set(m *Map, k, v int64) {
	key := wide{k}
	newKey, value := m.Write(unsafe.Pointer(&key))
	if *(*int64)(value) = v; newKey != nil {
		*(*wide)(newKey) = key
	}
}

// validate checks the invariants of a subtree whose keys must be in [low, high).
func validate(t *testing.T, m *Map, n *node, level int, low, high int64) {
	f, entries := m.typ.formatAt(level), 0
	key := func(i int) int64 { return *(*int64)(f.keys.at(n, i)) }
	if n != m.root && n.len < f.rows/4 || level > 0 && n.len < 2 {
		t.Fatalf("a node at level %d has %d rows", level, n.len)
	}
	for i := range n.len {
		from, to := key(i), high
		if i+1 < n.len {
			to = key(i + 1)
		}
		if level > 0 && i == 0 && low < 0 {
			from = low // the leftmost key is never set
		}
		if from < low || from >= to || level > 0 && i == 0 && from != low {
			t.Fatalf("row %d at level %d has the key %d, in [%d, %d)", i, level, from, low, to)
		}
		if entries++; level > 0 {
			child := *m.typ.child(n, i)
			validate(t, m, child, level-1, from, to)
			entries += child.entries - 1
		}
	}
	for i := n.len; i < f.rows; i++ {
		if key(i) != 0 || *(*uintptr)(f.values.at(n, i)) != 0 {
			t.Fatalf("unused row %d at level %d is not zero", i, level)
		}
	}
	if entries != n.entries {
		t.Fatalf("a node at level %d counts %d entries, and has %d", level, n.entries, entries)
	}
}

func TestMapKeepsItsInvariantsAsItGrowsAndShrinks(t *testing.T) {
	random, m, tallest := rand.New(rand.NewPCG(1, 0)), wideMap(), 0
	for round := range 6 {
		for i, k := range random.Perm(1500) {
			if round%2 == 0 {
				set(m, int64(k), 1)
			} else if key := (wide{int64(k)}); !m.Delete(unsafe.Pointer(&key)) {
				t.Fatalf("%d is missing", k)
			}
			if i%20 == 0 {
				validate(t, m, m.root, m.height, -1, 1500)
				m.Copy(nil)
			}
			tallest = max(tallest, m.height)
		}
	}
	if tallest < 3 || m.height != 0 {
		t.Errorf("the height reached %d, and ended at %d", tallest, m.height)
	}
}

// rowCounter is a Hasher that counts its work.
type rowCounter struct{ rows int }

func (c *rowCounter) Scope() uint64 { return 0 }

func (c *rowCounter) HashRows(r Run) []uint64 {
	c.rows += r.Len
	return make([]uint64, r.Len)
}

func TestHashingReadsOnlyTheBlocksThatChanged(t *testing.T) {
	a, m := NewArrayType(reflect.TypeFor[int32](), "").NewList(), wideMap()
	for i := range 20_000 {
		*(*int32)(a.Push()) = 1
		set(m, int64(i), 1)
	}
	a.Hash(new(rowCounter))
	m.Hash(new(rowCounter))
	a, m = a.Copy(nil), m.Copy(nil)
	a.DropFront(1)
	a.Push()
	set(m, 777, 2)
	var ofArray, ofMap rowCounter
	a.Hash(&ofArray)
	m.Hash(&ofMap)
	if ofArray.rows != 2*(1+maxLeafLen) || ofMap.rows == 0 || ofMap.rows > minRows {
		t.Errorf("hashed %d elements and %d entries", ofArray.rows, ofMap.rows)
	}
}

// A shared block is spoiled in a way that a diff would trip over, if it looked inside.
func TestDiffDoesNotEnterSharedBlocks(t *testing.T) {
	old := wideMap()
	for i := range 5000 {
		set(old, int64(2*i), 1)
	}
	now := old.Copy(nil)
	set(now, 3, 1)
	last := *now.typ.child(now.root, now.root.len-1)
	*now.typ.child(last, 0) = nil
	var keys []int64
	DiffMaps(old, now, func(_, b Entry) bool {
		keys = append(keys, *(*int64)(b.Key))
		return true
	})
	if len(keys) != 1 || keys[0] != 3 {
		t.Errorf("the maps differ in %v", keys)
	}

	before := NewArrayType(reflect.TypeFor[int32](), "").NewGrid(1<<15, 1<<15)
	after := before.Copy(nil)
	*(*int32)(after.Write(0)) = 1
	if n := after.sharedFrom(&before.arrayTree, MaxCells/2); n < MaxCells/branchLen {
		t.Errorf("a diff passes over only %d cells at once", n)
	}
}
