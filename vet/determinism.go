package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// A fault is something that would make a game differ between runs or machines,
// if its logic reached it.
type fault struct {
	What, Mend, Where string
	site              ast.Node
	// fusable is set if site is a product, which a conversion mends.
	fusable bool
}

const (
	startsGoroutine = "starts a goroutine, whose timing differs on each run"
	mendGoroutine   = "do the work in the step itself, or outside it and pass the result in as an input"
)

func checkDeterminism(c *check) {
	if !c.self.UsesBiota {
		return
	}
	var roots []string
	for _, s := range c.all {
		roots = append(roots, s.Roots...)
	}
	withLedger[reportedFaults](c, func(first func(string) bool) {
		flagged := map[ast.Node]bool{}
		for _, v := range c.reach(append(roots, gameRoots...), func(e edge) bool { return !e.Excused }) {
			for _, f := range v.Faults {
				if !first(v.in.Module + " " + f.Where + " " + f.What + f.Mend) {
					continue
				}
				route := " [game logic: " + v.route() + "]"
				if c.Holds(f.site) {
					c.report(f.site, f.What+": "+f.Mend+route, c.fixes(f)...)
					continue
				}
				// One finding is enough to say that a call into another module is unfit.
				if at := c.anchor(v); v.in.Module == c.self.Module || !flagged[at] {
					flagged[at] = true
					c.report(at, fmt.Sprintf("this leads to %s, where %s: %s%s", c.located(v.in, f.Where), f.What, f.Mend, route))
				}
			}
		}
	})
}

// located makes a position from another module's summary unambiguous.
func (p *program) located(in *summary, where string) string {
	if in.Module == p.self.Module {
		return where
	}
	return in.Module + "/" + where
}

// faultsAt lists the faults of n itself that no comment silences.
func (p *program) faultsAt(n ast.Node) []fault {
	var found []fault
	note := func(at ast.Node, what, mend string) {
		found = append(found, fault{What: what, Mend: mend, Where: p.where(at), site: at})
	}
	switch n := n.(type) {
	case *ast.GoStmt:
		note(n, "the go statement "+startsGoroutine, mendGoroutine)
	case *ast.SelectStmt:
		if len(n.Body.List) > 1 {
			note(n, "select depends on the timing of other goroutines", "read the channel outside the step and pass the result in as an input")
		}
	case *ast.RangeStmt:
		if p.rangesInMapOrder(n) {
			note(n, "the loop over "+text(n.X)+" "+followsMapOrder, p.mendMapOrder(n.X))
		}
	case *ast.CallExpr:
		if p.yieldsInMapOrder(p.callAt(n)) {
			note(n, text(n)+" "+followsMapOrder, p.mendMapOrder(n.Args[0]))
		}
	case *ast.Ident:
		if fn, ok := p.Info.Uses[n].(*types.Func); ok {
			if what, mend := hazard(fn); what != "" {
				note(p.withQualifier(n), what, mend)
			}
		}
	}
	for _, w := range p.tracer.writes(n) {
		if w.Kind == fromGlobal {
			what, mend := globalWrite(w)
			note(w.target, what, mend)
		}
	}
	found = append(found, p.fusions(n)...)
	return slices.DeleteFunc(found, func(f fault) bool { return p.silenced(f.site, determinismName) })
}

// withQualifier returns pkg.Name for Name.
func (p *program) withQualifier(id *ast.Ident) ast.Expr {
	if sel, ok := p.Parent(id).(*ast.SelectorExpr); ok && sel.Sel == id {
		return sel
	}
	return id
}

func globalWrite(w write) (what, mend string) {
	what, mend = "the assignment", "keep it in the world, in an object or a singleton; scratch space can be a service"
	if w.via != nil {
		what = text(w.via.Fun)
		if w.via.fn != nil && isRand(pathOf(w.via.fn)) {
			mend = "use w.Rand(), which is part of the world"
		}
	}
	return fmt.Sprintf("%s changes the global %s, which no snapshot or save holds", what, w.Name), mend
}
