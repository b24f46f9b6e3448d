package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
)

// Whoever holds a ptr owner must release it, or transfer it: by returning the
// owner, storing it, or passing it to a function that consumes it. A use that cannot
// be followed counts as a transfer, so that doubt never gives a finding.

// ownerUses classifies the uses of ptr owners.
type ownerUses struct {
	code    *flow.Package
	effects *effectSolver
}

// transfers reports whether this use of an owner releases or transfers it. Seen
// holds the copies already followed.
func (ou *ownerUses) transfers(use ast.Node, seen []*types.Var) bool {
	if target := ou.code.AssignedTo(use); target != nil {
		if v := ou.code.Local(target); v != nil && known.IsOwner(v.Type()) && v.Kind() != types.ResultVar && ou.code.Enclosing(use).Declares(v) {
			return ou.everTransferred(ou.code.Enclosing(use), v, seen)
		}
		return types.ExprString(target) != "_"
	}
	switch parent := ou.code.Parent(use).(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt, *ast.BinaryExpr, *ast.AssignStmt, *ast.ValueSpec, *ast.Field:
		return false
	case *ast.SelectorExpr:
		if c := ou.code.CallAt(ou.code.Parent(parent)); known.OwnerMethod(c) == "Borrow" {
			return ou.transfers(c.CallExpr, seen)
		}
		return known.IsRelease(parent.Sel.Name)
	case *ast.CallExpr:
		return ou.consumes(ou.code.CallAt(parent), use)
	}
	return true
}

// consumes reports whether c's callee releases or keeps the owner arg.
func (ou *ownerUses) consumes(c *flow.Call, arg ast.Node) bool {
	if known.OnlyPrints(c) {
		return false
	}
	i := slices.IndexFunc(c.Args, func(e ast.Expr) bool { return ast.Unparen(e) == arg })
	var params []*types.Var
	if c.Func != nil {
		params = slices.Collect(c.Func.Signature().Params().Variables())
	} else if c.Literal != nil {
		params = c.Literal.Params
	}
	// A parameter that is declared as an interface or a type parameter is not followed.
	if i < 0 || i >= len(params) || !known.IsOwner(params[i].Type()) {
		return true
	}
	e := ou.effects.ofCall(c)
	return e.unknown || slices.Contains(e.Consumes, c.ParamIndex(arg))
}

// everTransferred reports whether any use of v in f releases or transfers it.
func (ou *ownerUses) everTransferred(f *flow.Func, v *types.Var, seen []*types.Var) bool {
	if slices.Contains(seen, v) {
		return false
	}
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok && ou.code.Info.Uses[id] == v && ou.transfers(id, append(seen, v)) {
			return true
		}
	}
	return false
}

// consumedParams lists the parameters of f that it does more than borrow.
func (ou *ownerUses) consumedParams(f *flow.Func) (consumed []int) {
	for i, v := range f.Params {
		if known.IsOwner(v.Type()) && ou.everTransferred(f, v, nil) {
			consumed = append(consumed, i)
		}
	}
	return consumed
}

// releasedParams lists the parameters of f that it releases on every path.
func (ou *ownerUses) releasedParams(f *flow.Func) (released []int) {
	for _, s := range f.Body.List {
		var c *flow.Call
		switch s := s.(type) {
		case *ast.ExprStmt:
			c = ou.code.CallAt(s.X)
		case *ast.DeferStmt:
			c = ou.code.CallAt(s.Call)
		}
		owners := ou.releasedBy(c)
		if known.IsRelease(known.OwnerMethod(c)) {
			owners = c.Operands[:1]
		}
		for _, owner := range owners {
			v := ou.code.Local(owner.Expr)
			if i := slices.Index(f.Params, v); i >= 0 && known.IsOwner(v.Type()) && !reassignedAfter(f, v, f.Body) {
				released = appendUnique(released, i)
			}
		}
		for n := range flow.Shallow(s) {
			if _, ok := n.(*ast.ReturnStmt); ok {
				return released
			}
		}
	}
	return released
}

// releasedBy lists the owners among c's operands that the callee releases. c may be nil.
func (ou *ownerUses) releasedBy(c *flow.Call) (owners []flow.Operand) {
	if c != nil {
		for _, i := range ou.effects.ofCall(c).Releases {
			if i < len(c.Operands) {
				owners = append(owners, c.Operands[i])
			}
		}
	}
	return owners
}

// returnsOwner reports whether f's first result is a new owner whenever it is not empty.
func (ou *ownerUses) returnsOwner(f *flow.Func) (isNew bool) {
	if f.Sig.Results().Len() == 0 || !known.IsOwner(f.Sig.Results().At(0).Type()) {
		return false
	}
	for n := range f.Nodes() {
		ret, ok := n.(*ast.ReturnStmt)
		if !ok {
			continue
		}
		var values []ast.Expr
		v := f.Sig.Results().At(0)
		if len(ret.Results) > 0 {
			if v = ou.code.Local(ret.Results[0]); v == nil {
				values = ret.Results[:1]
			}
		}
		if v != nil {
			if !f.Declares(v) || slices.Contains(f.Params, v) || ou.alsoStored(f, v) {
				return false
			}
			for _, e := range f.DefsOf(v) {
				values = append(values, e.Def.Expr)
			}
		}
		for _, value := range values {
			if _, zero := value.(*ast.CompositeLit); zero || value == nil {
				continue
			}
			if c := ou.code.CallAt(value); c == nil || !ou.effects.ofCall(c).ReturnsOwner {
				return false
			}
			isNew = true
		}
	}
	return isNew
}

// alsoStored reports whether f stores v somewhere, so that returning it only lends it.
func (ou *ownerUses) alsoStored(f *flow.Func, v *types.Var) bool {
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok && ou.code.Info.Uses[id] == v {
			switch ou.code.Parent(id).(type) {
			case *ast.ReturnStmt, *ast.SelectorExpr:
			default:
				if ou.transfers(id, nil) {
					return true
				}
			}
		}
	}
	return false
}

func reassignedAfter(f *flow.Func, v *types.Var, n ast.Node) bool {
	return slices.ContainsFunc(f.DefsOf(v), func(e *flow.Event) bool { return e.Node.Pos() > n.Pos() })
}
