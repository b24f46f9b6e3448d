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

// safeWhenEmpty are the methods that make sense on a released owner.
var safeWhenEmpty = []string{"Valid", "Count", "Owners", "Release", "Close"}

// checkAfterRelease reports the uses of an owner, or of a borrowed copy of it,
// that can follow its release. A function that releases its own copy leaves the
// caller's variable full, so that releasing it again is a mistake too.
func (c *check) checkAfterRelease(release *call, owner operand) {
	emptied := isRelease(ownerMethod(release))
	root, start := c.Local(owner.access.Base), c.Enclosing(release.CallExpr).At(release.CallExpr)
	// Two elements of a slice cannot be told apart.
	if root == nil || start == nil || strings.Contains(string(owner.access.Path), string(flow.Elem)) {
		return
	}
	name, line := text(owner.expr), c.line(release)
	known := c.conditionsRound(release.CallExpr)
	if emptied {
		known[name+".Valid()"] = false
	}
	start.Forward(func(e *flow.Event) bool {
		if e.Def != nil {
			_, replaced := owner.access.Path.Cut(e.Def.Path)
			return e.Def.Var != root || !replaced
		}
		id, ok := e.Node.(*ast.Ident)
		if !ok {
			return true
		}
		if c.Local(id) != root {
			if c.borrows(id, owner, release) && !slices.Contains([]string{"Valid", "Count", "Owners"}, c.methodOn(id)) && !c.isTarget(id) {
				c.report(id, fmt.Sprintf("%s is only a copy of %s, which was released on line %d: make it an owner with %s.Clone()", id.Name, name, line, name))
				return false
			}
			return true
		}
		use := c.longest(id, owner.access.Path)
		_, within := c.Access(use).Path.Cut(owner.access.Path)
		_, round := owner.access.Path.Cut(c.Access(use).Path)
		address, _ := c.Parent(use).(*ast.UnaryExpr)
		switch method := c.methodOn(use); {
		case !within:
			// What is handed the struct round the owner may refill it.
			return !round
		case !emptied && (isRelease(method) || method == "Set"):
			c.report(use, fmt.Sprintf("%s was already released by %s on line %d: pass it %s.Clone(), or leave the release to it", name, text(release.Fun), line, name))
			return false
		case method == "Set", c.isTarget(use), address != nil && address.Op == token.AND:
			return false
		case slices.Contains(safeWhenEmpty, method), method == "" && !c.passesOn(use):
			return true
		}
		c.report(use, fmt.Sprintf("%s is used after its release on line %d: release it after this use, or Clone it first", name, line))
		return false
	}, func(cond ast.Expr, value bool) bool {
		return possible(cond, value, func(e ast.Expr) (bool, bool) {
			value, ok := known[types.ExprString(e)]
			return value, ok
		})
	})
}

// checkAfterDefer reports an owner that is handed on although a deferred call
// will release it.
func (c *check) checkAfterDefer(release *call) {
	f := c.Enclosing(release.CallExpr)
	v, start := c.Local(release.operands[0].expr), f.At(release.CallExpr)
	if v == nil || start == nil || !isOwner(v.Type()) {
		return
	}
	start.Forward(func(e *flow.Event) bool {
		if e.Def != nil {
			return e.Def.Var != v
		}
		use, ok := e.Node.(*ast.Ident)
		if !ok || c.Local(use) != v {
			return true
		}
		to := "the caller"
		if _, returned := c.Parent(use).(*ast.ReturnStmt); !returned {
			callee := c.passedTo(use)
			if callee == nil || !slices.Contains(c.effectsOf(callee).Frees, callee.indexOf(use)) || c.reassignedAfter(f, v, use) {
				return !isRelease(c.methodOn(use))
			}
			to = text(callee.Fun)
		}
		c.report(use, fmt.Sprintf("%s goes to %s, but the defer on line %d releases it too: give %s.Clone()", v.Name(), to, c.line(release), v.Name()))
		return false
	}, nil)
}

func (p *program) reassignedAfter(f *flow.Func, v *types.Var, n ast.Node) bool {
	return slices.ContainsFunc(f.DefsOf(v), func(e *flow.Event) bool { return e.Node.Pos() > n.Pos() })
}

// longest returns the access that starts at id, going no further than path is long.
func (p *program) longest(id *ast.Ident, path flow.Path) ast.Expr {
	var e ast.Expr = id
	for p.Access(e).Path.Len() < path.Len() {
		parent, _ := p.Parent(e).(ast.Expr)
		if parent == nil || p.Access(parent).Base != id {
			break
		}
		e = parent
	}
	return e
}

// methodOn returns the name of the method that is selected on e, or "".
func (p *program) methodOn(e ast.Expr) string {
	if sel, ok := p.Parent(e).(*ast.SelectorExpr); ok {
		return sel.Sel.Name
	}
	return ""
}

func (p *program) isTarget(e ast.Expr) bool { return slices.Contains(assigned(p.Parent(e)), e) }

// passesOn reports whether e goes somewhere that expects an owner. Returning an
// empty one beside an error is the usual way to fail.
func (p *program) passesOn(e ast.Expr) bool {
	switch parent := p.Parent(e).(type) {
	case *ast.ReturnStmt:
		return len(parent.Results) == 1
	case *ast.CallExpr:
		return !p.callAt(parent).onlyPrints()
	case *ast.BinaryExpr, *ast.StarExpr:
		return false
	}
	target := p.assignedTo(e)
	return target == nil || types.ExprString(target) != "_"
}

// borrows reports whether id is a copy of owner that was made before release.
func (p *program) borrows(id *ast.Ident, owner operand, release *call) bool {
	if v := p.Local(id); v == nil || !isOwner(v.Type()) {
		return false
	}
	def := p.Sole(id)
	if def == nil || def.Op != token.ASSIGN || def.Stmt.Pos() > release.Pos() {
		return false
	}
	from := p.Access(def.Expr)
	root := p.Local(from.Base)
	if root != p.Local(owner.access.Base) || from.Path != owner.access.Path {
		return false
	}
	// If the owner is given a new value in between, the copy has taken over the old one.
	return !slices.ContainsFunc(p.Enclosing(release.CallExpr).DefsOf(root), func(e *flow.Event) bool {
		return def.Stmt.Pos() <= e.Node.Pos() && e.Node.Pos() < release.Pos()
	})
}
