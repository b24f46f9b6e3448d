package vet

import (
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
	roots := append(p.summaries.logicRoots(), known.LogicFields...)
	oncePerProgram[reportedHazards](out.pass, func(first func(string) bool) {
		for _, v := range p.graph.reachable(roots, func(e edge) bool { return !e.Exempt }) {
			for _, h := range v.Hazards {
				if first(v.in.Module + " " + h.Position + " " + h.Problem + h.Advice) {
					c.report(v, h)
				}
			}
		}
	})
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
