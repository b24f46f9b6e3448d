package savefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
)

// Describe returns a game's schema as its saves hold it. The result is shared.
func Describe(game *plan.Schema) (*Schema, error) {
	if s, ok := game.Described.Load().(*Schema); ok {
		return s, nil
	}
	s, err := DescribeAt(game, nil)
	if err == nil {
		game.Described.Store(s)
	}
	return s, err
}

// DescribeAt is [Describe], except that each type in oldVersions has the version and
// the fields that its migration takes as input.
func DescribeAt(game *plan.Schema, oldVersions map[*plan.Decl]plan.Migration) (*Schema, error) {
	var decls []*Decl
	for _, d := range slices.Concat(game.Objects, game.Values) {
		decls = append(decls, &Decl{Name: d.Name, Role: d.Role, Version: d.Version, Plan: d})
	}
	s := NewSchema(decls)
	b := describer{game, map[*plan.Type]*Type{}}
	for _, d := range s.Decls {
		b.types[d.Plan.Type] = d.Type
	}
	for _, d := range s.Decls {
		if m, ok := oldVersions[d.Plan]; ok {
			d.Version = m.From
			b.define(d.Type, m.Old)
			continue
		}
		b.define(d.Type, d.Plan.Type)
		for _, m := range d.Plan.Migrations {
			d.Old = append(d.Old, b.typeOf(m.Old))
		}
		if d.Plan.Default != nil {
			e := plan.Encoder{Schema: game}
			d.Default, _ = e.Append([]byte{}, d.Plan.Type, d.Plan.Default) // NewWorld has checked it
		}
	}
	err := s.CheckTypes()
	if err == nil && len(oldVersions) > 0 {
		if err := s.reencodeDefaults(game); err != nil {
			return nil, err
		}
	}
	if err == nil {
		err = s.Finish()
	}
	if err != nil {
		return nil, fmt.Errorf("the schema cannot be saved: %w", err)
	}
	for _, d := range s.Decls {
		for _, path := range d.Plan.Dropped {
			for _, t := range append([]*Type{d.Type}, d.Old...) {
				t.markDropped(path)
			}
		}
	}
	return s, nil
}

// reencodeDefaults converts the defaults, which are encoded for the current types,
// to the older versions that s has for some of their parts.
func (s *Schema) reencodeDefaults(game *plan.Schema) error {
	current, err := Describe(game)
	if err != nil {
		return err
	}
	for i, d := range s.Decls {
		if d.Default == nil {
			continue
		}
		var older *Decl
		if d.Default, older = s.reencode([]byte{}, Value{current, current.Decls[i].Type, d.Default}, d.Type); older != nil {
			return Mark(ErrSchema, fmt.Errorf(`the Default of %s sets a %s, which cannot be taken back to version %d: bring the file's %[2]s up to date, and leave it out of "versions"`,
				d.Name, older.Name, older.Version))
		}
	}
	return nil
}

// reencode appends v as a value of type t. Migrations run forwards only, so a part
// whose type is an older version must be zero. If one is not, reencode returns its
// type.
func (s *Schema) reencode(b []byte, v Value, t *Type) (_ []byte, older *Decl) {
	browser.Unwind()
	switch {
	case v.IsZero():
		return t.appendZero(b), nil
	case t.Decl != nil && t.Decl.Version != t.Decl.Plan.Version:
		return nil, t.Decl
	case t.Kind == plan.Pointer:
		return s.reencode(append(b, 1), v.Elem(), t.Elem)
	case t.Kind == plan.Interface:
		return s.reencode(AppendCount(b, v.Tag()), v.Elem(), s.Tagged(v.Tag()))
	case t.Kind == plan.Slice || t.Kind == plan.Map:
		b = AppendCount(b, v.Len()+1)
	case t.Kind != plan.Struct && t.Kind != plan.Array:
		return append(b, v.Data...), nil
	}
	for part := range v.Parts {
		elem := t.Elem
		switch t.Kind {
		case plan.Struct:
			elem = t.Fields[part.Index].Type
		case plan.Map:
			b, older = s.reencode(b, part.Key, t.Key)
		case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
			plan.Time, plan.Handle, plan.Array, plan.Slice, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
		}
		if older == nil {
			b, older = s.reencode(b, part.Value, elem)
		}
		if older != nil {
			return nil, older
		}
	}
	return b, nil
}

// describer turns each plan.Type into a Type once, which also ends recursive types.
type describer struct {
	game  *plan.Schema
	types map[*plan.Type]*Type
}

func (b *describer) typeOf(p *plan.Type) *Type {
	t := b.types[p]
	if t == nil {
		t = new(Type)
		b.types[p] = t
		b.define(t, p)
	}
	return t
}

func (b *describer) define(t *Type, p *plan.Type) {
	t.Plan, t.Kind, t.Width, t.Len, t.Strong, t.Poly = p, p.Kind, p.Width, p.Len, p.Strong, p.Poly
	switch p.Kind {
	case plan.Def:
		t.Kind = plan.String
	case plan.Handle:
		t.Bare = p.Target == nil
		for _, d := range b.game.Objects {
			if !t.Bare && p.Accepts(d) {
				t.Accepts = append(t.Accepts, d.Number)
			}
		}
	case plan.Interface:
		for tag := 1; tag <= 2*len(b.game.Values); tag++ {
			if b.game.Tagged(tag).Go.Implements(p.Go) {
				t.Accepts = append(t.Accepts, tag)
			}
		}
	case plan.Struct:
		for _, f := range p.Fields {
			if !f.Skip {
				t.Fields = append(t.Fields, Field{f.Name, b.typeOf(f.Type), f.Was})
			}
		}
	case plan.Grid:
		side, cells := b.typeOf(plan.For[int]()), &Type{Plan: p, Kind: plan.Slice, Elem: b.typeOf(p.Elem)}
		t.Kind = plan.Struct
		for i, field := range [...]*Type{side, side, cells} {
			t.Fields = append(t.Fields, Field{Name: plan.GridFields[i], Type: field})
		}
	case plan.List:
		t.Kind, t.Elem = plan.Slice, b.typeOf(p.Elem)
	case plan.Map, plan.SortedMap:
		t.Kind, t.Key = plan.Map, b.typeOf(p.Key)
		fallthrough
	case plan.Array, plan.Slice, plan.Pointer:
		t.Elem = b.typeOf(p.Elem)
	case plan.Refused, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String, plan.Time: // have no parts
	}
}

// markDropped records a field that biota.Dropped names. The dotted path passes
// through arrays, slices, maps and pointers without naming them.
func (t *Type) markDropped(path string) {
	name, rest, nested := strings.Cut(strings.ReplaceAll(path, "[]", ""), ".")
	for hops := 0; t.Elem != nil && hops < MaxTypeDepth; hops++ {
		if t.Key != nil {
			t.Key.markDropped(path)
		}
		t = t.Elem
	}
	if !nested {
		t.Dropped = append(t.Dropped, name)
	} else if i := t.FieldIndex(name); i >= 0 {
		t.Fields[i].Type.markDropped(rest)
	}
}
