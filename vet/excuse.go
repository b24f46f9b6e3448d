package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// Some hazards are made harmless by code elsewhere, perhaps in another package. Such a
// hazard names its excuse, and is reported only if no package in sight gives that one.
// There are two: a field tagged - is not left zero by a load, and a catalog has only names.

func setOnLoadExcuse(fieldKey string) string { return "set on load " + fieldKey }

func namesOnlyExcuse(typeKey string) string { return "names only " + typeKey }

// excusesAt lists the excuses that n gives, if it declares a singleton or a catalog.
func excusesAt(code *flow.Package, skipped *skippedFields, n ast.Node) (found []string) {
	expr, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	switch code.CallAt(expr).Key() {
	case known.BiotaPath + ".RegisterSingleton":
		// A load starts a singleton at its Default.
		for inner := range ast.Preorder(expr) {
			for _, field := range skipped.setBy(inner) {
				found = append(found, setOnLoadExcuse(field))
			}
		}
	case known.BiotaPath + ".NewCatalog":
		entry := symbol.Named(code.Info.TypeOf(expr)).TypeArgs().At(0)
		// No load touches a catalog.
		for part := range stateParts(entry, "") {
			s, ok := part.t.Underlying().(*types.Struct)
			for i := 0; ok && i < s.NumFields(); i++ {
				if field, _ := flow.FieldAt(part.t, []int{i}); field.Path.Transient() {
					found = append(found, setOnLoadExcuse(field.Key()))
				}
			}
		}
		// An option that is not written out here may be NamesOnly too.
		if slices.ContainsFunc(expr.Args[1:], func(option ast.Expr) bool {
			c := code.CallAt(option)
			return c == nil || c.Func == nil || !known.IsBiota(symbol.PkgPath(c.Func)) || c.Func.Name() == "NamesOnly"
		}) {
			found = append(found, namesOnlyExcuse(symbol.TypeKey(entry)))
		}
	}
	return found
}

// excuses gathers those of all the packages.
func (g *callGraph) excuses() map[string]bool {
	all := map[string]bool{}
	for _, s := range g.summaries.all {
		for _, excuse := range s.Excuses {
			all[excuse] = true
		}
	}
	for _, v := range g.reachable([]string{loadRoot}, func(edge) bool { return true }) {
		for _, field := range v.Sets {
			all[setOnLoadExcuse(field)] = true
		}
	}
	return all
}
