package plan

// Peers and replays compare catalogs by a hash of their names and contents. The
// Encoder cannot make it alone, since contents may hold what state may not:
// functions, unregistered types in interfaces, any key in a map, and pointers that
// many entries share. So this walk handles the kinds that have parts, and leaves the
// others to the Encoder. What a pointer, slice or map leads to is hashed once and
// stands as its hash, so sharing costs nothing, and looks the same as a copy.
//
// Replays store the result, so the formula must never change. docs/replays.md has it.

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// CatalogHash stands for a catalog's names and contents.
type CatalogHash struct {
	Name     string
	Names    uint64 // of the entries' names alone
	Contents uint64 // of their names and contents
}

// contentsHasher hashes the entries of one catalog.
type contentsHasher struct {
	encoder  Encoder
	typeName func(*Type) string
	hashes   map[place]uint64
	open     map[place]bool // those that the walk is inside
	depthGuard
}

func (c *Catalog) hashNames() uint64 {
	var b []byte
	for _, e := range c.Entries() {
		b = appendText(b, e.Name)
	}
	return xxh3.Hash(b)
}

// hashCatalog hashes c. typeName names the types that interfaces hold.
func (s *Schema) hashCatalog(c *Catalog, typeName func(*Type) string) (uint64, *Fault) {
	h := contentsHasher{encoder: Encoder{Schema: s}, typeName: typeName, hashes: map[place]uint64{}, open: map[place]bool{}}
	var b []byte
	for _, e := range c.Entries() {
		if b = appendText(b, e.Name); c.NamesOnly {
			continue
		}
		var f *Fault
		if b, f = h.value(b, Of(c.EntryType), e.Value); f != nil {
			return 0, f.In(fmt.Sprintf("%s[%q]", c.Name, e.Name))
		}
	}
	return xxh3.Hash(b), nil
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

const contentsRemedy = "tag the field `biota:\"-\"`, or make the catalog with biota.NamesOnly"

func (h *contentsHasher) value(b []byte, t *Type, p unsafe.Pointer) (_ []byte, f *Fault) {
	switch kind := t.Kind; {
	case t.Go.Kind() == reflect.Func:
		return b, nil
	case kind == Refused && isIdentity(t.Go):
		return h.identity(b, t, p)
	case kind == Refused:
		return nil, incomparable(t)
	case kind == Def && h.encoder.Schema.CatalogOf(t) == nil:
		return nil, noCatalog(t)
	case t.Go == reflect.TypeFor[Catalog]():
		return appendText(b, (*Catalog)(p).Name), nil
	case kind == Struct:
		for _, field := range t.stateFields {
			if b, f = h.value(b, field.Type, unsafe.Add(p, field.Offset)); f != nil {
				return nil, f.In("." + field.Name)
			}
		}
		return b, nil
	case kind == Array:
		return h.elements(b, t.Elem, p, t.Len)
	case kind == Slice || kind == Map || kind == Pointer:
		return h.indirect(b, t, p)
	case kind == Interface:
		dynamic, value := t.Dynamic(p)
		if dynamic == nil {
			return append(b, 0), nil
		}
		if f := h.descend(); f != nil {
			return nil, f
		}
		defer h.ascend()
		return h.value(appendText(b, h.typeName(dynamic)), dynamic, value)
	}
	return h.encoder.Append(b, t, p)
}

func incomparable(t *Type) *Fault {
	return Faultf("is a %s, which cannot be compared between machines: %s", t.Go, contentsRemedy)
}

// identity goes by an interned value, and by the text of the others, since their fields
// differ between machines.
func (h *contentsHasher) identity(b []byte, t *Type, p unsafe.Pointer) ([]byte, *Fault) {
	if isInterned(t.Go) {
		return h.value(b, Of(t.Go.Field(0).Type), p)
	}
	if t.Value(p).IsNil() {
		return append(b, 0), nil
	}
	text, ok := identityText(t.Value(p))
	if !ok {
		return nil, incomparable(t)
	}
	return appendText(append(b, 1), text), nil
}

func (h *contentsHasher) elements(b []byte, t *Type, p unsafe.Pointer, n int) (_ []byte, f *Fault) {
	if t.Dense {
		return AppendDense(b, t, p, n), nil
	}
	for i := range n {
		if b, f = h.value(b, t, t.At(p, i)); f != nil {
			return nil, f.at(i)
		}
	}
	return b, nil
}

// indirect adds 0 for nil, or 1 and the hash of what a slice, map or pointer leads to.
func (h *contentsHasher) indirect(b []byte, t *Type, p unsafe.Pointer) ([]byte, *Fault) {
	to, n := t.Leads(p)
	if to == nil {
		return append(b, 0), nil
	}
	here := place{uintptr(to), n, t}
	if h.open[here] {
		return nil, Faultf("is part of a pointer cycle: let entries name each other by a Def, or %s", contentsRemedy)
	}
	hash, known := h.hashes[here]
	if !known {
		if f := h.descend(); f != nil {
			return nil, f
		}
		h.open[here] = true
		parts, f := h.parts(t, p, to, n)
		if f != nil {
			return nil, f
		}
		delete(h.open, here)
		h.ascend()
		hash = xxh3.Hash(parts)
		h.hashes[here] = hash
	}
	return binary.LittleEndian.AppendUint64(append(b, 1), hash), nil
}

func (h *contentsHasher) parts(t *Type, p, to unsafe.Pointer, n int) ([]byte, *Fault) {
	if t.Kind != Map {
		b := binary.AppendUvarint(nil, uint64(n))
		if t.Kind == Pointer {
			return h.value(b, t.Elem, to)
		}
		return h.elements(b, t.Elem, to, n)
	}
	var entries [][]byte
	key, value := t.Key.New(), t.Elem.New()
	for it := t.Value(p).MapRange(); it.Next(); {
		t.Key.Value(key).SetIterKey(it)
		t.Elem.Value(value).SetIterValue(it)
		entry, f := h.value(nil, t.Key, key)
		if f == nil {
			entry, f = h.value(entry, t.Elem, value)
		}
		if f != nil {
			return nil, f.In("[]")
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, bytes.Compare)
	return append(binary.AppendUvarint(nil, uint64(len(entries))), bytes.Join(entries, nil)...), nil
}
