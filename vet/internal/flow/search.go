package flow

import (
	"go/ast"
	"strings"
)

// A Reach is a definition that a use can see.
type Reach struct {
	*Def
	// Marks holds the marked events that can come between the two.
	Marks []*Event
}

// Reaching returns the definitions that can give the part at path of the local
// variable id its value, or a part of that. Mark may be nil.
func (p *Package) Reaching(id *ast.Ident, path Path, mark func(*Event) bool) []Reach {
	v := p.Local(id)
	var found []Reach
	for f := p.Enclosing(id); f != nil && v != nil; f = f.Outer {
		use := f.At(id)
		if use == nil {
			break
		}
		defs := f.DefsOf(v)
		if len(defs) == 1 && mark == nil && f.Declares(v) && defs[0].Def.Path == "" {
			return append(found, Reach{Def: defs[0].Def})
		}
		replaces := func(e *Event) bool { return e.Def != nil && e.Def.Var == v && e.Def.replaces(path) }
		start := len(found)
		var marks []*Event
		open := use.back(func(e *Event) bool {
			if e.Def != nil && e.Def.Var == v && e.Def.overlaps(path) {
				found = append(found, Reach{Def: e.Def})
			} else if mark != nil && mark(e) {
				marks = append(marks, e)
			}
			return !replaces(e)
		})
		for _, m := range marks {
			m.back(func(e *Event) bool {
				for i := start; i < len(found); i++ {
					if found[i].Def == e.Def {
						found[i].Marks = append(found[i].Marks, m)
					}
				}
				return !replaces(e)
			})
		}
		if !open || f.Declares(v) {
			break
		}
	}
	return found
}

// Sole returns the one value that the local variable e can hold, or nil.
func (p *Package) Sole(e ast.Expr) *Def {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if defs := p.Reaching(id, "", nil); len(defs) == 1 && defs[0].Path == "" && defs[0].Expr != nil {
			return defs[0].Def
		}
	}
	return nil
}

func (d *Def) overlaps(path Path) bool {
	_, whole := path.Cut(d.Path)
	_, part := d.Path.Cut(path)
	return whole || part
}

// replaces reports whether nothing that was at path before d can be there after.
func (d *Def) replaces(path Path) bool {
	_, whole := path.Cut(d.Path)
	return whole && !d.weak && !strings.Contains(string(d.Path), string(Elem))
}

// back visits once each event that can come before e, going no further along a
// path where visit returns false. It reports whether it got to the function's start.
func (e *Event) back(visit func(*Event) bool) (open bool) {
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
		open = open || len(b.preds) == 0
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
	return open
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
