package vet

import "go/ast"

// typeArgCheck reports type arguments that biota would refuse at run time.
type typeArgCheck struct {
	*program
	out *reporter
}

func checkTypeArgs(p *program, out *reporter) {
	if c := (&typeArgCheck{p, out}); p.summaries.own.UsesBiota {
		c.wrongKinds()
		c.missingRegistrations()
	}
}

// wrongKinds reports the type arguments that no schema could make right.
func (c *typeArgCheck) wrongKinds() {
	for n := range c.code.Nodes {
		if id, ok := n.(*ast.Ident); ok {
			for _, arg := range typeArgsAt(c.code, c.effects, id) {
				if problem := typeArgProblem(c.names, arg); problem != "" {
					c.out.report(c.code.WithQualifier(id), problem)
				}
			}
		}
	}
}

// missingRegistrations reports the types that this package's code needs and nothing
// registers. It waits for a package that can see the whole schema.
func (c *typeArgCheck) missingRegistrations() {
	oncePerProgram[reportedTypes](c.out.pass, func(first func(string) bool) {
		if !c.registrations.seesWholeSchema() {
			return
		}
		var start []string
		for _, n := range c.summaries.own.Nodes {
			start = append(start, n.Key)
		}
		stored := holdersOfState(c.summaries)
		for _, v := range c.graph.reachable(append(start, tickRoot), func(edge) bool { return true }) {
			for _, use := range v.TypeUses {
				problem := c.registrations.problem(use, stored)
				switch {
				case problem == "" || !first(v.in.Module+" "+use.Position+" "+use.Type):
				case c.code.Contains(use.site):
					c.out.report(use.site, problem)
				default:
					c.out.report(c.graph.reportSite(v), "this leads to "+c.names.positionIn(v.in, use.Position)+", where "+problem)
				}
			}
		}
	})
}
