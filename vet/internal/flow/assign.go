package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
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
}

// Assignments lists the assignments that n itself makes.
func Assignments(p *Package, n ast.Node) (found []Assignment) {
	each := func(values []ast.Expr, to func(i int) types.Type) {
		for i, e := range values {
			if several, ok := p.Info.TypeOf(e).(*types.Tuple); ok {
				for j := range several.Len() {
					found = append(found, Assignment{e, several.At(j).Type(), to(j)})
				}
			} else {
				found = append(found, Assignment{e, p.Info.TypeOf(ElementValue(e)), to(i)})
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
			if s, field := LiteralField(p.Info, n, i); s != nil {
				return s.Field(field).Type()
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

// LiteralField returns the field that the i'th element of lit sets, or a nil struct.
func LiteralField(info *types.Info, lit *ast.CompositeLit, i int) (*types.Struct, int) {
	t := CoreType(info.TypeOf(lit))
	if ptr, ok := t.(*types.Pointer); ok {
		t = CoreType(ptr.Elem())
	}
	s, ok := t.(*types.Struct)
	if kv, keyed := lit.Elts[i].(*ast.KeyValueExpr); ok && keyed {
		name := types.ExprString(kv.Key)
		if i = slices.IndexFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return v.Name() == name }); i < 0 {
			return nil, 0
		}
	}
	return s, i
}
