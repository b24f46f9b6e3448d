package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// A write changes, or stores, something with a known origin.
type write struct {
	origin
	// target is what is assigned to, or the argument that via acts on or calls.
	target ast.Expr
	via    *flow.Call
}

// writes lists the memory that n itself changes, by assignment or by a call.
func (t *tracer) writes(n ast.Node) (found []write) {
	for _, lhs := range flow.AssignedBy(n) {
		for _, o := range t.memoryOf(t.code.Access(lhs)) {
			found = append(found, write{o, lhs, nil})
		}
	}
	if expr, ok := n.(*ast.CallExpr); ok {
		c := t.code.CallAt(expr)
		for _, changed := range t.effects.ofCall(c).Writes {
			for _, o := range ofWholeValue(t.argument(c, changed)) {
				found = append(found, write{o, c.Operands[changed.Param].Expr, c})
			}
		}
		found = append(found, t.callbackWrites(c)...)
	}
	return found
}

// callbackWrites lists what the declared functions that c is given change, of what c
// calls them with. The writes of a literal are found in its body.
func (t *tracer) callbackWrites(c *flow.Call) (found []write) {
	given := t.effects.ofCall(c).CallbackArgs
	if len(given) == 0 {
		return nil
	}
	for i, op := range c.Operands {
		id, _ := ast.Unparen(op.Expr).(*ast.Ident)
		sel, _ := ast.Unparen(op.Expr).(*ast.SelectorExpr)
		if sel != nil {
			id = sel.Sel
		}
		fn, ok := t.code.Info.Uses[id].(*types.Func)
		if !ok {
			continue
		}
		for _, changed := range t.effects.ofKey(symbol.PkgPath(fn), symbol.FuncKey(fn.Origin())).Writes {
			// A method value's receiver is not among its arguments.
			if s := t.code.Info.Selections[sel]; s != nil && s.Kind() == types.MethodVal {
				changed.Param--
			}
			for _, o := range ofWholeValue(project(t.inCaller(c, given), indexStep(i)+indexStep(changed.Param)+changed.From)) {
				found = append(found, write{o, op.Expr, c})
			}
		}
	}
	return found
}

// assignedValues lists the values that n assigns to the wanted targets.
func (t *tracer) assignedValues(n ast.Node, wanted func(lhs ast.Expr) bool) (found []write) {
	var lhs, rhs []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		lhs, rhs = n.Lhs, n.Rhs
	case *ast.ValueSpec:
		for _, name := range n.Names {
			lhs = append(lhs, name)
		}
		rhs = n.Values
	}
	for i, target := range lhs {
		if len(rhs) == 0 || !wanted(target) {
			continue
		}
		var stored []origin
		if len(rhs) == len(lhs) {
			stored = t.origins(rhs[i])
		} else {
			stored = t.result(rhs[0], i)
		}
		if entry, ok := ast.Unparen(target).(*ast.IndexExpr); ok {
			if _, isMap := t.code.Info.TypeOf(entry.X).Underlying().(*types.Map); isMap {
				stored = union(stored, t.origins(entry.Index)...)
			}
		}
		for _, o := range stored {
			found = append(found, write{o, target, nil})
		}
	}
	return found
}

// storesInGlobals lists the values that n itself leaves in a package-level variable.
func (t *tracer) storesInGlobals(n ast.Node) []write {
	found := t.assignedValues(n, func(lhs ast.Expr) bool {
		return slices.ContainsFunc(t.memoryOf(t.code.Access(lhs)), func(o origin) bool { return o.Kind == fromGlobal })
	})
	if expr, ok := n.(*ast.CallExpr); ok {
		c := t.code.CallAt(expr)
		for _, kept := range t.effects.ofCall(c).StoresInGlobal {
			for _, o := range t.argument(c, kept) {
				found = append(found, write{o, c.Operands[kept.Param].Expr, c})
			}
		}
	}
	// A copy of what a parameter points at is not the parameter.
	return slices.DeleteFunc(found, func(w write) bool { return w.Loaded && w.From == "" })
}
