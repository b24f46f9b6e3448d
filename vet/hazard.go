package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A hazard is something that would make a game differ between runs or machines,
// if its logic reached it.
type hazard struct {
	Problem, Advice, Position string
	site                      ast.Node
	// isProduct is set if site is a float product, which a conversion fixes.
	isProduct bool
}

// A hazardFinder finds the hazards in a package, whether or not game logic reaches them.
type hazardFinder struct {
	code     *flow.Package
	names    *namer
	ignores  ignore.Directives
	tracer   *tracer
	mapOrder *mapOrder
}

// hazardRules has a rule for each kind of hazard. A rule looks at one node, not at its children.
var hazardRules = []func(*hazardFinder, ast.Node) []hazard{
	(*hazardFinder).concurrency,
	(*hazardFinder).mapIteration,
	(*hazardFinder).nondeterministicFunc,
	(*hazardFinder).globalWrites,
	(*hazardFinder).fusions,
}

// at lists the hazards of n itself that no directive silences.
func (hf *hazardFinder) at(n ast.Node) (found []hazard) {
	for _, rule := range hazardRules {
		found = append(found, rule(hf, n)...)
	}
	return slices.DeleteFunc(found, func(h hazard) bool { return hf.ignores.Silences(h.site, determinismName) })
}

// one returns a list of one hazard.
func (hf *hazardFinder) one(site ast.Node, problem, advice string) []hazard {
	return []hazard{{Problem: problem, Advice: advice, Position: hf.names.position(site), site: site}}
}

func (hf *hazardFinder) concurrency(n ast.Node) []hazard {
	switch n := n.(type) {
	case *ast.GoStmt:
		return hf.one(n, "the go statement "+known.StartsGoroutine, known.GoroutineAdvice)
	case *ast.SelectStmt:
		if len(n.Body.List) > 1 {
			return hf.one(n, "select depends on the timing of other goroutines", "read the channel outside the step and pass the result in as an input")
		}
	}
	return nil
}

func (hf *hazardFinder) mapIteration(n ast.Node) []hazard {
	switch n := n.(type) {
	case *ast.RangeStmt:
		if hf.mapOrder.showsInLoop(n) {
			return hf.one(n, "the loop over "+exprText(n.X)+" "+known.FollowsMapOrder, hf.mapOrder.advice(n.X))
		}
	case *ast.CallExpr:
		if hf.mapOrder.showsInIterator(hf.code.CallAt(n)) {
			return hf.one(n, exprText(n)+" "+known.FollowsMapOrder, hf.mapOrder.advice(n.Args[0]))
		}
	}
	return nil
}

func (hf *hazardFinder) nondeterministicFunc(n ast.Node) []hazard {
	id, _ := n.(*ast.Ident)
	if fn, ok := hf.code.Info.Uses[id].(*types.Func); ok {
		if problem, advice := known.Nondeterminism(fn); problem != "" {
			return hf.one(hf.code.WithQualifier(id), problem, advice)
		}
	}
	return nil
}

func (hf *hazardFinder) globalWrites(n ast.Node) (found []hazard) {
	for _, w := range hf.tracer.writes(n) {
		if w.Kind != fromGlobal {
			continue
		}
		writer, advice := "the assignment", "keep it in the world, in an object or a singleton; scratch space can be a service"
		if w.via != nil {
			writer = exprText(w.via.Fun)
			if w.via.Func != nil && known.IsRand(symbol.PkgPath(w.via.Func)) {
				advice = "use w.Rand(), which is part of the world"
			}
		}
		problem := fmt.Sprintf("%s changes the global %s, which no snapshot or save holds", writer, w.Name)
		found = append(found, hf.one(w.target, problem, advice)...)
	}
	return found
}
