package flow

import (
	"go/ast"
	"strings"
)

// Reaching definitions are found on demand, by walking the control-flow graph
// backward from a use until a definition replaces the value. A walk visits each
// block once. If it gets to the start of a literal, it goes on in the outer function.

// A ReachingDef is a definition that a use can see.
type ReachingDef struct {
	*Def
	// Marks holds the marked events that can come between the two.
	Marks []*Event
}

// ReachingDefs returns the definitions that can give the part at path of the local
// variable id its value, or a part of that. Mark may be nil.
func (p *Package) ReachingDefs(id *ast.Ident, path Path, mark func(*Event) bool) []ReachingDef {
	v := p.Local(id)
	var found []ReachingDef
	for f := p.Enclosing(id); f != nil && v != nil; f = f.Outer {
		use := f.At(id)
		if use == nil {
			break
		}
		defs := f.DefsOf(v)
		if len(defs) == 1 && mark == nil && f.Declares(v) && defs[0].Def.Path == "" {
			return append(found, ReachingDef{Def: defs[0].Def})
		}
		replaces := func(e *Event) bool { return e.Def != nil && e.Def.Var == v && e.Def.replaces(path) }
		start := len(found)
		var marks []*Event
		reachesEntry := use.backward(func(e *Event) bool {
			if e.Def != nil && e.Def.Var == v && e.Def.Path.Overlaps(path) {
				found = append(found, ReachingDef{Def: e.Def})
			} else if mark != nil && mark(e) {
				marks = append(marks, e)
			}
			return !replaces(e)
		})
		for _, m := range marks {
			m.backward(func(e *Event) bool {
				for i := start; i < len(found); i++ {
					if found[i].Def == e.Def {
						found[i].Marks = append(found[i].Marks, m)
					}
				}
				return !replaces(e)
			})
		}
		if !reachesEntry || f.Declares(v) {
			break
		}
	}
	return found
}

// UniqueDef returns the one value that the local variable e can hold, or nil.
func (p *Package) UniqueDef(e ast.Expr) *Def {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if defs := p.ReachingDefs(id, "", nil); len(defs) == 1 && defs[0].Path == "" && defs[0].Expr != nil {
			return defs[0].Def
		}
	}
	return nil
}

// LaterUses lists the uses of the local variable id that can come after this one,
// while the part at path still has the value that it has here.
func (p *Package) LaterUses(id *ast.Ident, path Path) (uses []*ast.Ident) {
	v, f := p.Local(id), p.Enclosing(id)
	for f != nil && !f.Declares(v) {
		f = f.Outer
	}
	if f == nil || f.At(id) == nil {
		return nil
	}
	f.At(id).Forward(func(e *Event) bool {
		if e.Def != nil {
			return e.Def.Var != v || !e.Def.replaces(path)
		}
		if use, ok := e.Node.(*ast.Ident); ok && p.Local(use) == v {
			uses = append(uses, use)
		}
		return true
	}, nil)
	return uses
}

// replaces reports whether nothing that was at path before d can be there after.
func (d *Def) replaces(path Path) bool {
	_, whole := path.Cut(d.Path)
	return whole && !d.weak && !strings.Contains(string(d.Path), string(Elem))
}

// backward visits once each event that can come before e, going no further along a
// path where visit returns false. It reports whether it got to the function's start.
func (e *Event) backward(visit func(*Event) bool) (reachesEntry bool) {
	seen := map[*block]bool{}
	var walk func(b *block, from, to int)
	walk = func(b *block, from, to int) {
		for i := from - 1; i >= to; i-- {
			if !visit(b.events[i]) {
				return
			}
		}
		if to > 0 {
			return
		}
		reachesEntry = reachesEntry || len(b.preds) == 0
		for _, pred := range b.preds {
			if seen[pred] {
				continue
			}
			seen[pred] = true
			if pred == e.block && e.index > 0 {
				walk(pred, len(pred.events), e.index)
			} else {
				walk(pred, len(pred.events), 0)
			}
		}
	}
	walk(e.block, e.index, 0)
	return reachesEntry
}

// Forward visits the events that can come after e, going no further along a path
// where visit returns false. It takes a branch only if possible, which may be
// nil, allows its condition that value.
func (e *Event) Forward(visit func(*Event) bool, possible func(cond ast.Expr, value bool) bool) {
	seen := map[*block]bool{}
	var walk func(b *block, from int)
	walk = func(b *block, from int) {
		for _, next := range b.events[from:] {
			if !visit(next) {
				return
			}
		}
		for i, succ := range b.succs {
			if !seen[succ] && (b.cond == nil || possible == nil || possible(b.cond, i == 0)) {
				seen[succ] = true
				walk(succ, 0)
			}
		}
	}
	walk(e.block, e.index+1)
}
