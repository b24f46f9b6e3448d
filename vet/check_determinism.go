package vet

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/biota/biota/vet/internal/known"
)

// determinismCheck reports the hazards that game logic reaches in the call graph.
type determinismCheck struct {
	*program
	out *reporter
	// reported holds the places in this package that have a finding about another package.
	reported map[ast.Node]bool
}

func checkDeterminism(p *program, out *reporter) {
	if !p.summaries.own.UsesBiota {
		return
	}
	c := &determinismCheck{p, out, map[ast.Node]bool{}}
	excused := p.graph.excuses()
	oncePerProgram[reportedHazards](out.pass, func(first func(string) bool) {
		for s := range scopeCount {
			for _, v := range p.graph.reachable(roots[s], func(e edge) bool { return !e.Exempt }) {
				for _, h := range v.Hazards {
					applies := h.Scope == s && !excused[h.Unless] && (!h.AtEntry || v.isEntry())
					if applies && first(v.in.Module+" "+h.Position+" "+h.Problem+h.Advice) {
						c.report(v, h)
					}
				}
			}
		}
	})
	c.unstableState()
}

// unstableState reports the fields of registered types whose checksums cannot be relied on.
func (c *determinismCheck) unstableState() {
	for n := range c.code.Nodes {
		id, _ := n.(*ast.Ident)
		for _, t := range c.registrations.registeredAt(id) {
			for part := range stateParts(t, c.names.typeName(t)) {
				if problem, advice := known.UnstableState(part.t); problem != "" {
					c.out.report(c.code.WithQualifier(id),
						fmt.Sprintf("%s is a %s, %s: %s, or tag the field `biota:\"-\"`", part.path, c.names.typeName(part.t), problem, advice))
				}
			}
		}
	}
}

// report reports h where it is or, if that is in another package, at the call that leads to it.
func (c *determinismCheck) report(v *visit, h hazard) {
	message := h.Problem + ": " + h.Advice + " [game logic: " + v.route() + "]"
	if c.code.Contains(h.site) {
		c.out.report(h.site, message, c.suggestedFixes(h)...)
		return
	}
	// One finding is enough to say that a call into another module is not deterministic.
	if at := c.graph.reportSite(v); v.in.Module == c.summaries.own.Module || !c.reported[at] {
		c.reported[at] = true
		c.out.report(at, "this leads to "+c.names.positionIn(v.in, h.Position)+", where "+message)
	}
}

// suggestedFixes offers the conversion that rounds a product, where its type needs no import.
func (c *determinismCheck) suggestedFixes(h hazard) []analysis.SuggestedFix {
	product, ok := h.site.(*ast.BinaryExpr)
	if !ok || !h.isProduct {
		return nil
	}
	t := c.code.Info.TypeOf(product)
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != c.names.pkg {
		return nil
	}
	return []analysis.SuggestedFix{{
		Message: "Round the product with a conversion",
		TextEdits: []analysis.TextEdit{
			{Pos: product.Pos(), End: product.Pos(), NewText: []byte(c.names.typeName(types.Unalias(t)) + "(")},
			{Pos: product.End(), End: product.End(), NewText: []byte(")")},
		},
	}}
}
