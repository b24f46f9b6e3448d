package vet

import (
	"cmp"
	"go/ast"
	"reflect"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
)

// A part is what lies at From within a function's Param'th parameter, counting
// the receiver.
type part struct {
	Param int
	From  flow.Path
}

// effects is what a caller needs to know of a function.
type effects struct {
	Key string
	// The parts that it writes through, stores in a global, and adds to a float.
	Writes, Keeps, Adds []part
	// Returns has paths that start with a result's index, and Passes, with those
	// of a func parameter and of the argument it is called with.
	Returns, Passes []origin
	Crosses         []boundary
	// Takes lists the ptr owners among its parameters that it releases or keeps.
	// Frees lists those that it always releases.
	Takes, Frees []int
	// Gives is set if its first result is a new ptr owner.
	Gives bool
	// Types lists what biota needs of its type parameters.
	Types []typeParamUse

	// unknown is set if there is no body to go by.
	unknown bool
}

var unknownEffects = &effects{unknown: true}

// solver works out effects on demand, callees first. A recursive call sees what
// the round before found.
type solver struct {
	found, before map[*flow.Func]*effects
	recursed      bool
}

const maxRounds = 3

func (p *program) solveEffects() {
	for range maxRounds {
		p.solver = solver{found: map[*flow.Func]*effects{}, before: p.solver.found}
		p.tracer = p.newTracer()
		for _, f := range p.Funcs {
			p.effectsOfFunc(f)
		}
		if !p.solver.recursed || sameSize(p.solver.found, p.solver.before) {
			break
		}
	}
	// What was traced on the way may rest on a callee that was still unfinished.
	p.tracer = p.newTracer()

	for _, f := range p.Funcs {
		if e := *p.solver.found[f]; f.Obj != nil && !reflect.ValueOf(e).IsZero() {
			e.Key = p.keyOf(f)
			p.self.Effects = append(p.self.Effects, e)
		}
	}
	slices.SortFunc(p.self.Effects, func(a, b effects) int { return cmp.Compare(a.Key, b.Key) })
}

func sameSize(a, b map[*flow.Func]*effects) bool {
	size := func(e *effects) int {
		return len(e.Writes) + len(e.Keeps) + len(e.Adds) + len(e.Returns) + len(e.Passes) + len(e.Crosses) + len(e.Takes) + len(e.Frees) + len(e.Types)
	}
	for f, e := range a {
		if b[f] == nil || size(e) != size(b[f]) {
			return false
		}
	}
	return true
}

// effectsOf never returns nil. For an interface's method it merges those of the
// implementations in sight.
func (p *program) effectsOf(c *call) *effects {
	switch {
	case c.literal != nil:
		return p.effectsOfFunc(c.literal)
	case c.builtin == "delete", c.builtin == "clear", c.builtin == "copy", c.builtin == "append" && overwrites(c.Args[0]):
		return writesFirst
	case c.fn == nil:
		return unknownEffects
	case isAbstract(c.fn):
		merged := *unknownEffects
		for i, to := range p.implementations(p.dispatchKey(ast.Unparen(c.Fun))) {
			merged.merge(p.effectsOfKey(to.Pkg, to.Key), i == 0)
		}
		return &merged
	case isLibrary(pathOf(c.fn)):
		return libraryEffects(c.fn)
	case p.summaryOf(pathOf(c.fn)) == nil:
		return standardEffects(c.fn)
	}
	return p.effectsOfKey(pathOf(c.fn), c.key())
}

// overwrites reports whether appending to e replaces elements, as with s[:i].
func overwrites(e ast.Expr) bool {
	s, ok := ast.Unparen(e).(*ast.SliceExpr)
	return ok && s.High != nil && !s.Slice3
}

func (p *program) effectsOfKey(pkgPath, key string) *effects {
	if f := p.byKey[key]; f != nil {
		return p.effectsOfFunc(f)
	}
	if s := p.summaryOf(pkgPath); s != nil {
		if i, ok := slices.BinarySearchFunc(s.Effects, key, func(e effects, key string) int { return cmp.Compare(e.Key, key) }); ok {
			return &s.Effects[i]
		}
	}
	return new(effects)
}

func (e *effects) merge(other *effects, first bool) {
	e.unknown = false
	e.Gives = other.Gives && (first || e.Gives)
	e.Writes, e.Keeps, e.Adds = add(e.Writes, other.Writes...), add(e.Keeps, other.Keeps...), add(e.Adds, other.Adds...)
	e.Returns, e.Passes = union(e.Returns, other.Returns...), union(e.Passes, other.Passes...)
	e.Crosses, e.Takes = add(e.Crosses, other.Crosses...), add(e.Takes, other.Takes...)
}

// add appends the items that list lacks.
func add[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (p *program) effectsOfFunc(f *flow.Func) *effects {
	s := &p.solver
	if e, started := s.found[f]; started {
		if e != nil {
			return e
		}
		s.recursed = true
		return cmp.Or(s.before[f], new(effects))
	}
	s.found[f] = nil
	e := new(effects)
	for n := range ast.Preorder(f.Body) {
		for _, w := range p.tracer.writes(n) {
			e.Writes = addPart(e.Writes, f, w.origin)
		}
		for _, w := range p.tracer.storesInGlobals(n) {
			e.Keeps = addPart(e.Keeps, f, w.origin)
		}
		for _, o := range p.tracer.addends(n) {
			e.Adds = addPart(e.Adds, f, o)
		}
	}
	for n := range f.Nodes() {
		e.Crosses = add(e.Crosses, p.exportedCrossings(f, n)...)
		if ret, ok := n.(*ast.ReturnStmt); ok {
			e.Returns = union(e.Returns, p.tracer.returned(f, ret)...)
		}
	}
	e.Returns, e.Passes = exported(f, e.Returns), exported(f, p.tracer.passed(f))
	e.Takes, e.Frees, e.Gives = p.ownersTaken(f), p.ownersFreed(f), p.givesOwner(f)
	e.Types = p.typeParamUses(f)
	s.found[f] = e
	return e
}

func addPart(parts []part, f *flow.Func, o origin) []part {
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
	return add(parts, part{i, o.From})
}

// returned traces the results of ret, each under its index.
func (t *tracer) returned(f *flow.Func, ret *ast.ReturnStmt) (found []origin) {
	for i := range f.Sig.Results().Len() {
		var result []origin
		switch len(ret.Results) {
		case 0:
			for _, e := range f.DefsOf(f.Sig.Results().At(i)) {
				result = union(result, wrap(t.defined(e.Def), e.Def.Path)...)
			}
		case 1:
			result = t.result(ret.Results[0], i)
		default:
			result = t.origins(ret.Results[i])
		}
		found = union(found, wrap(result, index(i))...)
	}
	return found
}

// exported restates origins inside f in terms that its callers can use.
func exported(f *flow.Func, origins []origin) (kept []origin) {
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
			o.World, _ = exportedWorld(f, o.World)
			o.site = nil
		}
		kept = union(kept, o)
	}
	return kept
}
