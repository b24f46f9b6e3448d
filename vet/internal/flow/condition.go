package flow

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Path-sensitive checks skip a branch that contradicts what they know, such as the
// else of "if ok" inside an earlier "if ok". Conditions are compared by their text.

// Possible reports whether cond can have value, given what is known of its parts.
func Possible(cond ast.Expr, value bool, known func(ast.Expr) (value, ok bool)) bool {
	cond = ast.Unparen(cond)
	if is, ok := known(cond); ok {
		return is == value
	}
	switch e := cond.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return Possible(e.X, !value, known)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			x, y := Possible(e.X, value, known), Possible(e.Y, value, known)
			if value == (e.Op == token.LAND) {
				return x && y
			}
			return x || y
		}
	}
	return true
}

// ConditionsAt gives, by their text, the values of the if conditions that lead to
// n, so that a later test of the same one is taken the same way. A loop ends the
// list, since a condition may change from one iteration to the next.
func (p *Package) ConditionsAt(n ast.Node) map[string]bool {
	known := map[string]bool{}
	for outer := range p.Ancestors(n) {
		switch s := outer.(type) {
		case *ast.FuncLit, *ast.ForStmt, *ast.RangeStmt:
			return known
		case *ast.IfStmt:
			if n.Pos() < s.Body.Pos() {
				continue
			}
			cond, value := ast.Unparen(s.Cond), n.Pos() < s.Body.End()
			if not, ok := cond.(*ast.UnaryExpr); ok && not.Op == token.NOT {
				cond, value = ast.Unparen(not.X), !value
			}
			if !p.changesAfter(cond, n) {
				known[types.ExprString(cond)] = value
			}
		}
	}
	return known
}

// changesAfter reports whether a variable in cond is assigned, or its name
// declared again, later in the function than n.
func (p *Package) changesAfter(cond ast.Expr, n ast.Node) bool {
	names := map[string]bool{}
	for part := range ast.Preorder(cond) {
		if v := p.Local(part); v != nil {
			names[v.Name()] = true
		}
	}
	for later := range p.Enclosing(n).Nodes() {
		for _, lhs := range AssignedBy(later) {
			if later.Pos() > n.Pos() && names[types.ExprString(lhs)] {
				return true
			}
		}
	}
	return false
}
