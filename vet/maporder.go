package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

const followsMapOrder = "follows map order, which differs on each run"

func (p *program) mendMapOrder(m ast.Expr) string {
	if t, ok := flow.Core(p.Info.TypeOf(m)).(*types.Map); ok {
		if key, ok := flow.Core(t.Key()).(*types.Basic); !ok || key.Info()&types.IsOrdered == 0 {
			return "range over slices.SortedFunc(maps.Keys(" + text(m) + "), compare), comparing handles by ID, or keep a slice"
		}
	}
	return "range over slices.Sorted(maps.Keys(" + text(m) + ")), or keep a slice"
}

// rangesInMapOrder reports whether loop goes over a map and the order can show.
// It cannot where the loop only counts, or only fills slices that are then sorted.
func (p *program) rangesInMapOrder(loop *ast.RangeStmt) bool {
	_, isMap := flow.Core(p.Info.TypeOf(loop.X)).(*types.Map)
	return isMap && !p.orderIsLost(loop)
}

func (p *program) orderIsLost(loop *ast.RangeStmt) bool {
	named := func(e ast.Expr) bool { return e != nil && types.ExprString(e) != "_" }
	return !named(loop.Key) && !named(loop.Value) || len(loop.Body.List) > 0 && p.onlyCollects(loop, loop.Body.List) && !p.hasEffects(loop.Body)
}

// hasEffects reports whether a call in body changes something, draws a random
// number or makes an object: sorting the results would not undo its order.
func (p *program) hasEffects(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		c := p.callAt(n)
		if c == nil || c.builtin == "append" {
			continue
		}
		if len(p.effectsOf(c).Writes) > 0 || c.fn != nil && pathOf(c.fn) == biotaPath && slices.Contains(makers, c.fn.Name()) {
			return true
		}
	}
	return false
}

func (p *program) onlyCollects(loop *ast.RangeStmt, body []ast.Stmt) bool {
	return !slices.ContainsFunc(body, func(s ast.Stmt) bool {
		switch s := s.(type) {
		case *ast.IfStmt:
			// A test of the slice's length would stop at the first few entries.
			return s.Init != nil || s.Else != nil || p.measures(s.Cond) || !p.onlyCollects(loop, s.Body.List)
		case *ast.BranchStmt:
			return s.Tok != token.CONTINUE || s.Label != nil
		case *ast.AssignStmt:
			c := p.callAt(s.Rhs[0])
			return len(s.Lhs) != 1 || c == nil || c.builtin != "append" || !p.sortedAfter(s.Lhs[0], loop)
		}
		return true
	})
}

func (p *program) measures(cond ast.Expr) bool {
	for n := range ast.Preorder(cond) {
		if c := p.callAt(n); c != nil && c.builtin == "len" && p.Local(c.Args[0]) != nil {
			return true
		}
	}
	return false
}

// sortedAfter reports whether a call after n, in the same function, sorts list.
func (p *program) sortedAfter(list ast.Expr, n ast.Node) bool {
	for later := range p.Enclosing(n).Nodes() {
		c := p.callAt(later)
		if later.Pos() < n.End() || c == nil || c.fn == nil || len(c.Args) == 0 {
			continue
		}
		sorts := strings.HasPrefix(c.key(), "slices.Sort") || pathOf(c.fn) == "sort"
		arg := c.Args[0]
		if conversion := p.callAt(arg); conversion != nil && p.Info.Types[conversion.Fun].IsType() {
			arg = conversion.Args[0]
		}
		if sorts && standardEffects(c.fn) == writesFirst && types.ExprString(arg) == types.ExprString(list) {
			return true
		}
	}
	return false
}

// yieldsInMapOrder reports whether c makes an iterator over a map whose order can show.
func (p *program) yieldsInMapOrder(c *call) bool {
	if key := c.key(); key != "maps.Keys" && key != "maps.Values" && key != "maps.All" {
		return false
	}
	if loop, ok := p.Parent(c.CallExpr).(*ast.RangeStmt); ok {
		return !p.orderIsLost(loop)
	}
	switch outer := p.passedTo(c.CallExpr); outer.key() {
	case "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc", "maps.Collect", "maps.Insert":
		return false
	case "slices.Collect", "slices.AppendSeq":
		s, ok := p.Parent(outer.CallExpr).(*ast.AssignStmt)
		return !ok || !p.sortedAfter(s.Lhs[0], s)
	}
	return true
}
