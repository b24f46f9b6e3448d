package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/symbol"
)

// AssignedBy lists the expressions that n assigns to.
func AssignedBy(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		if n.Tok == token.ASSIGN {
			return slices.DeleteFunc([]ast.Expr{n.Key, n.Value}, func(e ast.Expr) bool { return e == nil })
		}
	}
	return nil
}

// AssignedTo returns what the first value of e is assigned to, or nil.
func (p *Package) AssignedTo(e ast.Node) ast.Expr {
	is := func(value ast.Expr) bool { return ast.Unparen(value) == e }
	switch s := p.Parent(e).(type) {
	case *ast.AssignStmt:
		if i := slices.IndexFunc(s.Rhs, is); i >= 0 {
			return s.Lhs[i]
		}
	case *ast.ValueSpec:
		if i := slices.IndexFunc(s.Values, is); i >= 0 {
			return s.Names[i]
		}
	}
	return nil
}

// An Assignment puts a value where a type is declared: in a variable, a parameter,
// a result, an element or a channel. Go converts to an interface implicitly there.
type Assignment struct {
	Value    ast.Expr
	From, To types.Type
	// Result picks one of Value's several values.
	Result int
}

// Assignments lists the assignments that n itself makes.
func Assignments(p *Package, n ast.Node) (found []Assignment) {
	each := func(values []ast.Expr, to func(i int) types.Type) {
		for i, e := range values {
			if several, ok := p.Info.TypeOf(e).(*types.Tuple); ok {
				for j := range several.Len() {
					found = append(found, Assignment{e, several.At(j).Type(), to(j), j})
				}
			} else {
				found = append(found, Assignment{e, p.Info.TypeOf(ElementValue(e)), to(i), 0})
			}
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		each(n.Rhs, func(i int) types.Type { return p.Info.TypeOf(n.Lhs[i]) })
	case *ast.ValueSpec:
		each(n.Values, func(i int) types.Type { return p.Info.TypeOf(n.Names[i]) })
	case *ast.ReturnStmt:
		each(n.Results, func(i int) types.Type { return p.Enclosing(n).Sig.Results().At(i).Type() })
	case *ast.SendStmt:
		each([]ast.Expr{n.Value}, func(int) types.Type { return ElemType(p.Info.TypeOf(n.Chan)) })
	case *ast.CompositeLit:
		each(n.Elts, func(i int) types.Type {
			if field, ok := LiteralField(p.Info, n, i); ok {
				return field.Var.Type()
			}
			return ElemType(p.Info.TypeOf(n))
		})
	case *ast.CallExpr:
		each(n.Args, func(i int) types.Type { return paramType(p.Info, n, i) })
	}
	return found
}

// paramType returns the type that the i'th argument of a call or conversion takes on.
func paramType(info *types.Info, c *ast.CallExpr, i int) types.Type {
	fun := info.Types[c.Fun]
	sig, ok := CoreType(fun.Type).(*types.Signature)
	if !ok || fun.IsType() || sig.Params().Len() == 0 {
		return fun.Type
	}
	last := sig.Params().Len() - 1
	t := sig.Params().At(min(i, last)).Type()
	if sig.Variadic() && i >= last && !c.Ellipsis.IsValid() {
		return ElemType(t)
	}
	return t
}

// ElemType returns what a pointer or container holds, or nil.
func ElemType(t types.Type) types.Type {
	if container, ok := CoreType(t).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}

// ElementValue returns an element of a composite literal without its key.
func ElementValue(e ast.Expr) ast.Expr {
	if kv, ok := e.(*ast.KeyValueExpr); ok {
		return kv.Value
	}
	return e
}

// A FieldRef is a field, as a selector or a literal's key names it.
type FieldRef struct {
	Var   *types.Var
	Owner types.Type // the struct that declares it
	Path  Path       // from the outer struct, through any embedded ones
}

// Key names the field the same way in every package.
func (f FieldRef) Key() string { return symbol.NamedKey(f.Owner) + "." + f.Var.Name() }

// FieldAt follows a selection's field indices from t.
func FieldAt(t types.Type, index []int) (FieldRef, bool) {
	last := len(index) - 1
	embedded, owner := Access{}.Fields(t, index[:last])
	if ptr, ok := CoreType(owner).(*types.Pointer); ok {
		owner = ptr.Elem()
	}
	s, ok := CoreType(owner).(*types.Struct)
	if !ok {
		return FieldRef{}, false
	}
	return FieldRef{s.Field(index[last]), owner, embedded.Path + Field(s, index[last])}, true
}

// SelectedField returns the field that n selects, if it is such a selector.
func SelectedField(info *types.Info, n ast.Node) (FieldRef, bool) {
	sel, _ := n.(*ast.SelectorExpr)
	if s := info.Selections[sel]; s != nil && s.Kind() == types.FieldVal {
		return FieldAt(s.Recv(), s.Index())
	}
	return FieldRef{}, false
}

// LiteralField returns the field that the i'th element of lit sets, if lit is of a
// struct. From Go 1.27 on, a key may name a field of an embedded struct.
func LiteralField(info *types.Info, lit *ast.CompositeLit, i int) (FieldRef, bool) {
	t := info.TypeOf(lit)
	if ptr, ok := CoreType(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	s, ok := CoreType(t).(*types.Struct)
	if !ok {
		return FieldRef{}, false
	}
	index := []int{i}
	if kv, keyed := lit.Elts[i].(*ast.KeyValueExpr); keyed {
		var pkg *types.Package
		if key, _ := kv.Key.(*ast.Ident); info.Uses[key] != nil {
			pkg = info.Uses[key].Pkg()
		}
		if _, index, _ = types.LookupFieldOrMethod(s, false, pkg, types.ExprString(kv.Key)); index == nil {
			return FieldRef{}, false
		}
	}
	return FieldAt(t, index)
}
