package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
)

// The second half of the owner check walks forward from each release, until the
// variable is assigned again, and reports the first use on each path.

// useAfterRelease reports the uses of an owner, or of a borrowed copy of it, that
// can follow its release. A function that releases its own copy does not empty the
// caller's variable, so releasing that again is a mistake too.
func (c *ownerCheck) useAfterRelease(release *flow.Call, owner flow.Operand) {
	emptied := known.IsRelease(known.OwnerMethod(release))
	root, start := c.code.Local(owner.Access.Base), c.code.Enclosing(release.CallExpr).At(release.CallExpr)
	// Two elements of a slice cannot be told apart.
	if root == nil || start == nil || strings.Contains(string(owner.Access.Path), string(flow.Elem)) {
		return
	}
	name, line := exprText(owner.Expr), c.names.line(release)
	conditions := c.code.ConditionsAt(release.CallExpr)
	if emptied {
		conditions[name+".Valid()"] = false
	}
	start.Forward(func(e *flow.Event) bool {
		if e.Def != nil {
			_, replaced := owner.Access.Path.Cut(e.Def.Path)
			return e.Def.Var != root || !replaced
		}
		id, ok := e.Node.(*ast.Ident)
		if !ok {
			return true
		}
		if c.code.Local(id) != root {
			if c.isBorrowedCopy(id, owner, release) && !known.IsQuery(c.selectedName(id)) && !c.isAssigned(id) {
				c.out.report(id, fmt.Sprintf("%s is only a copy of %s, which was released on line %d: make it an owner with %s.Clone()", id.Name, name, line, name))
				return false
			}
			return true
		}
		use := c.accessUpTo(id, owner.Access.Path)
		_, within := c.code.Access(use).Path.Cut(owner.Access.Path)
		_, encloses := owner.Access.Path.Cut(c.code.Access(use).Path)
		address, _ := c.code.Parent(use).(*ast.UnaryExpr)
		switch method := c.selectedName(use); {
		case !within:
			// A callee that gets the struct around the owner may refill it.
			return !encloses
		case !emptied && (known.IsRelease(method) || method == "Set"):
			c.out.report(use, fmt.Sprintf("%s was already released by %s on line %d: pass it %s.Clone(), or leave the release to it", name, exprText(release.Fun), line, name))
			return false
		case method == "Set", c.isAssigned(use), address != nil && address.Op == token.AND:
			return false
		case known.IsQuery(method), known.IsRelease(method), method == "" && !c.isPassedAsOwner(use):
			return true
		}
		c.out.report(use, fmt.Sprintf("%s is used after its release on line %d: release it after this use, or Clone it first", name, line))
		return false
	}, func(cond ast.Expr, value bool) bool {
		return flow.Possible(cond, value, func(e ast.Expr) (bool, bool) {
			value, ok := conditions[types.ExprString(e)]
			return value, ok
		})
	})
}

// transferAfterDefer reports an owner that is transferred although a deferred call will release it.
func (c *ownerCheck) transferAfterDefer(release *flow.Call) {
	f := c.code.Enclosing(release.CallExpr)
	v, start := c.code.Local(release.Operands[0].Expr), f.At(release.CallExpr)
	if v == nil || start == nil || !known.IsOwner(v.Type()) {
		return
	}
	start.Forward(func(e *flow.Event) bool {
		if e.Def != nil {
			return e.Def.Var != v
		}
		use, ok := e.Node.(*ast.Ident)
		if !ok || c.code.Local(use) != v {
			return true
		}
		to := "the caller"
		if _, returned := c.code.Parent(use).(*ast.ReturnStmt); !returned {
			callee := c.code.PassedTo(use)
			if callee == nil || !slices.Contains(c.effects.ofCall(callee).Releases, callee.ParamIndex(use)) || reassignedAfter(f, v, use) {
				return !known.IsRelease(c.selectedName(use))
			}
			to = exprText(callee.Fun)
		}
		c.out.report(use, fmt.Sprintf("%s goes to %s, but the defer on line %d releases it too: give %s.Clone()", v.Name(), to, c.names.line(release), v.Name()))
		return false
	}, nil)
}

// accessUpTo returns the access that starts at id, going no further than path is long.
func (c *ownerCheck) accessUpTo(id *ast.Ident, path flow.Path) ast.Expr {
	var e ast.Expr = id
	for c.code.Access(e).Path.Len() < path.Len() {
		parent, _ := c.code.Parent(e).(ast.Expr)
		if parent == nil || c.code.Access(parent).Base != id {
			break
		}
		e = parent
	}
	return e
}

// selectedName returns the name of the method that is selected on e, or "".
func (c *ownerCheck) selectedName(e ast.Expr) string {
	if sel, ok := c.code.Parent(e).(*ast.SelectorExpr); ok {
		return sel.Sel.Name
	}
	return ""
}

func (c *ownerCheck) isAssigned(e ast.Expr) bool {
	return slices.Contains(flow.AssignedBy(c.code.Parent(e)), e)
}

// isPassedAsOwner reports whether e goes somewhere that expects an owner. Returning an
// empty one beside an error is the usual way to fail.
func (c *ownerCheck) isPassedAsOwner(e ast.Expr) bool {
	switch parent := c.code.Parent(e).(type) {
	case *ast.ReturnStmt:
		return len(parent.Results) == 1
	case *ast.CallExpr:
		return !known.OnlyPrints(c.code.CallAt(parent))
	case *ast.BinaryExpr, *ast.StarExpr:
		return false
	}
	target := c.code.AssignedTo(e)
	return target == nil || types.ExprString(target) != "_"
}

// isBorrowedCopy reports whether id is a copy of owner that was made before release.
func (c *ownerCheck) isBorrowedCopy(id *ast.Ident, owner flow.Operand, release *flow.Call) bool {
	if v := c.code.Local(id); v == nil || !known.IsOwner(v.Type()) {
		return false
	}
	def := c.code.UniqueDef(id)
	if def == nil || def.Op != token.ASSIGN || def.Stmt.Pos() > release.Pos() {
		return false
	}
	from := c.code.Access(def.Expr)
	root := c.code.Local(from.Base)
	if root != c.code.Local(owner.Access.Base) || from.Path != owner.Access.Path {
		return false
	}
	// If the owner is given a new value in between, the copy has taken over the old one.
	return !slices.ContainsFunc(c.code.Enclosing(release.CallExpr).DefsOf(root), func(e *flow.Event) bool {
		return def.Stmt.Pos() <= e.Node.Pos() && e.Node.Pos() < release.Pos()
	})
}
