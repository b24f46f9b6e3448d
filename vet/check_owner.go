package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
)

// An owner leaks if some path from the call that returns it gets to a return, or to
// an overwrite of its variable, with no release or transfer on the way. The check
// walks the control-flow graph forward from that call, and skips the branches on
// which the call failed or that contradict the conditions around it.

// ownerCheck reports ptr owners that leak, or are used after their release.
type ownerCheck struct {
	*program
	out *reporter
}

func checkOwners(p *program, out *reporter) {
	c := &ownerCheck{p, out}
	if !c.summaries.own.UsesBiota {
		return
	}
	for n := range c.code.Nodes {
		expr, ok := n.(*ast.CallExpr)
		if !ok || c.code.Enclosing(n) == nil {
			continue
		}
		switch call := c.code.CallAt(expr); {
		case c.effects.ofCall(call).ReturnsOwner:
			c.newOwner(call)
		case known.OwnerMethod(call) == "Set":
			if v := c.code.Local(call.Operands[0].Expr); v != nil && known.IsOwner(v.Type()) {
				c.leak(v, c.code.Enclosing(n).At(n), call)
			}
		case known.IsRelease(known.OwnerMethod(call)) && c.code.IsGoOrDefer(call):
			c.transferAfterDefer(call)
		case known.IsRelease(known.OwnerMethod(call)):
			c.useAfterRelease(call, call.Operands[0])
		}
		if call := c.code.CallAt(expr); !c.code.IsGoOrDefer(call) {
			for _, owner := range c.owners.releasedBy(call) {
				c.useAfterRelease(call, owner)
			}
		}
	}
}

// newOwner checks the owner that source returns.
func (c *ownerCheck) newOwner(source *flow.Call) {
	f := c.code.Enclosing(source.CallExpr)
	dropped := !c.owners.transfers(source.CallExpr, nil)
	if target := c.code.AssignedTo(source.CallExpr); target != nil {
		dropped = types.ExprString(target) == "_" && !c.expectsFailure(source)
		if v := c.code.Local(target); v != nil && known.IsOwner(v.Type()) {
			for _, e := range f.DefsOf(v) {
				if e.Node == target {
					c.leak(v, e, source)
				}
			}
		}
	}
	if dropped {
		c.out.report(source.CallExpr, fmt.Sprintf("the owner from %s is dropped, so its value is never freed: assign it to a variable and Release that", exprText(source.Fun)))
	}
}

// expectsFailure reports whether source is in a test and can fail. A test that
// discards the owner of such a call is checking that there is none.
func (c *ownerCheck) expectsFailure(source *flow.Call) bool {
	_, canFail := c.code.Info.TypeOf(source.CallExpr).(*types.Tuple)
	return canFail && c.names.inTestFile(source)
}

// leak reports a path from start on which v's owner is neither released nor transferred.
func (c *ownerCheck) leak(v *types.Var, start *flow.Event, source *flow.Call) {
	f := c.code.Enclosing(source.CallExpr)
	if start == nil || !f.Declares(v) || c.capturedEarlier(f, v, source) {
		return
	}
	named := v.Kind() == types.ResultVar
	conditions := c.code.ConditionsAt(source.CallExpr)
	var leak string
	start.Forward(func(e *flow.Event) bool {
		switch ret, returns := e.Node.(*ast.ReturnStmt); {
		case leak != "":
		case e.Def != nil && e.Def.Var == v && e == start:
			leak = "the loop comes round again"
		case e.Def != nil && e.Def.Var == v:
			leak = fmt.Sprintf("%s is overwritten on line %d", v.Name(), c.names.line(e.Node))
		case returns && (!named || len(ret.Results) > 0):
			leak = fmt.Sprintf("the function returns on line %d", c.names.line(ret))
		default:
			return e.Def != nil || c.code.Local(e.Node) != v || !c.owners.transfers(e.Node, nil)
		}
		return false
	}, func(cond ast.Expr, value bool) bool {
		return flow.Possible(cond, value, func(e ast.Expr) (bool, bool) {
			if value, ok := c.valueIfAcquired(e, v, source); ok {
				return value, true
			}
			value, ok := conditions[types.ExprString(e)]
			return value, ok
		})
	})
	if leak != "" {
		c.out.report(source.CallExpr, fmt.Sprintf("%s, the owner from %s, is not released when %s: call %s.Release() before that, or defer it", v.Name(), exprText(source.Fun), leak, v.Name()))
	}
}

// capturedEarlier reports whether something before source, such as a defer, refers to
// the variable itself, and so releases whatever it is assigned later.
func (c *ownerCheck) capturedEarlier(f *flow.Func, v *types.Var, source *flow.Call) bool {
	for n := range ast.Preorder(f.Body) {
		if _, ok := n.(*ast.Ident); !ok || n.Pos() > source.Pos() || c.code.Local(n) != v || !c.owners.transfers(n, nil) {
			continue
		}
		if _, address := c.code.Parent(n).(*ast.UnaryExpr); address || c.code.Enclosing(n) != f {
			return true
		}
		if sel, ok := c.code.Parent(n).(*ast.SelectorExpr); ok {
			if call := c.code.CallAt(c.code.Parent(sel)); call == nil || ast.Unparen(call.Fun) != sel || c.code.IsGoOrDefer(call) {
				return true
			}
		}
	}
	return false
}

// valueIfAcquired returns the value that condition e has if source did give v an owner.
func (c *ownerCheck) valueIfAcquired(e ast.Expr, v *types.Var, source *flow.Call) (value, ok bool) {
	isStatus := func(e ast.Expr) bool {
		id, ok := ast.Unparen(e).(*ast.Ident)
		return ok && slices.ContainsFunc(c.code.ReachingDefs(id, "", nil), func(r flow.ReachingDef) bool {
			return r.Result > 0 && ast.Unparen(r.Expr) == source.CallExpr
		})
	}
	if cmp, ok := e.(*ast.BinaryExpr); ok && (cmp.Op == token.EQL || cmp.Op == token.NEQ) && isStatus(cmp.X) {
		return c.code.Info.Types[cmp.Y].IsNil() == (cmp.Op == token.EQL), true
	}
	if call := c.code.CallAt(e); call != nil && len(call.Operands) > 0 {
		if known.OwnerMethod(call) == "Valid" && c.code.Local(call.Operands[0].Expr) == v {
			return true, true
		}
		return false, (call.Key() == "errors.Is" || call.Key() == "errors.As") && isStatus(call.Args[0])
	}
	return true, isStatus(e)
}
