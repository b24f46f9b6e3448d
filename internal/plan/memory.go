package plan

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/browser"
)

// This file holds all that the package assumes of the runtime's layout: a
// slice is three words, and an interface two.

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// ifaceHeader is an interface value. Its first word is the same for all values
// of one dynamic type in one interface type.
type ifaceHeader struct{ word, data unsafe.Pointer }

type ifaceCase struct {
	word unsafe.Pointer
	typ  *Type
}

// zeroSizeTarget is where empty slices and zero-size values point.
var zeroSizeTarget uint64

func wordsOf(v any) ifaceHeader { return *(*ifaceHeader)(unsafe.Pointer(&v)) }

// isDirect asks the runtime, since the rule differs between Go versions.
func isDirect(g reflect.Type) bool {
	return g.Size() == unsafe.Sizeof(uintptr(0)) && g.Kind() != reflect.Interface &&
		wordsOf(reflect.Zero(g).Interface()).data == nil
}

// Bytes views n bytes at p.
func Bytes(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// Word identifies *T among the types of the process, for a quick lookup.
func Word[T any]() unsafe.Pointer {
	var v any = (*T)(nil)
	return *(*unsafe.Pointer)(unsafe.Pointer(&v))
}

// Word is [Word] for t.
func (t *Type) Word() unsafe.Pointer { return t.ptrWord }

// Boxed returns p as a *T in an interface.
func (t *Type) Boxed(p unsafe.Pointer) (v any) {
	*(*ifaceHeader)(unsafe.Pointer(&v)) = ifaceHeader{t.ptrWord, p}
	return v
}

// Value returns the settable value at p.
func (t *Type) Value(p unsafe.Pointer) reflect.Value { return reflect.ValueOf(t.Boxed(p)).Elem() }

// At returns the i-th of the values that start at p.
func (t *Type) At(p unsafe.Pointer, i int) unsafe.Pointer { return unsafe.Add(p, uintptr(i)*t.Size) }

// New allocates a zero value.
func (t *Type) New() unsafe.Pointer {
	if t.Pointers {
		return reflect.New(t.Go).UnsafePointer()
	}
	return newBytes(t.Size)
}

func newBytes(n uintptr) unsafe.Pointer {
	if n == 0 {
		return unsafe.Pointer(&zeroSizeTarget)
	}
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, (n+7)/8)))
}

// Items returns where the elements of the Slice at p start and how many there
// are. The pointer is nil only for a nil slice.
func Items(p unsafe.Pointer) (unsafe.Pointer, int) {
	s := (*sliceHeader)(p)
	return s.data, s.len
}

// MakeSlice sets the Slice at p to n zero elements, and returns the first.
func (t *Type) MakeSlice(p unsafe.Pointer, n int) unsafe.Pointer {
	s := (*sliceHeader)(p)
	if n > 0 && t.Elem.Pointers {
		*s = sliceHeader{}
		t.Value(p).Grow(n) // unlike reflect.MakeSlice, this allocates once
	} else {
		s.data = newBytes(uintptr(n) * t.Elem.Size)
	}
	s.len, s.cap = n, n
	return s.data
}

// Dynamic returns the type and the address of what the Interface at p holds, or
// nil. The value must not be changed in place: boxes may be shared.
func (t *Type) Dynamic(p unsafe.Pointer) (*Type, unsafe.Pointer) {
	browser.Unwind() // for the walks that count no depth at an interface
	h := (*ifaceHeader)(p)
	if h.word == nil {
		return nil, nil
	}
	dynamic := t.caseOf(h.word)
	if dynamic == nil {
		dynamic = Of(t.Value(p).Elem().Type())
		t.addCase(ifaceCase{h.word, dynamic})
	}
	if dynamic.direct {
		return dynamic, unsafe.Pointer(&h.data)
	}
	return dynamic, h.data
}

// SetDynamic makes the Interface at p hold a new zero value of a dynamic type,
// and returns that value to be filled in. It returns nil if that type does not
// implement the interface.
func (t *Type) SetDynamic(p unsafe.Pointer, dynamic *Type) unsafe.Pointer {
	h := (*ifaceHeader)(p)
	word := t.wordOf(dynamic)
	if word == nil {
		if !dynamic.Go.Implements(t.Go) {
			return nil
		}
		t.Value(p).Set(reflect.Zero(dynamic.Go))
		word = h.word
		t.addCase(ifaceCase{word, dynamic})
	}
	if dynamic.direct {
		*h = ifaceHeader{word, nil}
		return unsafe.Pointer(&h.data)
	}
	*h = ifaceHeader{word, dynamic.New()}
	return h.data
}

// unshare gives the Interface at p a box of its own, whose value may then be
// changed, and returns that value.
func (t *Type) unshare(p unsafe.Pointer) unsafe.Pointer {
	dynamic, old := t.Dynamic(p)
	if dynamic.direct {
		return old
	}
	fresh := t.SetDynamic(p, dynamic)
	dynamic.Value(fresh).Set(dynamic.Value(old))
	return fresh
}

func (t *Type) knownCases() []ifaceCase {
	if cases := t.cases.Load(); cases != nil {
		return *cases
	}
	return nil
}

func (t *Type) caseOf(word unsafe.Pointer) *Type {
	for _, c := range t.knownCases() {
		if c.word == word {
			return c.typ
		}
	}
	return nil
}

func (t *Type) wordOf(dynamic *Type) unsafe.Pointer {
	for _, c := range t.knownCases() {
		if c.typ == dynamic {
			return c.word
		}
	}
	return nil
}

// addCase may lose a race with another goroutine; the case is then added again.
func (t *Type) addCase(c ifaceCase) {
	cases := append(slices.Clip(t.knownCases()), c)
	t.cases.Store(&cases)
}

// Entry is a shallow copy of a map's key and value.
type Entry struct {
	Key, Value unsafe.Pointer
	Code       []byte // the key's encoding
}

// Entries returns the entries of the Map at p in the order of their keys'
// encodings, which is the same on every machine.
func (t *Type) Entries(p unsafe.Pointer) []Entry {
	m := t.Value(p)
	n := m.Len()
	if n == 0 {
		return nil
	}
	keys, values := t.Key.newArray(n), t.Elem.newArray(n)
	entries := make([]Entry, 0, n)
	codes := make([]byte, 0, n*t.Key.MinSize)
	var e Encoder
	for it := m.MapRange(); it.Next(); {
		key, value := t.Key.At(keys, len(entries)), t.Elem.At(values, len(entries))
		t.Key.Value(key).SetIterKey(it)
		t.Elem.Value(value).SetIterValue(it)
		start := len(codes)
		codes, _ = e.Append(codes, t.Key, key) // a key that passed Compile always encodes
		entries = append(entries, Entry{key, value, codes[start:]})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return bytes.Compare(a.Code, b.Code) })
	return entries
}

func (t *Type) newArray(n int) unsafe.Pointer {
	if t.Pointers {
		return reflect.MakeSlice(reflect.SliceOf(t.Go), n, n).UnsafePointer()
	}
	return newBytes(uintptr(n) * t.Size)
}
