package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/symbol"
)

// The checks ask where a value may have come from: Read, Write, a global, a
// parameter or a float product. The tracer answers by backward data-flow analysis.
// It follows a variable to its reaching definitions, a field or element by its
// path, and a call by the callee's effects. The answer is a set of origins, bounded
// by maxOrigins and maxSteps: origins past those bounds are dropped, which can
// hide a finding.

// A tracer follows values back to their origins.
type tracer struct {
	code       *flow.Package
	names      *namer
	ignores    ignore.Directives
	effects    *effectSolver
	boundaries *boundaryFinder

	cache map[*flow.Def][]origin
	// findStale has it mark the pointers that were kept past a boundary, which is slower.
	findStale bool
}

// origins traces the value of e.
func (t *tracer) origins(e ast.Expr) []origin {
	if tv := t.code.Info.Types[e]; tv.Value != nil || tv.IsNil() || tv.IsType() {
		return nil
	}
	return allowedByType(t.value(t.code.Access(e)), t.code.Info.TypeOf(e))
}

// result traces one of the several values of e.
func (t *tracer) result(e ast.Expr, i int) []origin {
	tuple, several := t.code.Info.TypeOf(e).(*types.Tuple)
	switch c := t.code.CallAt(e); {
	case !several:
		return t.origins(e)
	case c != nil:
		return allowedByType(project(t.inCaller(c, t.effects.ofCall(c).Returns), indexStep(i)), tuple.At(i).Type())
	case i == 0:
		return allowedByType(t.value(t.code.Access(e)), tuple.At(0).Type())
	}
	return nil
}

// value traces what is found at a.
func (t *tracer) value(a flow.Access) (found []origin) {
	id, _ := a.Base.(*ast.Ident)
	if t.code.Local(a.Base) == nil {
		found = project(t.base(a.Base), a.Path)
	} else {
		var mark func(*flow.Event) bool
		if t.findStale {
			mark = func(e *flow.Event) bool { return e.Def == nil && len(t.boundaries.crossedAt(e.Node)) > 0 }
		}
		for _, r := range t.code.ReachingDefs(id, a.Path, mark) {
			found = union(found, project(nest(t.boundaries.markStale(t.definition(r.Def), r.Marks), r.Path), a.Path)...)
		}
	}
	if a.Indirect && a.Pointer == a.Path {
		for i := range found {
			found[i].Loaded = found[i].Loaded || found[i].Path == ""
		}
	}
	return found
}

// memoryOf traces the memory that a lies in. That of a local variable has no origin.
func (t *tracer) memoryOf(a flow.Access) []origin {
	if !a.Indirect {
		if t.code.Global(a.Base) == nil {
			return nil
		}
		return t.base(a.Base)
	}
	beyond, _ := a.Path.Cut(a.Pointer)
	return filter(t.value(flow.Access{Base: a.Base, Path: a.Pointer}), func(o origin) bool {
		return o.Path == "" && (o.Kind == fromGlobal || !beyond.Transient())
	})
}

// address traces a pointer to a.
func (t *tracer) address(a flow.Access) []origin {
	return union(t.memoryOf(a), filter(t.value(a), func(o origin) bool { return o.Path != "" })...)
}

// base traces an expression that is neither a local variable nor a field or element of something.
func (t *tracer) base(e ast.Expr) []origin {
	if v := t.code.Global(e); v != nil {
		name := v.Name()
		if v.Pkg() != t.names.pkg {
			name = symbol.Qualified(v, name)
		}
		return []origin{{Kind: fromGlobal, Name: name}}
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		return t.callResult(t.code.CallAt(e))
	case *ast.CompositeLit:
		return t.composite(e)
	case *ast.FuncLit:
		return project(t.callbackArgs(t.code.FuncOf(e)), indexStep(0))
	case *ast.TypeAssertExpr:
		return t.origins(e.X)
	case *ast.SliceExpr:
		if _, array := flow.CoreType(t.code.Info.TypeOf(e.X)).(*types.Array); array {
			return t.address(t.code.Access(e.X))
		}
		if isZero(t.code.Info, e.Max) {
			return nil
		}
		if isZero(t.code.Info, e.High) {
			return ofWholeValue(t.origins(e.X))
		}
		return t.origins(e.X)
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return t.address(t.code.Access(e.X))
		case token.SUB, token.ADD:
			return t.origins(e.X)
		}
	case *ast.BinaryExpr:
		if e.Op == token.MUL {
			return t.product(e, e.X, e.Y)
		}
	}
	return nil
}

func isZero(info *types.Info, e ast.Expr) bool {
	v := info.Types[e].Value
	return v != nil && constant.Sign(v) == 0
}

func (t *tracer) composite(lit *ast.CompositeLit) (found []origin) {
	for i, e := range lit.Elts {
		step := flow.Elem
		if field, ok := flow.LiteralField(t.code.Info, lit, i); ok {
			step = field.Path
		}
		found = union(found, nest(t.origins(flow.ElementValue(e)), step)...)
	}
	return found
}

// definition traces the value that d gives. A definition that feeds itself adds nothing new.
func (t *tracer) definition(d *flow.Def) []origin {
	found, done := t.cache[d]
	if done {
		return found
	}
	t.cache[d] = nil
	switch {
	case d.Op == token.FUNC:
		found = union([]origin{{Kind: fromParam, param: d.Var}}, t.literalParam(t.code.FuncOf(d.Stmt), d.Var)...)
	case d.Op == token.RANGE:
		found = t.rangeValue(d)
	case d.Op == token.MUL_ASSIGN:
		found = t.product(d.Stmt, d.Stmt.(*ast.AssignStmt).Lhs[0], d.Expr)
	case d.Op == token.ASSIGN && d.Expr != nil:
		found = t.result(d.Expr, d.Result)
	}
	if d.Path == "" {
		found = allowedByType(found, d.Var.Type())
	}
	t.cache[d] = found
	return found
}

// rangeValue traces a variable of a range loop.
func (t *tracer) rangeValue(d *flow.Def) []origin {
	if _, iterator := flow.CoreType(t.code.Info.TypeOf(d.Expr)).(*types.Signature); iterator {
		// An iterator that is merely held by an object or a global says nothing of what it yields.
		return project(filter(t.origins(d.Expr), func(o origin) bool { return o.Path != "" }), indexStep(d.Result))
	}
	if d.Result == 0 {
		return nil
	}
	return t.value(t.code.Access(d.Expr).Step(flow.Elem))
}
