package flow

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"
)

// A Path leads from a value to a part of it. Each step is a field's name or
// Elem, and ends in a slash. Following a pointer is not a step.
type Path string

// Elem is the step to any element of an array, slice or map.
const Elem Path = "[]/"

// Field returns the step to the i'th field of s.
func Field(s *types.Struct, i int) Path {
	if reflect.StructTag(s.Tag(i)).Get("biota") == "-" {
		return Path("-" + s.Field(i).Name() + "/")
	}
	return Path(s.Field(i).Name() + "/")
}

// Transient reports whether p passes through a field that is tagged as no part
// of the game's state.
func (p Path) Transient() bool { return strings.Contains(string(p), "-") }

// Len returns the number of steps in p.
func (p Path) Len() int { return strings.Count(string(p), "/") }

// Cut returns p without prefix, and whether it had it.
func (p Path) Cut(prefix Path) (Path, bool) {
	rest, ok := strings.CutPrefix(string(p), string(prefix))
	return Path(rest), ok
}

// Overlaps reports whether one of the paths leads through the other.
func (p Path) Overlaps(other Path) bool {
	return strings.HasPrefix(string(p), string(other)) || strings.HasPrefix(string(other), string(p))
}

// An Access is an expression such as a.b[i].c, split into its base and steps.
type Access struct {
	Base ast.Expr
	Path Path
	// Indirect is whether the access follows a pointer, slice or map. Pointer is
	// then the part of Path that leads to the last one followed.
	Indirect bool
	Pointer  Path
}

// Access splits e.
func (p *Package) Access(e ast.Expr) Access {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return p.Access(e.X).Deref()
	case *ast.SelectorExpr:
		if sel := p.Info.Selections[e]; sel != nil && sel.Kind() == types.FieldVal {
			a, _ := p.Access(e.X).Fields(sel.Recv(), sel.Index())
			return a
		}
	case *ast.IndexExpr:
		switch CoreType(p.Info.TypeOf(e.X)).(type) {
		case *types.Array:
			return p.Access(e.X).Step(Elem)
		case *types.Slice, *types.Map, *types.Pointer:
			return p.Access(e.X).Deref().Step(Elem)
		}
	}
	return Access{Base: ast.Unparen(e)}
}

// WholeAccess returns the longest expression that leads on from e by fields,
// elements and pointers: a.b[i].c, given its a or its a.b.
func (p *Package) WholeAccess(e ast.Expr) ast.Expr {
	for base := p.Access(e).Base; ; {
		parent, _ := p.Parent(e).(ast.Expr)
		if parent == nil || p.Access(parent).Base != base {
			return e
		}
		e = parent
	}
}

// Deref returns a with the pointer, slice or map at its end followed.
func (a Access) Deref() Access {
	a.Indirect, a.Pointer = true, a.Path
	return a
}

// Step returns a with one more step.
func (a Access) Step(step Path) Access {
	a.Path += step
	return a
}

// Fields extends a, of type t, by a selection's field indices, and returns the
// type that it arrives at.
func (a Access) Fields(t types.Type, index []int) (Access, types.Type) {
	for _, i := range index {
		if ptr, ok := CoreType(t).(*types.Pointer); ok {
			a, t = a.Deref(), ptr.Elem()
		}
		s, ok := CoreType(t).(*types.Struct)
		if !ok {
			break
		}
		a, t = a.Step(Field(s, i)), s.Field(i).Type()
	}
	return a, t
}

// CoreType returns t's underlying type. For a type parameter it is that of the first
// type in its constraint, if that lists any.
func CoreType(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	switch u := t.Underlying().(type) {
	case *types.Union:
		return CoreType(u.Term(0).Type())
	case *types.Interface:
		for e := range u.EmbeddedTypes() {
			if c := CoreType(e); !types.IsInterface(c) {
				return c
			}
		}
	}
	return t.Underlying()
}
