package blocks

import (
	"cmp"
	"strings"
	"unsafe"
)

// KeyPart is one number or string within a key. Keys sort by their parts in turn.
//
// The order is data rather than a function, because a key that is passed to a function
// value escapes to the heap.
type KeyPart struct {
	Offset uintptr
	Kind   PartKind
}

// PartKind is how a part of a key is read.
type PartKind uint8

// The kinds. Each group of integers is in order of size.
const (
	Int8 PartKind = iota
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	String
	StringPointer // nil sorts as the empty string
)

// keyOrder sorts the keys of one type.
type keyOrder struct {
	parts []KeyPart
	size  uintptr
	whole PartKind // the kind of a key that is one integer and no more; otherwise String
}

func newKeyOrder(parts []KeyPart, size uintptr) keyOrder {
	if len(parts) == 1 && parts[0].Kind <= Uint64 && size == 1<<(parts[0].Kind%Uint8) {
		return keyOrder{parts, size, parts[0].Kind}
	}
	return keyOrder{parts, size, String}
}

func compareAs[T cmp.Ordered](a, b unsafe.Pointer) int { return cmp.Compare(*(*T)(a), *(*T)(b)) }

func stringBehind(p unsafe.Pointer) string {
	if s := *(**string)(p); s != nil {
		return *s
	}
	return ""
}

func (o *keyOrder) compare(keyA, keyB unsafe.Pointer) (c int) {
	for i := 0; i < len(o.parts) && c == 0; i++ {
		a, b := unsafe.Add(keyA, o.parts[i].Offset), unsafe.Add(keyB, o.parts[i].Offset)
		switch o.parts[i].Kind {
		case Int8:
			c = compareAs[int8](a, b)
		case Int16:
			c = compareAs[int16](a, b)
		case Int32:
			c = compareAs[int32](a, b)
		case Int64:
			c = compareAs[int64](a, b)
		case Uint8:
			c = compareAs[uint8](a, b)
		case Uint16:
			c = compareAs[uint16](a, b)
		case Uint32:
			c = compareAs[uint32](a, b)
		case Uint64:
			c = compareAs[uint64](a, b)
		case String:
			c = strings.Compare(*(*string)(a), *(*string)(b))
		case StringPointer:
			c = strings.Compare(stringBehind(a), stringBehind(b))
		}
	}
	return c
}

// floor returns the last of n sorted keys that is not greater than key, or 0 if there
// is none. The first key makes no difference, and n must not be 0.
func (o *keyOrder) floor(keys unsafe.Pointer, n int, key unsafe.Pointer) int {
	switch o.whole {
	case Int32:
		return floorOfIntegers(keys, n, *(*int32)(key))
	case Int64:
		return floorOfIntegers(keys, n, *(*int64)(key))
	case Uint32:
		return floorOfIntegers(keys, n, *(*uint32)(key))
	case Uint64:
		return floorOfIntegers(keys, n, *(*uint64)(key))
	case Int8, Int16, Uint8, Uint16, String, StringPointer:
	}
	low, high := 0, n
	for high-low > 1 {
		if mid := (low + high) / 2; o.compare(unsafe.Add(keys, uintptr(mid)*o.size), key) <= 0 {
			low = mid
		} else {
			high = mid
		}
	}
	return low
}

// floorOfIntegers counts among every eighth key, and then halves what is left. Unlike a
// binary search, that has no branch to mispredict, and its cache misses overlap. So that
// no load waits for n, it reads maxRows places whatever n is. They lie inside the block,
// since one with fewer rows is nearly blockBytes long.
func floorOfIntegers[T int32 | int64 | uint32 | uint64](keys unsafe.Pointer, n int, key T) int {
	all := (*[maxRows]T)(keys)
	passes := func(i int) int { return oneIf(all[i&(maxRows-1)] <= key) & oneIf(i < n) }
	i := 8 * (passes(8) + passes(16) + passes(24) + passes(32) + passes(40) + passes(48) + passes(56))
	i += 4 * passes(i+4)
	return i + passes(i+1) + passes(i+2) + passes(i+3)
}

// halveIntegers is floorOfIntegers for a branch, which is likely to be in the cache. There a
// binary search does better, since with fewer instructions the next lookup starts sooner.
func halveIntegers[T int32 | int64 | uint32 | uint64](keys unsafe.Pointer, n int, key T) (i int) {
	all := (*[maxRows]T)(keys)
	for ; n > 1; n -= n >> 1 {
		i += n >> 1 & -oneIf(all[(i+n>>1)&(maxRows-1)] <= key)
	}
	return i
}

// findInteger is [Map.Find] for a key that is one integer.
func findInteger[T int32 | int64 | uint32 | uint64](m *mapTree, key T) unsafe.Pointer {
	t, n := m.typ, m.root
	for range m.height {
		n = *t.child(n, halveIntegers(t.branch.keys.at(n, 0), n.len, key))
	}
	if i := floorOfIntegers(t.leaf.keys.at(n, 0), n.len, key); *(*T)(t.leaf.keys.at(n, i)) == key {
		return t.leaf.values.at(n, i)
	}
	return nil
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
