package vet

import (
	"cmp"
	"go/ast"
	"reflect"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A function's effects depend on those of its callees, so they are computed on
// demand, callees first, and cached. Recursion is solved by iteration: a call to a
// function that is still being analyzed sees the previous round's result, and rounds
// repeat until nothing grows or maxRounds is reached. After solve, every function
// of the package has its final effects.

// An effectSolver computes the effects of one package's functions, and looks up those of any call.
type effectSolver struct {
	code      *flow.Package
	names     *namer
	ignores   ignore.Directives
	summaries *summarySet
	dispatch  *dispatcher
	byKey     map[string]*flow.Func

	// These analyze a function's body, and ask the solver about its callees in turn.
	tracer     *tracer // new in each round, since its cache may rest on unfinished effects
	boundaries *boundaryFinder
	owners     *ownerUses

	// current and previous are the results of two rounds. A nil entry is being analyzed.
	current, previous map[*flow.Func]*effects
	recursed          bool // this round has met a recursive call
}

const maxRounds = 3

func newEffectSolver(code *flow.Package, names *namer, ignores ignore.Directives, summaries *summarySet, dispatch *dispatcher) *effectSolver {
	es := &effectSolver{code: code, names: names, ignores: ignores, summaries: summaries, dispatch: dispatch, byKey: map[string]*flow.Func{}}
	es.boundaries, es.owners = &boundaryFinder{code, es}, &ownerUses{code, es}
	for _, f := range code.Funcs {
		es.byKey[names.funcKey(f)] = f
	}
	return es
}

// newTracer returns a tracer with an empty cache.
func (es *effectSolver) newTracer() *tracer {
	return &tracer{code: es.code, names: es.names, ignores: es.ignores, effects: es, boundaries: es.boundaries, cache: map[*flow.Def][]origin{}}
}

// solve computes all the effects, and adds those of declared functions to the package's summary.
func (es *effectSolver) solve() {
	for range maxRounds {
		es.previous, es.current, es.recursed = es.current, map[*flow.Func]*effects{}, false
		es.tracer = es.newTracer()
		for _, f := range es.code.Funcs {
			es.ofFunc(f)
		}
		if !es.recursed || es.converged() {
			break
		}
	}
	es.tracer, es.previous = nil, nil

	own := es.summaries.own
	for _, f := range es.code.Funcs {
		if e := *es.current[f]; f.Obj != nil && !reflect.ValueOf(e).IsZero() {
			e.Key = es.names.funcKey(f)
			own.Effects = append(own.Effects, e)
		}
	}
	slices.SortFunc(own.Effects, func(a, b effects) int { return cmp.Compare(a.Key, b.Key) })
}

func (es *effectSolver) converged() bool {
	for f, e := range es.current {
		if before := es.previous[f]; before == nil || before.size() != e.size() {
			return false
		}
	}
	return true
}

// ofCall returns the effects of c's callee, and never nil. For an interface's method
// it merges those of the implementations that this package can see.
func (es *effectSolver) ofCall(c *flow.Call) *effects {
	switch {
	case c.Literal != nil:
		return es.ofFunc(c.Literal)
	case c.Builtin == "delete", c.Builtin == "clear", c.Builtin == "copy", c.Builtin == "append" && appendOverwrites(c.Args[0]):
		return writesFirstOperand
	case c.Func == nil:
		return unknownEffects
	case isAbstract(c.Func):
		merged := *unknownEffects
		for i, to := range es.dispatch.targets(es.dispatch.key(ast.Unparen(c.Fun))) {
			merged.merge(es.ofKey(to.Pkg, to.Key), i == 0)
		}
		return &merged
	case known.IsBiota(symbol.PkgPath(c.Func)):
		return biotaEffects(c.Func)
	case es.summaries.of(symbol.PkgPath(c.Func)) == nil:
		return stdlibEffects(c.Func)
	}
	return es.ofKey(symbol.PkgPath(c.Func), c.Key())
}

// appendOverwrites reports whether appending to e replaces elements, as with s[:i].
func appendOverwrites(e ast.Expr) bool {
	s, ok := ast.Unparen(e).(*ast.SliceExpr)
	return ok && s.High != nil && !s.Slice3
}

// ofKey returns the effects of a function in this package or a dependency.
func (es *effectSolver) ofKey(pkgPath, key string) *effects {
	if f := es.byKey[key]; f != nil {
		return es.ofFunc(f)
	}
	if s := es.summaries.of(pkgPath); s != nil {
		if i, ok := slices.BinarySearchFunc(s.Effects, key, func(e effects, key string) int { return cmp.Compare(e.Key, key) }); ok {
			return &s.Effects[i]
		}
	}
	return new(effects)
}

// ofFunc returns the effects of a function in this package.
func (es *effectSolver) ofFunc(f *flow.Func) *effects {
	e, started := es.current[f]
	switch {
	case !started:
		es.current[f] = nil
		e = es.analyze(f)
		es.current[f] = e
	case e == nil:
		es.recursed = true
		e = cmp.Or(es.previous[f], new(effects))
	}
	return e
}

// analyze computes f's effects from its body.
func (es *effectSolver) analyze(f *flow.Func) *effects {
	e := new(effects)
	for n := range ast.Preorder(f.Body) {
		for _, w := range es.tracer.writes(n) {
			e.Writes = addPart(e.Writes, f, w.origin)
		}
		for _, w := range es.tracer.storesInGlobals(n) {
			e.StoresInGlobal = addPart(e.StoresInGlobal, f, w.origin)
		}
		for _, o := range es.tracer.addends(n) {
			e.AddsToFloat = addPart(e.AddsToFloat, f, o)
		}
		for _, o := range es.tracer.zonesRead(n) {
			e.ReadsZone = addPart(e.ReadsZone, f, o)
		}
	}
	for n := range f.Nodes() {
		e.Boundaries = appendUnique(e.Boundaries, es.boundaries.crossedForCallers(f, n)...)
		if ret, ok := n.(*ast.ReturnStmt); ok {
			e.Returns = union(e.Returns, es.tracer.results(f, ret)...)
		}
	}
	e.Returns, e.CallbackArgs = forCallers(f, e.Returns), forCallers(f, es.tracer.callbackArgs(f))
	e.Consumes, e.Releases, e.ReturnsOwner = es.owners.consumedParams(f), es.owners.releasedParams(f), es.owners.returnsOwner(f)
	e.TypeParams, e.UsesContainers = typeParamUses(es.code, es, f), containerUses{es.code, es}.params(f)
	return e
}

// addPart adds o to parts, if it is part of a parameter of f.
func addPart(parts []paramPart, f *flow.Func, o origin) []paramPart {
	i := slices.Index(f.Params, o.param)
	// The cap is for each parameter, so that a large receiver crowds out no other.
	count := 0
	for _, have := range parts {
		if have.Param == i {
			count++
		}
	}
	if i < 0 || count >= maxOrigins && o.From != "" {
		return parts
	}
	return appendUnique(parts, paramPart{i, o.From})
}

// forCallers restates origins inside f in terms that its callers can use.
func forCallers(f *flow.Func, origins []origin) (kept []origin) {
	for _, o := range origins {
		switch o.Kind {
		case fromParam:
			if o.Param = slices.Index(f.Params, o.param); o.Param < 0 {
				continue
			}
			o.param = nil
		case fromRead, fromWrite:
			// If f gives out both kinds, its caller is trusted to know which it asked for.
			if slices.ContainsFunc(origins, func(other origin) bool { return other.Kind == fromWrite && other.Path == o.Path }) {
				o.Kind = fromWrite
			}
			o.World, _ = worldForCallers(f, o.World)
			o.site = nil
		}
		kept = union(kept, o)
	}
	return kept
}
