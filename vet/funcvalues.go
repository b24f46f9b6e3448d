package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// funcValues finds the call graph's nodes for the funcs that an expression may
// evaluate to. It follows local variables back to their definitions, and stops at a
// function or a holder, whose edges lead on from there.
type funcValues struct {
	code      *flow.Package
	names     *namer
	summaries *summarySet
	dispatch  *dispatcher
}

// paramKey names the holder for a function's i'th parameter.
func paramKey(fn string, i int) string { return fn + "#" + strconv.Itoa(i) }

// resultKey names the one holder for all of a function's results.
func resultKey(fn string) string { return fn + "#result" }

// calleeKey is the key of the function that c calls, or "" if its body is not analyzed.
func (fv *funcValues) calleeKey(c *flow.Call) string {
	switch {
	case c.Literal != nil:
		return fv.names.funcKey(c.Literal)
	case c.Func != nil && fv.summaries.of(symbol.PkgPath(c.Func)) != nil:
		return c.Key()
	}
	return ""
}

// holderKey names the global or field that e is, or is an element of, or returns "".
func (fv *funcValues) holderKey(e ast.Expr) string {
	e = ast.Unparen(e)
	if v := fv.code.Global(e); v != nil {
		return symbol.Key(v)
	}
	switch e := e.(type) {
	case *ast.IndexExpr:
		return fv.holderKey(e.X)
	case *ast.SelectorExpr:
		if field, ok := flow.SelectedField(fv.code.Info, e); ok {
			return field.Key()
		}
	}
	return ""
}

// hazardKey names a node for a function such as time.Now where it is used as a value
// and not called, as in "var now = time.Now". For anything else it returns "".
func (fv *funcValues) hazardKey(n ast.Node) string {
	id, _ := n.(*ast.Ident)
	fn, ok := fv.code.Info.Uses[id].(*types.Func)
	if !ok {
		return ""
	}
	e := fv.code.WithQualifier(id)
	if problem, _ := known.Nondeterminism(fn); problem == "" || fv.code.CallAt(fv.code.Parent(e)) != nil && fv.code.PassedTo(e) == nil {
		return ""
	}
	return fv.names.positionKey(id)
}

// holdsFunc reports whether t is a func, a container of them, or a biota.Field with its hooks.
func holdsFunc(t types.Type) bool {
	for range maxSteps {
		if _, ok := flow.CoreType(t).(*types.Signature); ok || symbol.NamedKey(t) == known.BiotaPath+".Field" {
			return true
		}
		t = flow.ElemType(t)
	}
	return false
}

// in lists the nodes for the funcs that e may hold. With params it includes those
// that come in through parameters.
func (fv *funcValues) in(e ast.Expr, params bool) []string {
	s := funcSearch{funcValues: fv, params: params}
	s.expr(e)
	return s.found
}

// A funcSearch is the state of one call of funcValues.in.
type funcSearch struct {
	*funcValues
	params bool
	found  []string
	seen   []*flow.Def
}

func (s *funcSearch) expr(e ast.Expr) {
	e = ast.Unparen(e)
	t := s.code.Info.TypeOf(e)
	if several, ok := t.(*types.Tuple); ok && several.Len() > 0 {
		t = several.At(0).Type()
	}
	if !holdsFunc(t) {
		return
	}
	if key := s.holderKey(e); key != "" {
		s.found = appendUnique(s.found, key)
		return
	}
	switch e := e.(type) {
	case *ast.Ident:
		s.named(e, e)
	case *ast.SelectorExpr:
		s.named(e, e.Sel)
	case *ast.FuncLit:
		s.literal(s.code.FuncOf(e))
	case *ast.CallExpr:
		if key := s.calleeKey(s.code.CallAt(e)); key != "" {
			s.found = appendUnique(s.found, resultKey(key))
		}
		// A result may be, or wrap, any func that went in.
		for _, arg := range e.Args {
			s.expr(arg)
		}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			s.expr(flow.ElementValue(element))
		}
	case *ast.IndexExpr:
		s.expr(e.X)
	case *ast.IndexListExpr:
		s.expr(e.X)
	case *ast.SliceExpr:
		s.expr(e.X)
	case *ast.StarExpr:
		s.expr(e.X)
	case *ast.UnaryExpr:
		s.expr(e.X)
	}
}

func (s *funcSearch) named(e ast.Expr, id *ast.Ident) {
	if fn, ok := s.code.Info.Uses[id].(*types.Func); ok {
		if isAbstract(fn) {
			s.found = appendUnique(s.found, s.dispatch.key(e))
		} else if s.summaries.of(symbol.PkgPath(fn)) != nil {
			s.found = appendUnique(s.found, symbol.FuncKey(fn.Origin()))
		} else if key := s.hazardKey(id); key != "" {
			s.found = appendUnique(s.found, key)
		}
		return
	}
	for _, r := range s.code.ReachingDefs(id, "", nil) {
		if slices.Contains(s.seen, r.Def) {
			continue
		}
		s.seen = append(s.seen, r.Def)
		if r.Expr != nil {
			s.expr(r.Expr)
		} else if f := s.code.FuncOf(r.Stmt); r.Op == token.FUNC && s.params {
			s.found = appendUnique(s.found, paramKey(s.names.funcKey(f), slices.Index(f.Params, r.Var)))
		}
	}
}

// literal adds f and, if f is being stored, the funcs that it captures.
func (s *funcSearch) literal(f *flow.Func) {
	s.found = appendUnique(s.found, s.names.funcKey(f))
	if !s.params {
		return
	}
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok && s.code.Local(id) != nil && !f.Declares(s.code.Local(id)) {
			s.expr(id)
		}
	}
}
