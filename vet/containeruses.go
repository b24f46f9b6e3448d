package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// containerUses decides whether a use of a variable touches a Grid, List or Map in it.
// A copy of a struct is harmless if only its other fields are used.
type containerUses struct {
	code    *flow.Package
	effects *effectSolver
}

// holdsContainer reports whether assigning a t copies a container.
func holdsContainer(t types.Type) bool {
	switch u := flow.CoreType(t).(type) {
	case *types.Struct:
		return known.IsContainer(t) || slices.ContainsFunc(slices.Collect(u.Fields()), func(v *types.Var) bool { return holdsContainer(v.Type()) })
	case *types.Array:
		return holdsContainer(u.Elem())
	}
	return false
}

// mayLeadToContainer reports whether t holds a container, or points at or has
// elements that do. A type parameter may be anything.
func mayLeadToContainer(t types.Type) bool {
	for i := 0; i < maxSteps && t != nil; i++ {
		if _, generic := types.Unalias(t).(*types.TypeParam); generic || holdsContainer(t) {
			return true
		}
		t = flow.ElemType(t)
	}
	return false
}

// params lists the parameters of f whose containers it uses.
func (cu containerUses) params(f *flow.Func) (used []int) {
	for i, v := range f.Params {
		if cu.inUse(f, v) {
			used = append(used, i)
		}
	}
	return used
}

// inUse reports whether f uses a container in v.
func (cu containerUses) inUse(f *flow.Func, v *types.Var) bool {
	if !mayLeadToContainer(v.Type()) {
		return false
	}
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok && cu.code.Info.Uses[id] == v && cu.touches(id, "") {
			return true
		}
	}
	return v.Kind() == types.ResultVar
}

// touches reports whether the expression that starts at id uses a container at or under path.
func (cu containerUses) touches(id *ast.Ident, path flow.Path) bool {
	e := cu.code.WholeAccess(id)
	if !cu.code.Access(e).Path.Overlaps(path) || !mayLeadToContainer(cu.code.Info.TypeOf(e)) || slices.Contains(flow.AssignedBy(cu.code.Parent(e)), e) {
		return false
	}
	c := cu.code.PassedTo(e)
	if method, ok := cu.code.Parent(e).(*ast.SelectorExpr); ok {
		c = cu.code.CallAt(cu.code.Parent(method))
	}
	switch {
	case c == nil || c.ParamIndex(e) < 0:
		return !isBlank(cu.code.AssignedTo(e))
	case c.Builtin == "len":
		return false
	case cu.hasBody(c):
		return slices.Contains(cu.effects.ofCall(c).UsesContainers, c.ParamIndex(e))
	}
	return true
}

// hasBody reports whether c's effects come from its callee's source.
func (cu containerUses) hasBody(c *flow.Call) bool {
	return c.Literal != nil || c.Func != nil && !isAbstract(c.Func) && cu.effects.summaries.of(symbol.PkgPath(c.Func)) != nil
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}
