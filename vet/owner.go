package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

func checkOwners(c *check) {
	if !c.self.UsesBiota {
		return
	}
	for n := range c.syntax {
		expr, ok := n.(*ast.CallExpr)
		if !ok || c.Enclosing(n) == nil {
			continue
		}
		switch call := c.callAt(expr); {
		case c.effectsOf(call).Gives:
			c.checkNewOwner(call)
		case ownerMethod(call) == "Set":
			if v := c.Local(call.operands[0].expr); v != nil && isOwner(v.Type()) {
				c.checkReleased(v, c.Enclosing(n).At(n), call)
			}
		case isRelease(ownerMethod(call)) && c.postponed(call):
			c.checkAfterDefer(call)
		case isRelease(ownerMethod(call)):
			c.checkAfterRelease(call, call.operands[0])
		}
		if call := c.callAt(expr); !c.postponed(call) {
			for _, owner := range c.freedBy(call) {
				c.checkAfterRelease(call, owner)
			}
		}
	}
}

// ownerMethod returns the name of the method of Shared or NonNil that c calls, or "".
func ownerMethod(c *call) string {
	if c != nil && c.fn != nil && c.fn.Signature().Recv() != nil && len(c.operands) > 0 {
		if named := namedOf(c.fn.Signature().Recv().Type()); named != nil && isOwner(named) {
			return c.fn.Name()
		}
	}
	return ""
}

func isRelease(method string) bool { return method == "Release" || method == "Close" }

func (c *check) checkNewOwner(made *call) {
	f := c.Enclosing(made.CallExpr)
	dropped := !c.handsOver(made.CallExpr, nil)
	if target := c.assignedTo(made.CallExpr); target != nil {
		dropped = types.ExprString(target) == "_" && !c.expectsFailure(made)
		if v := c.Local(target); v != nil && isOwner(v.Type()) {
			for _, e := range f.DefsOf(v) {
				if e.Node == target {
					c.checkReleased(v, e, made)
				}
			}
		}
	}
	if dropped {
		c.report(made.CallExpr, fmt.Sprintf("the owner from %s is dropped, so its value is never freed: assign it to a variable and Release that", text(made.Fun)))
	}
}

// expectsFailure reports whether made is in a test and can fail. A test that
// discards the owner of such a call is checking that there is none.
func (p *program) expectsFailure(made *call) bool {
	_, canFail := p.Info.TypeOf(made.CallExpr).(*types.Tuple)
	return canFail && strings.HasSuffix(p.fset.Position(made.Pos()).Filename, "_test.go")
}

// assignedTo returns what the first value of e is assigned to, or nil.
func (p *program) assignedTo(e ast.Node) ast.Expr {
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

// checkReleased reports a path from start on which v's owner is neither released
// nor handed over.
func (c *check) checkReleased(v *types.Var, start *flow.Event, made *call) {
	f := c.Enclosing(made.CallExpr)
	if start == nil || !f.Declares(v) || c.claimedEarlier(f, v, made) {
		return
	}
	named := v.Kind() == types.ResultVar
	known := c.conditionsRound(made.CallExpr)
	var leak string
	start.Forward(func(e *flow.Event) bool {
		switch ret, returns := e.Node.(*ast.ReturnStmt); {
		case leak != "":
		case e.Def != nil && e.Def.Var == v && e == start:
			leak = "the loop comes round again"
		case e.Def != nil && e.Def.Var == v:
			leak = fmt.Sprintf("%s is overwritten on line %d", v.Name(), c.line(e.Node))
		case returns && (!named || len(ret.Results) > 0):
			leak = fmt.Sprintf("the function returns on line %d", c.line(ret))
		default:
			return e.Def != nil || c.Local(e.Node) != v || !c.handsOver(e.Node, nil)
		}
		return false
	}, func(cond ast.Expr, value bool) bool {
		return possible(cond, value, func(e ast.Expr) (bool, bool) {
			if value, ok := c.givenOwner(e, v, made); ok {
				return value, true
			}
			value, ok := known[types.ExprString(e)]
			return value, ok
		})
	})
	if leak != "" {
		c.report(made.CallExpr, fmt.Sprintf("%s, the owner from %s, is not released when %s: call %s.Release() before that, or defer it", v.Name(), text(made.Fun), leak, v.Name()))
	}
}

// claimedEarlier reports whether something before the call, such as a defer, has
// a hold on the variable itself, and so on whatever it is given later.
func (p *program) claimedEarlier(f *flow.Func, v *types.Var, made *call) bool {
	for n := range ast.Preorder(f.Body) {
		if _, ok := n.(*ast.Ident); !ok || n.Pos() > made.Pos() || p.Local(n) != v || !p.handsOver(n, nil) {
			continue
		}
		if _, address := p.Parent(n).(*ast.UnaryExpr); address || p.Enclosing(n) != f {
			return true
		}
		if sel, ok := p.Parent(n).(*ast.SelectorExpr); ok {
			if c := p.callAt(p.Parent(sel)); c == nil || ast.Unparen(c.Fun) != sel || p.postponed(c) {
				return true
			}
		}
	}
	return false
}

// givenOwner returns the value that condition e has if made did give v an owner.
func (p *program) givenOwner(e ast.Expr, v *types.Var, made *call) (value, known bool) {
	isStatus := func(e ast.Expr) bool {
		id, ok := ast.Unparen(e).(*ast.Ident)
		return ok && slices.ContainsFunc(p.Reaching(id, "", nil), func(r flow.Reach) bool {
			return r.Result > 0 && ast.Unparen(r.Expr) == made.CallExpr
		})
	}
	if cmp, ok := e.(*ast.BinaryExpr); ok && (cmp.Op == token.EQL || cmp.Op == token.NEQ) && isStatus(cmp.X) {
		return p.Info.Types[cmp.Y].IsNil() == (cmp.Op == token.EQL), true
	}
	if c := p.callAt(e); c != nil && len(c.operands) > 0 {
		if ownerMethod(c) == "Valid" && p.Local(c.operands[0].expr) == v {
			return true, true
		}
		return false, (c.key() == "errors.Is" || c.key() == "errors.As") && isStatus(c.Args[0])
	}
	return true, isStatus(e)
}
