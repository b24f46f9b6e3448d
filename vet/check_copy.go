package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
)

// Assignment moves a Grid, List or Map: once either side changes, the other must not be
// used. The check reports an assignment after which both sides are in use. An original
// in a local variable is in use if control can reach another use of it. One in an
// object, a global or the caller's memory is in use unless the function goes on to
// overwrite it or to destroy an object.

// copyCheck reports copies of containers.
type copyCheck struct {
	*program
	out  *reporter
	uses containerUses
}

func checkCopies(p *program, out *reporter) {
	if !p.summaries.own.UsesBiota {
		return
	}
	c := &copyCheck{p, out, containerUses{p.code, p.effects}}
	for n := range p.code.Nodes {
		switch n := n.(type) {
		case *ast.RangeStmt:
			c.rangeValue(n)
		case *ast.CallExpr:
			c.call(c.code.CallAt(n))
		default:
			c.assignments(n)
		}
	}
}

const copyAdvice = "use a pointer to it, or biota.Copy for a second one"

func (c *copyCheck) report(at ast.Node, what string, t types.Type, advice string) {
	name := c.names.typeName(t)
	if !known.IsContainer(t) {
		for part := range stateParts(t, name) {
			if known.IsContainer(part.t) {
				name = "the container " + part.path
				break
			}
		}
	} else {
		name = "a " + name
	}
	c.out.report(at, fmt.Sprintf("%s copies %s, and the two share memory while both stay in use: %s", what, name, advice))
}

func (c *copyCheck) assignments(n ast.Node) {
	if lit, ok := n.(*ast.CompositeLit); ok && c.isOnlyLent(lit) {
		return
	}
	for _, a := range flow.Assignments(c.code, n) {
		e := ast.Unparen(flow.ElementValue(a.Value))
		if !holdsContainer(a.From) || !c.isUsed(c.code.AssignedTo(e)) || !c.staysInUse(e, c.code.Access(e)) {
			continue
		}
		verb := "assigning "
		if _, returns := n.(*ast.ReturnStmt); returns {
			verb = "returning "
		}
		c.report(e, verb+exprText(e), a.From, copyAdvice)
	}
}

// isOnlyLent reports whether a literal is part of an argument that its callee does not keep, as in Create.
func (c *copyCheck) isOnlyLent(e ast.Expr) bool {
	switch parent := c.code.Parent(e).(type) {
	case *ast.CompositeLit, *ast.KeyValueExpr, *ast.UnaryExpr:
		return c.isOnlyLent(parent.(ast.Expr))
	}
	call := c.code.PassedTo(e)
	return call != nil && !c.uses.hasBody(call) && !c.keeps(call, call.ParamIndex(e))
}

func (c *copyCheck) rangeValue(loop *ast.RangeStmt) {
	elem := flow.ElemType(c.code.Info.TypeOf(loop.X))
	if loop.Value != nil && holdsContainer(c.code.Info.TypeOf(loop.Value)) && elem != nil && c.isUsed(loop.Value) && c.staysInUse(loop.X, c.elements(loop.X)) {
		// A loop that stores each value back has moved it out and in again.
		for n := range flow.Shallow(loop.Body) {
			if entry, ok := n.(*ast.IndexExpr); ok && exprText(entry.X) == exprText(loop.X) && slices.Contains(flow.AssignedBy(c.code.Parent(n)), ast.Expr(entry)) {
				return
			}
		}
		c.report(loop.Value, "the loop's variable "+exprText(loop.Value), c.code.Info.TypeOf(loop.Value), "loop over the indexes, and point at each element")
	}
}

// elementCopiers copy the elements of each slice or map that they are given.
var elementCopiers = []string{"slices.Clone", "slices.Concat", "slices.Repeat", "maps.Clone"}

func (c *copyCheck) call(call *flow.Call) {
	for i, op := range call.Operands {
		e, t := ast.Unparen(op.Expr), c.code.Info.TypeOf(op.Expr)
		if i == 0 && len(call.Operands) > len(call.Args) {
			t = c.receiverType(call)
		}
		last := i == len(call.Operands)-1
		if last && (call.Builtin == "copy" || call.Builtin == "append" && call.Ellipsis.IsValid()) || slices.Contains(elementCopiers, call.Key()) {
			if elem := flow.ElemType(t); holdsContainer(elem) && c.staysInUse(e, c.elements(e)) {
				c.report(e, exprText(call.CallExpr), elem, "use biota.Copy")
			}
		} else if holdsContainer(t) && c.keeps(call, i) && c.staysInUse(e, c.operand(op)) {
			c.report(e, "passing "+exprText(e)+" to "+exprText(call.Fun)+" by value", t, copyAdvice)
		}
	}
}

// receiverType returns the type in which a method takes its receiver, which may be embedded.
func (c *copyCheck) receiverType(call *flow.Call) types.Type {
	return c.code.Info.Selections[ast.Unparen(call.Fun).(*ast.SelectorExpr)].Obj().(*types.Func).Signature().Recv().Type()
}

// operand returns what is copied of an operand that is passed by value.
func (c *copyCheck) operand(op flow.Operand) flow.Access {
	if _, pointer := flow.CoreType(c.code.Info.TypeOf(op.Expr)).(*types.Pointer); pointer && !op.Access.Indirect {
		return op.Access.Deref()
	}
	return op.Access
}

// keeps reports whether a callee uses the containers in its i'th operand. biota's
// functions make deep copies, and the standard library's only insert or print.
func (c *copyCheck) keeps(call *flow.Call, i int) bool {
	switch {
	case c.uses.hasBody(call):
		return slices.Contains(c.effects.ofCall(call).UsesContainers, call.ParamIndex(ast.Unparen(call.Operands[i].Expr)))
	case call.Builtin != "":
		return call.Builtin == "append" || call.Builtin == "new" && !c.code.Info.Types[call.Args[0]].IsType()
	}
	return call.Func == nil || isAbstract(call.Func) || call.Key() == "slices.Insert" || call.Key() == "slices.Replace"
}

// elements returns the access to the elements of an array, slice or map.
func (c *copyCheck) elements(e ast.Expr) flow.Access {
	if s, ok := ast.Unparen(e).(*ast.SliceExpr); ok {
		return c.elements(s.X)
	}
	a := c.code.Access(e)
	if _, array := flow.CoreType(c.code.Info.TypeOf(e)).(*types.Array); !array {
		a = a.Deref()
	}
	return a.Step(flow.Elem)
}

// isUsed reports whether the containers in a copy's destination, which may be nil, are used.
func (c *copyCheck) isUsed(to ast.Expr) bool {
	v := c.code.Local(to)
	if v == nil {
		return !isBlank(to)
	}
	return c.uses.inUse(c.code.Outermost(to), v)
}

// staysInUse reports whether the original at a, which the expression e copies, can be used afterwards.
func (c *copyCheck) staysInUse(e ast.Expr, a flow.Access) bool {
	if len(c.tracer.memoryOf(a)) > 0 {
		return !c.isGivenUp(e)
	}
	id, _ := a.Base.(*ast.Ident)
	return c.code.Local(a.Base) != nil && (!a.Indirect || !c.isGivenUp(e)) &&
		slices.ContainsFunc(c.code.LaterUses(id, a.Path), func(use *ast.Ident) bool { return c.uses.touches(use, a.Path) })
}

// isGivenUp reports whether the function around e overwrites it or something that holds
// it, there or further down, or may be done with the object that it is in.
func (c *copyCheck) isGivenUp(e ast.Expr) bool {
	f := c.code.Enclosing(e)
	if f == nil {
		return false
	}
	if s, ok := e.(*ast.SliceExpr); ok {
		e = s.X
	}
	text, base := types.ExprString(e), c.code.Access(e).Base
	holds := func(outer ast.Expr) bool {
		if star, ok := outer.(*ast.StarExpr); ok && types.ExprString(outer) != text {
			outer = star.X
		} else if c.code.Local(outer) != nil && c.code.Access(e).Indirect && !isSliceOrMap(c.code.Info.TypeOf(outer)) {
			return false // only a pointer is replaced
		}
		rest, ok := strings.CutPrefix(text, types.ExprString(outer))
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	_, looped := c.code.Parent(e).(*ast.RangeStmt)
	mayDie := !looped && c.code.Global(base) == nil
	for n := range f.Nodes() {
		if n.End() < e.End() {
			continue
		}
		if slices.ContainsFunc(flow.AssignedBy(n), holds) {
			return true
		}
		if call := c.code.CallAt(n); call != nil && (call.Builtin == "delete" && holds(call.Args[0]) || mayDie && known.Destroys(call)) {
			return true
		}
	}
	return known.IsHook(f, "OnDestroy") && c.code.Local(base) == f.Params[0]
}

func isSliceOrMap(t types.Type) bool {
	switch flow.CoreType(t).(type) {
	case *types.Slice, *types.Map:
		return true
	}
	return false
}
