package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
)

// handsOver reports whether this use of an owner releases it or passes the duty
// on. Where it cannot tell, it says so. Seen holds the copies already followed.
func (p *program) handsOver(use ast.Node, seen []*types.Var) bool {
	if target := p.assignedTo(use); target != nil {
		if v := p.Local(target); v != nil && isOwner(v.Type()) && v.Kind() != types.ResultVar && p.Enclosing(use).Declares(v) {
			return p.everHandedOver(p.Enclosing(use), v, seen)
		}
		return types.ExprString(target) != "_"
	}
	switch parent := p.Parent(use).(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt, *ast.BinaryExpr, *ast.AssignStmt, *ast.ValueSpec, *ast.Field:
		return false
	case *ast.SelectorExpr:
		if c := p.callAt(p.Parent(parent)); ownerMethod(c) == "Borrow" {
			return p.handsOver(c.CallExpr, seen)
		}
		return isRelease(parent.Sel.Name)
	case *ast.CallExpr:
		return p.takes(p.callAt(parent), use)
	}
	return true
}

func (p *program) takes(c *call, arg ast.Node) bool {
	if c.onlyPrints() {
		return false
	}
	i := slices.IndexFunc(c.Args, func(e ast.Expr) bool { return ast.Unparen(e) == arg })
	var params []*types.Var
	if c.fn != nil {
		params = slices.Collect(c.fn.Signature().Params().Variables())
	} else if c.literal != nil {
		params = c.literal.Params
	}
	// A parameter that is declared as an interface or a type parameter is not followed.
	if i < 0 || i >= len(params) || !isOwner(params[i].Type()) {
		return true
	}
	e := p.effectsOf(c)
	return e.unknown || slices.Contains(e.Takes, c.indexOf(arg))
}

func (p *program) everHandedOver(f *flow.Func, v *types.Var, seen []*types.Var) bool {
	if slices.Contains(seen, v) {
		return false
	}
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok && p.Info.Uses[id] == v && p.handsOver(id, append(seen, v)) {
			return true
		}
	}
	return false
}

// ownersTaken lists the parameters of f that it does more than borrow.
func (p *program) ownersTaken(f *flow.Func) (taken []int) {
	for i, v := range f.Params {
		if isOwner(v.Type()) && p.everHandedOver(f, v, nil) {
			taken = append(taken, i)
		}
	}
	return taken
}

// ownersFreed lists the parameters of f that it releases on every path.
func (p *program) ownersFreed(f *flow.Func) (freed []int) {
	for _, s := range f.Body.List {
		var c *call
		switch s := s.(type) {
		case *ast.ExprStmt:
			c = p.callAt(s.X)
		case *ast.DeferStmt:
			c = p.callAt(s.Call)
		}
		owners := p.freedBy(c)
		if isRelease(ownerMethod(c)) {
			owners = c.operands[:1]
		}
		for _, owner := range owners {
			v := p.Local(owner.expr)
			if i := slices.Index(f.Params, v); i >= 0 && isOwner(v.Type()) && !p.reassignedAfter(f, v, f.Body) {
				freed = add(freed, i)
			}
		}
		for n := range flow.Shallow(s) {
			if _, ok := n.(*ast.ReturnStmt); ok {
				return freed
			}
		}
	}
	return freed
}

// freedBy lists the owners among c's operands that the callee releases. c may be nil.
func (p *program) freedBy(c *call) (owners []operand) {
	if c != nil {
		for _, i := range p.effectsOf(c).Frees {
			if i < len(c.operands) {
				owners = append(owners, c.operands[i])
			}
		}
	}
	return owners
}

// givesOwner reports whether f's first result is a new owner whenever it is not empty.
func (p *program) givesOwner(f *flow.Func) (gives bool) {
	if f.Sig.Results().Len() == 0 || !isOwner(f.Sig.Results().At(0).Type()) {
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
			if v = p.Local(ret.Results[0]); v == nil {
				values = ret.Results[:1]
			}
		}
		if v != nil {
			if !f.Declares(v) || slices.Contains(f.Params, v) || p.alsoKept(f, v) {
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
			if c := p.callAt(value); c == nil || !p.effectsOf(c).Gives {
				return false
			}
			gives = true
		}
	}
	return gives
}

// alsoKept reports whether f stores v somewhere, so that returning it only lends it.
func (p *program) alsoKept(f *flow.Func, v *types.Var) bool {
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok && p.Info.Uses[id] == v {
			switch p.Parent(id).(type) {
			case *ast.ReturnStmt, *ast.SelectorExpr:
			default:
				if p.handsOver(id, nil) {
					return true
				}
			}
		}
	}
	return false
}
