package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
)

const mendKept = "keep the handle instead, and call Read or Write again"

func checkKept(c *check) {
	aging := c.newTracer()
	aging.boundaries = true
	reported := map[[2]ast.Node]bool{}
	for n := range c.syntax {
		c.keptInGlobal(n)
		c.keptInField(n)
		switch n := n.(type) {
		case *ast.RangeStmt:
			c.loopResumes(n)
		case *ast.Ident:
			for _, o := range c.staleUses(aging, n) {
				if pair := [2]ast.Node{o.site, o.stale.CallExpr}; !reported[pair] {
					reported[pair] = true
					c.report(n, fmt.Sprintf("%s holds a pointer from %s (line %d) and is used after %s (line %d), which ends that pointer's life: %s",
						n.Name, o.Name, c.line(o.site), c.boundaryName(o.stale, o.World), c.line(o.stale), mendKept))
				}
			}
		}
	}
}

func (c *check) boundaryName(at *call, world string) string {
	name := c.crossing(at.CallExpr, world)
	if at.fn != nil && at.fn.Name() == name {
		return name
	}
	return fmt.Sprintf("the %s in %s", name, text(at.Fun))
}

// staleUses lists the stale pointers that the expression starting at id follows or hands on.
func (c *check) staleUses(aging *tracer, id *ast.Ident) (stale []origin) {
	if c.Info.Uses[id] == nil || c.Local(id) == nil {
		return nil
	}
	var e ast.Expr = id
	for {
		parent, _ := c.Parent(e).(ast.Expr)
		if cmp, ok := parent.(*ast.BinaryExpr); ok && (cmp.Op == token.EQL || cmp.Op == token.NEQ) {
			break
		}
		if slices.Contains(assigned(c.Parent(e)), e) || c.callAt(parent) != nil && c.callAt(parent).builtin == "len" {
			break
		}
		// The cheap trace rules out nearly every variable.
		if slices.ContainsFunc(c.tracer.origins(e), origin.isPointer) {
			stale = union(stale, keep(aging.origins(e), func(o origin) bool { return o.stale != nil && o.isPointer() && o.Path == "" })...)
		}
		if parent == nil || c.Access(parent).Base != id {
			break
		}
		e = parent
	}
	return stale
}

func (c *check) keptInGlobal(n ast.Node) {
	for _, w := range c.tracer.storesInGlobals(n) {
		if w.isPointer() {
			what := "the global " + text(w.target) + " keeps a pointer"
			if w.via != nil {
				what = text(w.via.Fun) + " stores in a global a pointer"
			}
			c.report(w.target, fmt.Sprintf("%s from %s (line %d), which is good only until the next boundary: %s", what, w.Name, c.line(w.site), mendKept))
			return
		}
	}
}

// keptInField reports a pointer stored in a struct that outlives a boundary. A
// struct that only serves one step, such as a spatial grid, may hold pointers.
func (c *check) keptInField(n ast.Node) {
	var stored []write
	var holder *types.Named
	if lit, ok := n.(*ast.CompositeLit); ok {
		if holder = namedOf(c.Info.TypeOf(lit)); c.crosser(holder) != nil {
			for _, e := range lit.Elts {
				for _, o := range c.tracer.origins(elementValue(e)) {
					stored = append(stored, write{origin: o, target: e})
				}
			}
		}
	} else {
		stored = c.tracer.stores(n, func(lhs ast.Expr) bool {
			a := c.Access(lhs)
			if v := c.Local(a.Base); v != nil && a.Path != "" && c.crosser(namedOf(v.Type())) != nil {
				holder = namedOf(v.Type())
				return true
			}
			return false
		})
	}
	for _, w := range stored {
		// Rebuilding a list each frame is common, and safe.
		if w.isPointer() && w.Path == "" {
			c.report(w.target, fmt.Sprintf("a field of %s keeps a pointer from %s (line %d), but its method %s crosses a boundary, which ends that pointer's life: %s",
				holder.Obj().Name(), w.Name, c.line(w.site), c.crosser(holder).Name(), mendKept))
			return
		}
	}
}

// crosser returns a method of t that crosses a boundary, or nil.
func (c *check) crosser(t *types.Named) *types.Func {
	if t != nil {
		for m := range t.Methods() {
			if len(c.effectsOfKey(pathOf(m), funcKey(m)).Crosses) > 0 {
				return m
			}
		}
	}
	return nil
}

// loopResumes reports a boundary after which a loop over objects would go on, and panic.
func (c *check) loopResumes(loop *ast.RangeStmt) {
	lookup := c.callAt(loop.X)
	if lookup == nil || lookup.fn == nil || pathOf(lookup.fn) != biotaPath {
		return
	}
	for _, o := range c.tracer.origins(loop.X) {
		for n := range flow.Shallow(loop.Body) {
			at := c.Enclosing(loop).At(n)
			if at == nil || c.crossing(n, o.World) == "" {
				continue
			}
			at.Forward(func(e *flow.Event) bool {
				if e.Node == loop {
					c.report(n, fmt.Sprintf("%s is a boundary, and the loop over %s (line %d) panics when it goes on after one: move it after the loop, or collect the handles first",
						c.boundaryName(c.callAt(n), o.World), o.Name, c.line(loop)))
				}
				return e.Node != loop && e.Node != lookup.CallExpr
			}, nil)
		}
	}
}
