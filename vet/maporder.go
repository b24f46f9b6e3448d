package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
)

// Iterating over a map is a hazard only if the order can show in the result. It
// cannot where the loop only counts, or only fills slices that are sorted afterwards.
// Any loop that is not recognized as one of those is reported.

// mapOrder decides whether the order of an iteration over a map can show.
type mapOrder struct {
	code    *flow.Package
	effects *effectSolver
}

// advice says how to iterate over m in a fixed order.
func (mo *mapOrder) advice(m ast.Expr) string {
	if t, ok := flow.CoreType(mo.code.Info.TypeOf(m)).(*types.Map); ok {
		if key, ok := flow.CoreType(t.Key()).(*types.Basic); !ok || key.Info()&types.IsOrdered == 0 {
			return "range over slices.SortedFunc(maps.Keys(" + exprText(m) + "), compare), comparing handles by ID, or keep a slice"
		}
	}
	return "range over slices.Sorted(maps.Keys(" + exprText(m) + ")), or keep a slice"
}

// showsInLoop reports whether loop ranges over a map and the order can show.
func (mo *mapOrder) showsInLoop(loop *ast.RangeStmt) bool {
	_, isMap := flow.CoreType(mo.code.Info.TypeOf(loop.X)).(*types.Map)
	return isMap && !mo.isHiddenBy(loop)
}

// isHiddenBy reports whether loop has the same result in any order.
func (mo *mapOrder) isHiddenBy(loop *ast.RangeStmt) bool {
	named := func(e ast.Expr) bool { return e != nil && types.ExprString(e) != "_" }
	return !named(loop.Key) && !named(loop.Value) || len(loop.Body.List) > 0 && mo.onlyCollects(loop, loop.Body.List) && !mo.hasSideEffects(loop.Body)
}

// hasSideEffects reports whether a call in body changes something, draws a random
// number or makes an object: sorting the results would not undo its order.
func (mo *mapOrder) hasSideEffects(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		c := mo.code.CallAt(n)
		if c == nil || c.Builtin == "append" {
			continue
		}
		if len(mo.effects.ofCall(c).Writes) > 0 || c.Func != nil && known.Func(c.Func).Creates {
			return true
		}
	}
	return false
}

// onlyCollects reports whether body only appends, to slices that are sorted after loop.
func (mo *mapOrder) onlyCollects(loop *ast.RangeStmt, body []ast.Stmt) bool {
	return !slices.ContainsFunc(body, func(s ast.Stmt) bool {
		switch s := s.(type) {
		case *ast.IfStmt:
			// A test of the slice's length would stop at the first few entries.
			return s.Init != nil || s.Else != nil || mo.testsLength(s.Cond) || !mo.onlyCollects(loop, s.Body.List)
		case *ast.BranchStmt:
			return s.Tok != token.CONTINUE || s.Label != nil
		case *ast.AssignStmt:
			c := mo.code.CallAt(s.Rhs[0])
			return len(s.Lhs) != 1 || c == nil || c.Builtin != "append" || !mo.sortedAfter(s.Lhs[0], loop)
		}
		return true
	})
}

// testsLength reports whether cond takes the length of a local variable.
func (mo *mapOrder) testsLength(cond ast.Expr) bool {
	for n := range ast.Preorder(cond) {
		if c := mo.code.CallAt(n); c != nil && c.Builtin == "len" && mo.code.Local(c.Args[0]) != nil {
			return true
		}
	}
	return false
}

// sortedAfter reports whether a call after n, in the same function, sorts list.
func (mo *mapOrder) sortedAfter(list ast.Expr, n ast.Node) bool {
	for later := range mo.code.Enclosing(n).Nodes() {
		c := mo.code.CallAt(later)
		if later.Pos() < n.End() || c == nil || c.Func == nil || len(c.Args) == 0 {
			continue
		}
		arg := c.Args[0]
		if conversion := mo.code.CallAt(arg); conversion != nil && mo.code.Info.Types[conversion.Fun].IsType() {
			arg = conversion.Args[0]
		}
		if known.Sorts(c.Func) && types.ExprString(arg) == types.ExprString(list) {
			return true
		}
	}
	return false
}

// showsInIterator reports whether c makes an iterator over a map whose order can show.
func (mo *mapOrder) showsInIterator(c *flow.Call) bool {
	if key := c.Key(); key != "maps.Keys" && key != "maps.Values" && key != "maps.All" {
		return false
	}
	if loop, ok := mo.code.Parent(c.CallExpr).(*ast.RangeStmt); ok {
		return !mo.isHiddenBy(loop)
	}
	switch outer := mo.code.PassedTo(c.CallExpr); outer.Key() {
	case "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc", "maps.Collect", "maps.Insert":
		return false
	case "slices.Collect", "slices.AppendSeq":
		s, ok := mo.code.Parent(outer.CallExpr).(*ast.AssignStmt)
		return !ok || !mo.sortedAfter(s.Lhs[0], s)
	}
	return true
}
