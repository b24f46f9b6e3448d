package savefile

import (
	"slices"
	"time"

	"github.com/biota/biota/internal/plan"
)

// A value that a file lacks comes from the default of the registered type that
// it lies in, by way of structs, arrays and pointers. Where that leaves it zero,
// a registered type's own default applies. "Outer" is the encoded default that
// has come down to a value, or nil.

// effective returns the default of a value of type t, or nil for zero.
func (s *Schema) effective(t *Type, outer []byte) []byte {
	if outer != nil && !(Value{s, t, outer}).IsZero() {
		return outer
	}
	if t.Decl != nil {
		return t.Decl.Default
	}
	return nil
}

// Defaults is what comes down to each part of a value.
type Defaults [][]byte

// At returns the default of the i-th part, or nil.
func (d Defaults) At(i int) []byte {
	if i < len(d) {
		return d[i]
	}
	return nil
}

// PartDefaults splits the default of a Struct, an Array or a Pointer.
func (s *Schema) PartDefaults(t *Type, outer []byte) (parts Defaults) {
	v := Value{s, t, s.effective(t, outer)}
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

// AppendDefault adds the default of a value of type t, if b then fits the budget.
func (s *Schema) AppendDefault(b []byte, t *Type, outer []byte, budget *Budget) (_ []byte, err error) {
	whole := s.effective(t, outer)
	if err := budget.Holds(int64(len(b)) + int64(max(t.MinSize, len(whole)))); err != nil || t.MinSize == 0 {
		return b, err
	}
	switch {
	case t.Kind == plan.Struct:
		parts := s.PartDefaults(t, whole)
		for i := 0; i < len(t.Fields) && err == nil; i++ {
			b, err = s.AppendDefault(b, t.Fields[i].Type, parts.At(i), budget)
		}
		return b, err
	case whole != nil:
		return append(b, whole...), nil
	case t.Kind == plan.Array:
		for i := 0; i < t.Len && err == nil; i++ {
			b, err = s.AppendDefault(b, t.Elem, nil, budget)
		}
		return b, err
	}
	return t.appendZero(b), nil
}

// First returns what a singleton holds in a new world.
func (d *Decl) First(budget *Budget) ([]byte, error) {
	if d.Default != nil {
		return d.Default, nil
	}
	if err := budget.Holds(int64(d.Type.MinSize)); err != nil {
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
