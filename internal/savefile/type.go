package savefile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/biota/biota/internal/plan"
)

// Type describes a value in a save. It is a [plan.Type] that needs no Go type, so a
// tool can read a save without the game.
type Type struct {
	Kind   plan.Kind
	Width  int // of a bool, number or handle
	Len    int // of an Array
	Fields []Field
	Key    *Type // of a Map
	Elem   *Type // of an Array, Slice, Map or Pointer

	// Accepts lists, in ascending order, the type numbers that a Handle may lead to
	// or the tags that an Interface may hold.
	Accepts []int
	Bare    bool // an ID, which may lead to anything
	Strong  bool // an Own or AnyOwn
	Poly    bool // an Any or AnyOwn

	Decl *Decl // if it is a registered type

	MinSize int  // of its encoding; 0 only if it holds nothing at all
	Sized   bool // every encoding has MinSize bytes
	Opaque  bool // Sized, and any bytes are a valid value: it has no bool, time or handle
	Handles bool // it may hold one at some depth; an interface always may

	// Only a schema from [Describe] knows these.
	Plan    *plan.Type
	Dropped []string // the fields of a Struct that biota.Dropped names

	height   int  // how deep structs and arrays nest in it; 0 until it is measured
	validKey bool // it may be a map's key
}

// Field is one field of a struct.
type Field struct {
	Name string
	Type *Type
	Was  []string // known only to a schema from [Describe]
}

// Limits that keep every walk's stack small, and sizes within 32 bits.
const (
	MaxTypeDepth = 500 // of the types within a type's description
	maxHeight    = 32
	maxSize      = math.MaxInt32
)

// Basic is a type without parts. Its code in a file is its index in [Basics]
// plus 1.
type Basic struct {
	Name  string
	Kind  plan.Kind
	Width int
}

// Basics lists the types without parts.
var Basics = [...]Basic{
	{"bool", plan.Bool, 1},
	{"int8", plan.Int, 1}, {"int16", plan.Int, 2}, {"int32", plan.Int, 4}, {"int64", plan.Int, 8},
	{"uint8", plan.Uint, 1}, {"uint16", plan.Uint, 2}, {"uint32", plan.Uint, 4}, {"uint64", plan.Uint, 8},
	{"float32", plan.Float, 4}, {"float64", plan.Float, 8},
	{"complex64", plan.Complex, 8}, {"complex128", plan.Complex, 16},
	{"fixed", plan.Fixed, 8}, {"string", plan.String, 0}, {"time", plan.Time, 0}, {"id", plan.Handle, 8},
}

// SetBasic makes t the type b.
func (t *Type) SetBasic(b Basic) { t.Kind, t.Width, t.Bare = b.Kind, b.Width, b.Kind == plan.Handle }

// Basic returns t's index in [Basics], or -1.
func (t *Type) Basic() int {
	return slices.IndexFunc(Basics[:], func(b Basic) bool {
		return b.Kind == t.Kind && b.Width == t.Width && t.Bare == (b.Kind == plan.Handle)
	})
}

// Form names t without its parts, such as int32, own or slice, as the schema of a
// JSON save does.
func (t *Type) Form() string { return formName(t.code()) }

// Allows reports whether n is in t.Accepts. A bare ID allows every type.
func (t *Type) Allows(n int) bool {
	_, ok := slices.BinarySearch(t.Accepts, n)
	return ok || t.Bare
}

// Nilable reports whether t has a nil value.
func (t *Type) Nilable() bool { return t.Kind == plan.Handle || t.indirect() }

// indirect reports whether t's encoding starts with a count that is 0 for nil.
func (t *Type) indirect() bool {
	return t.Kind == plan.Slice || t.Kind == plan.Map || t.Kind == plan.Pointer || t.Kind == plan.Interface
}

// FieldIndex returns the index of the field that has the name, or once had it,
// or -1.
func (t *Type) FieldIndex(name string) int {
	return slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name || slices.Contains(f.Was, name) })
}

// Parts yields the types that t holds directly.
func (t *Type) Parts(yield func(*Type) bool) {
	if t.Key != nil && !yield(t.Key) || t.Elem != nil && !yield(t.Elem) {
		return
	}
	for i := range t.Fields {
		if !yield(t.Fields[i].Type) {
			return
		}
	}
}

// measure validates the types that roots reach, and sets MinSize, Sized, Opaque and
// Handles. Types may be recursive through slices, maps and pointers, so it visits
// them breadth first, and then passes Handles up from each handle to its parents.
func measure(roots []*Type) error {
	parents := map[*Type][]*Type{}
	var all, withHandles []*Type
	visit := func(t, parent *Type) {
		if parents[t] == nil {
			all = append(all, t)
		}
		parents[t] = append(parents[t], parent)
	}
	for _, t := range roots {
		visit(t, nil)
	}
	for i := 0; i < len(all); i++ {
		t := all[i]
		if err := t.measure(1); err != nil {
			return err
		}
		for part := range t.Parts {
			visit(part, t)
		}
		if t.Kind == plan.Handle || t.Kind == plan.Interface {
			withHandles = append(withHandles, t)
		}
	}
	for i := 0; i < len(withHandles); i++ {
		if t := withHandles[i]; t != nil && !t.Handles {
			t.Handles = true
			withHandles = append(withHandles, parents[t]...)
		}
	}
	for _, t := range all {
		if t.Kind == plan.Map && !t.Key.validKey {
			return errors.New("a map has a key that holds a float, a time or something that may be nil")
		}
	}
	return nil
}

var errNestedTooDeep = fmt.Errorf("structs and arrays lie more than %d deep inside one another", maxHeight)

func (t *Type) measure(depth int) error {
	if t.height > 0 {
		return nil
	}
	if depth > maxHeight { // which also ends a struct that holds itself
		return errNestedTooDeep
	}
	if t.Kind != plan.Struct && t.Kind != plan.Array {
		t.measureLeaf()
		return nil
	}
	size, height := int64(0), 1
	t.Sized, t.Opaque, t.validKey = true, true, true
	for part := range t.Parts {
		if err := part.measure(depth + 1); err != nil {
			return err
		}
		size, height = size+int64(part.MinSize), max(height, part.height+1)
		t.Sized, t.Opaque, t.validKey = t.Sized && part.Sized, t.Opaque && part.Opaque, t.validKey && part.validKey
	}
	if t.Kind == plan.Array {
		size *= int64(t.Len)
	}
	switch {
	case height > maxHeight:
		return errNestedTooDeep
	case size > maxSize:
		return errors.New("a struct or an array is larger than 2 GiB")
	case size == 0:
		t.Sized, t.Opaque = true, true
	}
	t.MinSize, t.height = int(size), height
	return t.checkFields()
}

func (t *Type) measureLeaf() {
	t.height, t.MinSize, t.Sized = 1, max(t.Width, 1), t.Width > 0
	switch t.Kind {
	case plan.Time:
		t.MinSize, t.Sized = 12, true
	case plan.Float, plan.Complex:
		t.Opaque = true
	case plan.Int, plan.Uint, plan.Fixed:
		t.Opaque, t.validKey = true, true
	case plan.Bool, plan.String, plan.Handle:
		t.validKey = true
	case plan.Refused, plan.Def, plan.Array, plan.Struct, plan.Slice, plan.Map, plan.Pointer, plan.Interface,
		plan.Grid, plan.List, plan.SortedMap:
	}
}

func (t *Type) checkFields() error {
	seen := make(map[string]bool, len(t.Fields))
	for _, f := range t.Fields {
		if seen[f.Name] || !printable(f.Name) {
			return fmt.Errorf("the field name %q is not printable, or is in one struct twice", f.Name)
		}
		seen[f.Name] = true
	}
	return nil
}
