package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A hazard is something that would make a game differ between runs or machines,
// if its logic reached it.
type hazard struct {
	Problem, Advice, Position string
	// Scope is the part of the game's logic in which it is a hazard.
	Scope scope
	// AtEntry is set if it is a hazard only where its function is an entry: a root
	// or a stored func, and so one that is given the game's own world.
	AtEntry bool
	// Unless, if set, is an excuse that makes it harmless.
	Unless string
	site   ast.Node
	// isProduct is set if site is a float product, which a conversion fixes.
	isProduct bool
}

// A scope is a part of a game's logic.
type scope uint8

const (
	inLogic    scope = iota // all of it
	inTick                  // what runs in a tick: steps, hooks and parallel loops, but not Setup
	inGameStep              // a sim.Game's Step, and not just any function with its signature
	inIndex                 // the functions of indexes
	scopeCount
)

// A hazardFinder finds the hazards in a package, whether or not game logic reaches them.
type hazardFinder struct {
	code     *flow.Package
	names    *namer
	ignores  ignore.Directives
	tracer   *tracer
	mapOrder *mapOrder
	skipped  *skippedFields
}

// hazardRules has a rule for each kind of hazard. A rule looks at one node, not at its children.
var hazardRules = []func(*hazardFinder, ast.Node) []hazard{
	(*hazardFinder).concurrency,
	(*hazardFinder).mapIteration,
	(*hazardFinder).nondeterministicName,
	(*hazardFinder).globalWrites,
	(*hazardFinder).fusions,
	(*hazardFinder).localZones,
	(*hazardFinder).capacity,
	(*hazardFinder).skippedReads,
	(*hazardFinder).endings,
	(*hazardFinder).catalogWrites,
	(*hazardFinder).indexDeclaration,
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
	return []hazard{hf.in(inLogic, site, problem, advice)}
}

// in returns a hazard for one part of the game's logic.
func (hf *hazardFinder) in(s scope, site ast.Node, problem, advice string) hazard {
	return hazard{Problem: problem, Advice: advice, Position: hf.names.position(site), Scope: s, site: site}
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

func (hf *hazardFinder) nondeterministicName(n ast.Node) []hazard {
	id, _ := n.(*ast.Ident)
	if problem, advice := known.Nondeterminism(hf.code.Info.Uses[id]); problem != "" {
		return hf.one(hf.code.WithQualifier(id), problem, advice)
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

// capacity finds a read of the capacity of an object's slice.
func (hf *hazardFinder) capacity(n ast.Node) []hazard {
	expr, _ := n.(*ast.CallExpr)
	if expr == nil || hf.code.CallAt(expr).Builtin != "cap" || hf.code.Info.Types[expr].Value != nil {
		return nil
	}
	for _, o := range ofWholeValue(hf.tracer.origins(expr.Args[0])) {
		if o.Kind == fromRead || o.Kind == fromWrite {
			return hf.one(n, exprText(expr)+" is not state, and a rollback or a load may change it", "use len")
		}
	}
	return nil
}

// endings finds a call that resets, loads or ends the tick of a world that its function
// was given. A step may do all that to a world of its own, such as one to merge from.
func (hf *hazardFinder) endings(n ast.Node) (found []hazard) {
	f := hf.code.Enclosing(n)
	for _, b := range hf.tracer.boundaries.crossedAt(n) {
		if b.Ends == 0 || !slices.ContainsFunc(f.Params, func(v *types.Var) bool { return b.World == v.Name()+"/" }) {
			continue
		}
		name := hf.tracer.boundaries.describe(hf.code.CallAt(n), b.Name)
		h := hf.in(inTick, n, name+" replaces the world and ends its snapshots, so the tick cannot be rolled back",
			"use w.DestroyAll and create the new objects, or Merge them in from another world")
		if b.Ends == known.EndsTick {
			// A function that looks ahead takes its ticks back.
			if slices.ContainsFunc(hf.tracer.effects.ofFunc(f).Boundaries, func(b boundary) bool { return b.Name == "Restore" }) {
				continue
			}
			h = hf.in(inGameStep, n, name+" ends the tick, which the caller of Step does too", "remove it, or call Sweep")
		}
		h.AtEntry = true
		found = append(found, h)
	}
	return found
}

func (hf *hazardFinder) catalogWrites(n ast.Node) (found []hazard) {
	for _, w := range hf.tracer.writes(n) {
		// In generic code the catalog, and so whether it has only names, is unknown.
		if w.Kind != fromCatalog || strings.Contains(w.Name, symbol.TypeParam) {
			continue
		}
		writer := "assigning to " + exprText(w.target)
		if w.via != nil {
			writer = exprText(w.via.Fun)
		}
		h := hf.in(inLogic, w.target, writer+" changes a catalog's entry, which no snapshot or save holds",
			"keep what changes in an object, or change a copy of the entry")
		h.Unless = namesOnlyExcuse(w.Name)
		found = append(found, h)
	}
	return found
}

func (hf *hazardFinder) indexDeclaration(n ast.Node) []hazard {
	id, _ := n.(*ast.Ident)
	if fn, ok := hf.code.Info.Uses[id].(*types.Func); ok && known.Func(fn).Runs == known.IndexFunc {
		return []hazard{hf.in(inTick, hf.code.WithQualifier(id), symbol.Qualified(fn, fn.Name())+" makes a new index each time, which must read every object again",
			"declare it once, in a package-level variable")}
	}
	return nil
}
