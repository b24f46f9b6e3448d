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

// search returns how many of n sorted keys are not greater than key, and whether the
// last of those equals it.
func (o *keyOrder) search(keys unsafe.Pointer, n int, key unsafe.Pointer) (int, bool) {
	switch o.whole {
	case Int32:
		return searchIntegers(unsafe.Slice((*int32)(keys), n), *(*int32)(key))
	case Int64:
		return searchIntegers(unsafe.Slice((*int64)(keys), n), *(*int64)(key))
	case Uint32:
		return searchIntegers(unsafe.Slice((*uint32)(keys), n), *(*uint32)(key))
	case Uint64:
		return searchIntegers(unsafe.Slice((*uint64)(keys), n), *(*uint64)(key))
	case Int8, Int16, Uint8, Uint16, String, StringPointer:
	}
	low, high := 0, n
	for low < high {
		mid := int(uint(low+high) / 2)
		switch c := o.compare(unsafe.Add(keys, uintptr(mid)*o.size), key); {
		case c == 0:
			return mid + 1, true
		case c < 0:
			low = mid + 1
		default:
			high = mid
		}
	}
	return low, false
}

// searchIntegers counts in every eighth key, and then among eight. Unlike a binary
// search, that has no branch to mispredict, and its cache misses overlap.
func searchIntegers[T int32 | int64 | uint32 | uint64](keys []T, key T) (int, bool) {
	const stride = 8
	groups := 0
	for i := stride - 1; i < len(keys); i += stride {
		groups += oneIf(keys[i] <= key)
	}
	n := groups * stride
	for _, k := range keys[n:min(n+stride-1, len(keys))] {
		n += oneIf(k <= key)
	}
	return n, n > 0 && keys[n-1] == key
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
