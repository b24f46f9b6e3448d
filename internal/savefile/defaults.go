package savefile

// This file finds the value of a field that a file lacks. The Default of a
// registered type reaches its parts through structs, arrays and pointers, and the
// share that reaches a part is that part's inherited default. If that is not zero,
// it wins. Otherwise the Default of the part's own type applies, if it is registered
// with one, and otherwise zero. Defaults are encoded values throughout, and nil
// means zero.

import (
	"slices"
	"time"

	"github.com/biota/biota/internal/plan"
)

// resolveDefault returns the default of a value of type t, or nil for zero.
func (s *Schema) resolveDefault(t *Type, inherited []byte) []byte {
	if inherited != nil && !(Value{s, t, inherited}).IsZero() {
		return inherited
	}
	if t.Decl != nil {
		return t.Decl.Default
	}
	return nil
}

// Defaults is the inherited default of each part of a value.
type Defaults [][]byte

// At returns the default of the i-th part, or nil.
func (d Defaults) At(i int) []byte {
	if i < len(d) {
		return d[i]
	}
	return nil
}

// PartDefaults splits the default of a Struct, an Array or a Pointer.
func (s *Schema) PartDefaults(t *Type, inherited []byte) (parts Defaults) {
	v := Value{s, t, s.resolveDefault(t, inherited)}
	switch {
	case len(v.Data) == 0:
	case t.Kind == plan.Pointer:
		return Defaults{v.Elem().Data}
	case t.Kind == plan.Struct || t.Kind == plan.Array:
		for part := range v.Parts {
			parts = append(parts, part.Data)
		}
	}
	return parts
}

// AppendDefault appends the default of a value of type t, or fails if b would exceed
// the budget.
func (s *Schema) AppendDefault(b []byte, t *Type, inherited []byte, budget *Budget) (_ []byte, err error) {
	value := s.resolveDefault(t, inherited)
	if err := budget.Check(int64(len(b)) + int64(max(t.MinSize, len(value)))); err != nil || t.MinSize == 0 {
		return b, err
	}
	switch {
	case t.Kind == plan.Struct:
		parts := s.PartDefaults(t, value)
		for i := 0; i < len(t.Fields) && err == nil; i++ {
			b, err = s.AppendDefault(b, t.Fields[i].Type, parts.At(i), budget)
		}
		return b, err
	case value != nil:
		return append(b, value...), nil
	case t.Kind == plan.Array:
		for i := 0; i < t.Len && err == nil; i++ {
			b, err = s.AppendDefault(b, t.Elem, nil, budget)
		}
		return b, err
	}
	return t.appendZero(b), nil
}

// InitialValue returns what a singleton holds in a new world.
func (d *Decl) InitialValue(budget *Budget) ([]byte, error) {
	if d.Default != nil {
		return d.Default, nil
	}
	if err := budget.Check(int64(d.Type.MinSize)); err != nil {
		return nil, err
	}
	return d.Type.appendZero(nil), nil
}

func (t *Type) appendZero(b []byte) []byte {
	switch {
	case t.Kind == plan.Time:
		return AppendTime(b, time.Time{})
	case t.Opaque || t.Kind != plan.Struct && t.Kind != plan.Array:
		return append(b, make([]byte, t.MinSize)...)
	}
	for range max(t.Len, 1) {
		for part := range t.Parts {
			b = part.appendZero(b)
		}
	}
	return b
}

// IsZero reports whether v, of any kind, is Go's zero value.
func (v Value) IsZero() bool {
	switch t := v.Type; {
	case t.Kind == plan.Time:
		return v.Time().IsZero()
	case t.Opaque || t.Kind != plan.Struct && t.Kind != plan.Array:
		return !slices.ContainsFunc(v.Data, func(b byte) bool { return b != 0 })
	}
	for part := range v.Parts {
		if !part.IsZero() {
			return false
		}
	}
	return true
}
