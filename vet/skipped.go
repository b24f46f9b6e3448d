package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// A field tagged - is zero after a load, so a tick that reads one differs between a
// peer that has just joined and the rest. The read is harmless if an OnLoad sets the
// field, if the function has just set it (scratch space), or if the value goes only to
// other such fields (an animation). An index's function has none of these excuses,
// since a write to the field does not bring the index up to date.

// skippedFields finds the reads and writes of fields tagged -.
type skippedFields struct{ code *flow.Package }

// at returns the field tagged - that n selects, if it does.
func (sf *skippedFields) at(n ast.Node) (flow.FieldRef, bool) {
	field, ok := flow.SelectedField(sf.code.Info, n)
	if !ok || !field.Path.Transient() {
		return flow.FieldRef{}, false
	}
	// The tag may be on an embedded struct that the field is promoted from.
	s := sf.code.Info.Selections[n.(*ast.SelectorExpr)]
	for i := range s.Index() {
		if field, _ = flow.FieldAt(s.Recv(), s.Index()[:i+1]); field.Path.Transient() {
			break
		}
	}
	return field, true
}

// setBy lists the keys of the fields tagged - that n may set: by assignment, in a
// literal, or by handing out the field's address or memory.
func (sf *skippedFields) setBy(n ast.Node) (keys []string) {
	if lit, ok := n.(*ast.CompositeLit); ok {
		for i := range lit.Elts {
			if field, ok := flow.LiteralField(sf.code.Info, lit, i); ok && field.Path.Transient() {
				keys = append(keys, field.Key())
			}
		}
	}
	if field, ok := sf.at(n); ok {
		whole := sf.code.WholeAccess(n.(ast.Expr))
		if sf.isAssigned(whole) || sf.isAddressed(whole) {
			keys = append(keys, field.Key())
		}
	}
	return keys
}

func (sf *skippedFields) isAssigned(e ast.Expr) bool {
	return slices.ContainsFunc(flow.AssignedBy(sf.code.Parent(e)), func(lhs ast.Expr) bool { return ast.Unparen(lhs) == e })
}

// isAddressed reports whether e's address is taken: by &, a method's call, or slicing an array.
func (sf *skippedFields) isAddressed(e ast.Expr) bool {
	switch parent := sf.code.Parent(e).(type) {
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SliceExpr:
		_, array := flow.CoreType(sf.code.Info.TypeOf(e)).(*types.Array)
		return array && ast.Unparen(parent.X) == e
	case *ast.SelectorExpr:
		c := sf.code.CallAt(sf.code.Parent(parent))
		return c != nil && len(c.Operands) > 0 && ast.Unparen(c.Operands[0].Expr) == e && c.Operands[0].Address
	}
	return false
}

// isOverwritten reports whether e gets a value that does not depend on its last one,
// or is emptied by e[:0] or clear(e).
func (sf *skippedFields) isOverwritten(e ast.Expr) bool {
	switch parent := sf.code.Parent(e).(type) {
	case *ast.SliceExpr:
		return isZero(sf.code.Info, parent.High)
	case *ast.CallExpr:
		return sf.code.CallAt(parent).Builtin == "clear"
	case *ast.AssignStmt:
		if parent.Tok != token.ASSIGN || !sf.isAssigned(e) {
			return false
		}
		for _, rhs := range parent.Rhs {
			for n := range ast.Preorder(rhs) {
				if use, ok := n.(*ast.SelectorExpr); ok && types.ExprString(use) == types.ExprString(e) && !sf.isEmptied(use) {
					return false
				}
			}
		}
		return true
	case *ast.SelectorExpr:
		return (parent.Sel.Name == "Reset" || parent.Sel.Name == "Clear") && sf.code.CallAt(sf.code.Parent(parent)) != nil
	}
	return false
}

func (sf *skippedFields) isEmptied(e ast.Expr) bool {
	s, ok := sf.code.Parent(e).(*ast.SliceExpr)
	return ok && isZero(sf.code.Info, s.High)
}

// isScratch reports whether the function around read overwrites the field there or earlier.
func (sf *skippedFields) isScratch(read ast.Expr, field flow.FieldRef) bool {
	for n := range ast.Preorder(sf.code.Outermost(read).Body) {
		if other, ok := sf.at(n); ok && other.Var == field.Var && n.Pos() <= read.Pos() {
			if sf.isOverwritten(n.(ast.Expr)) && (n == read || !sf.isAssigned(n.(ast.Expr)) || sf.code.Parent(n).End() <= read.Pos()) {
				return true
			}
		}
	}
	return false
}

// onlyFeedsSkipped reports whether the statement around read changes nothing but fields tagged -.
func (sf *skippedFields) onlyFeedsSkipped(read ast.Expr) bool {
	for n := range sf.code.Ancestors(read) {
		if s, ok := n.(ast.Stmt); ok {
			return sf.onlySetsSkipped(s)
		}
	}
	return false
}

func (sf *skippedFields) onlySetsSkipped(s ast.Stmt) bool {
	switch s := s.(type) {
	case nil:
		return true
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !sf.onlySetsSkipped(s) })
	case *ast.IfStmt:
		return sf.onlySetsSkipped(s.Init) && sf.onlySetsSkipped(s.Body) && sf.onlySetsSkipped(s.Else)
	case *ast.AssignStmt, *ast.IncDecStmt:
		return !slices.ContainsFunc(flow.AssignedBy(s), func(lhs ast.Expr) bool {
			// To follow a pointer or index a slice is to rely on what the field holds.
			a := sf.code.Access(lhs)
			return !a.Path.Transient() || a.Indirect && a.Pointer.Transient()
		})
	case *ast.ExprStmt:
		// A method of the field itself, as in c.anim.Advance().
		c := sf.code.CallAt(s.X)
		return c != nil && len(c.Operands) > 0 && c.Operands[0].Address && c.Operands[0].Access.Path.Transient() && !c.Operands[0].Access.Pointer.Transient() &&
			!slices.ContainsFunc(c.Args, func(arg ast.Expr) bool { return containsType(sf.code.Info.TypeOf(arg), isReference) })
	}
	return false
}

func (hf *hazardFinder) skippedReads(n ast.Node) (found []hazard) {
	field, ok := hf.skipped.at(n)
	if !ok {
		return nil
	}
	read, name := n.(ast.Expr), field.Var.Name()
	if owner := symbol.Named(field.Owner); owner != nil {
		name = owner.Obj().Name() + "." + name
	}
	if !hf.skipped.isAssigned(read) {
		found = append(found, hf.in(inIndex, n, "an index's function reads "+name+", which is tagged - and so can change unseen",
			"remove the tag, or work the keys out from other fields"))
	}
	if !hf.skipped.isScratch(read, field) && !hf.skipped.onlyFeedsSkipped(read) {
		h := hf.in(inTick, n, name+" is tagged - and no OnLoad sets it, so it is zero after a load", "remove the tag, or rebuild the field in OnLoad")
		h.Unless = setOnLoadExcuse(field.Key())
		found = append(found, h)
	}
	return found
}
