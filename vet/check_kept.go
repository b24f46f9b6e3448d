package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

const keptAdvice = "keep the handle instead, and call Read or Write again"

// keptCheck reports pointers to objects that outlive a boundary.
type keptCheck struct {
	*program
	out *reporter
	// staleTracer also marks stale pointers, and so has a cache of its own.
	staleTracer *tracer
	// reported holds the pairs of a pointer's source and a boundary that have a finding.
	reported map[[2]ast.Node]bool
}

func checkKept(p *program, out *reporter) {
	c := &keptCheck{p, out, p.effects.newTracer(), map[[2]ast.Node]bool{}}
	c.staleTracer.findStale = true
	for n := range c.code.Nodes {
		c.storedInGlobal(n)
		c.storedInField(n)
		switch n := n.(type) {
		case *ast.RangeStmt:
			c.boundaryInLoop(n)
		case *ast.Ident:
			c.useAfterBoundary(n)
		}
	}
}

// useAfterBoundary reports the first use of a pointer after each boundary.
func (c *keptCheck) useAfterBoundary(id *ast.Ident) {
	for _, o := range c.staleUses(id) {
		if pair := [2]ast.Node{o.site, o.stale.CallExpr}; !c.reported[pair] {
			c.reported[pair] = true
			c.out.report(id, fmt.Sprintf("%s holds a pointer from %s (line %d) and is used after %s (line %d), which ends that pointer's life: %s",
				id.Name, o.Name, c.names.line(o.site), c.boundaryName(o.stale, o.World), c.names.line(o.stale), keptAdvice))
		}
	}
}

func (c *keptCheck) boundaryName(at *flow.Call, world string) string {
	return c.boundaries.describe(at, c.boundaries.nameAt(at.CallExpr, world))
}

// staleUses lists the stale pointers that the expression starting at id dereferences or passes on.
func (c *keptCheck) staleUses(id *ast.Ident) (stale []origin) {
	if c.code.Info.Uses[id] == nil || c.code.Local(id) == nil {
		return nil
	}
	var e ast.Expr = id
	for {
		parent, _ := c.code.Parent(e).(ast.Expr)
		if cmp, ok := parent.(*ast.BinaryExpr); ok && (cmp.Op == token.EQL || cmp.Op == token.NEQ) {
			break
		}
		if slices.Contains(flow.AssignedBy(c.code.Parent(e)), e) || c.code.CallAt(parent) != nil && c.code.CallAt(parent).Builtin == "len" {
			break
		}
		// The cheap trace rules out nearly every variable.
		if slices.ContainsFunc(c.tracer.origins(e), origin.isPointer) {
			stale = union(stale, filter(c.staleTracer.origins(e), func(o origin) bool { return o.stale != nil && o.isPointer() && o.Path == "" })...)
		}
		if parent == nil || c.code.Access(parent).Base != id {
			break
		}
		e = parent
	}
	return stale
}

func (c *keptCheck) storedInGlobal(n ast.Node) {
	for _, w := range c.tracer.storesInGlobals(n) {
		if w.isPointer() {
			problem := "the global " + exprText(w.target) + " keeps a pointer"
			if w.via != nil {
				problem = exprText(w.via.Fun) + " stores in a global a pointer"
			}
			c.out.report(w.target, fmt.Sprintf("%s from %s (line %d), which is good only until the next boundary: %s", problem, w.Name, c.names.line(w.site), keptAdvice))
			return
		}
	}
}

// storedInField reports a pointer stored in a struct that outlives a boundary. A
// struct that only serves one step, such as a spatial grid, may hold pointers.
func (c *keptCheck) storedInField(n ast.Node) {
	var stored []write
	var structType *types.Named
	if lit, ok := n.(*ast.CompositeLit); ok {
		if structType = symbol.Named(c.code.Info.TypeOf(lit)); c.boundaryMethod(structType) != nil {
			for _, e := range lit.Elts {
				for _, o := range c.tracer.origins(flow.ElementValue(e)) {
					stored = append(stored, write{origin: o, target: e})
				}
			}
		}
	} else {
		stored = c.tracer.assignedValues(n, func(lhs ast.Expr) bool {
			a := c.code.Access(lhs)
			if v := c.code.Local(a.Base); v != nil && a.Path != "" && c.boundaryMethod(symbol.Named(v.Type())) != nil {
				structType = symbol.Named(v.Type())
				return true
			}
			return false
		})
	}
	for _, w := range stored {
		// Rebuilding a list each frame is common, and safe.
		if w.isPointer() && w.Path == "" {
			c.out.report(w.target, fmt.Sprintf("a field of %s keeps a pointer from %s (line %d), but its method %s crosses a boundary, which ends that pointer's life: %s",
				structType.Obj().Name(), w.Name, c.names.line(w.site), c.boundaryMethod(structType).Name(), keptAdvice))
			return
		}
	}
}

// boundaryMethod returns a method of t that crosses a boundary, or nil.
func (c *keptCheck) boundaryMethod(t *types.Named) *types.Func {
	if t != nil {
		for m := range t.Methods() {
			if len(c.effects.ofKey(symbol.PkgPath(m), symbol.FuncKey(m)).Boundaries) > 0 {
				return m
			}
		}
	}
	return nil
}

// boundaryInLoop reports a boundary after which a loop over objects would go on, and panic.
func (c *keptCheck) boundaryInLoop(loop *ast.RangeStmt) {
	iterator := c.code.CallAt(loop.X)
	if iterator == nil || iterator.Func == nil || symbol.PkgPath(iterator.Func) != known.BiotaPath {
		return
	}
	for _, o := range c.tracer.origins(loop.X) {
		for n := range flow.Shallow(loop.Body) {
			at := c.code.Enclosing(loop).At(n)
			if at == nil || c.boundaries.nameAt(n, o.World) == "" {
				continue
			}
			at.Forward(func(e *flow.Event) bool {
				if e.Node == loop {
					c.out.report(n, fmt.Sprintf("%s is a boundary, and the loop over %s (line %d) panics when it goes on after one: move it after the loop, or collect the handles first",
						c.boundaryName(c.code.CallAt(n), o.World), o.Name, c.names.line(loop)))
				}
				return e.Node != loop && e.Node != iterator.CallExpr
			}, nil)
		}
	}
}
