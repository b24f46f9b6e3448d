package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// Tracing across calls: from a call site into the callee's effects, and from a
// function's body out to its results and callbacks.

// callResult traces the first result of a call or a conversion.
func (t *tracer) callResult(c *flow.Call) []origin {
	switch {
	case t.code.Info.Types[c.Fun].IsType():
		// A conversion rounds a float, and leaves the floats in a struct alone.
		return filter(t.origins(c.Args[0]), func(origin) bool { return !isFloat(t.code.Info.TypeOf(c.Fun)) })
	case c.Builtin == "append":
		found := t.origins(c.Args[0])
		for _, arg := range c.Args[1:] {
			if c.Ellipsis.IsValid() {
				found = union(found, filter(t.origins(arg), func(o origin) bool { return o.Path != "" })...)
			} else {
				found = union(found, nest(t.origins(arg), flow.Elem)...)
			}
		}
		return found
	}
	return project(t.inCaller(c, t.effects.ofCall(c).Returns), indexStep(0))
}

// literalParam traces a parameter of literal f: what the function that f is passed to calls it with.
func (t *tracer) literalParam(f *flow.Func, param *types.Var) []origin {
	c := t.code.PassedTo(f.Node)
	if c == nil {
		return nil
	}
	return project(t.inCaller(c, t.effects.ofCall(c).CallbackArgs), indexStep(c.ParamIndex(f.Node))+indexStep(slices.Index(f.Params, param)))
}

// callbackArgs traces what f calls its func parameters with, by parameter and argument.
func (t *tracer) callbackArgs(f *flow.Func) (found []origin) {
	if !slices.ContainsFunc(f.Params, func(v *types.Var) bool { return holdsFunc(v.Type()) }) {
		return nil
	}
	for n := range ast.Preorder(f.Body) {
		if c, ok := n.(*ast.CallExpr); ok {
			if param := slices.Index(f.Params, t.code.Local(c.Fun)); param >= 0 {
				for i, arg := range c.Args {
					found = union(found, nest(t.origins(arg), indexStep(param)+indexStep(i))...)
				}
			}
		}
	}
	return found
}

// results traces the results of ret, each under its index.
func (t *tracer) results(f *flow.Func, ret *ast.ReturnStmt) (found []origin) {
	for i := range f.Sig.Results().Len() {
		var result []origin
		switch len(ret.Results) {
		case 0:
			for _, e := range f.DefsOf(f.Sig.Results().At(i)) {
				result = union(result, nest(t.definition(e.Def), e.Def.Path)...)
			}
		case 1:
			result = t.result(ret.Results[0], i)
		default:
			result = t.origins(ret.Results[i])
		}
		found = union(found, nest(result, indexStep(i))...)
	}
	return found
}

// argument traces the part of c's operands that a callee's effects name.
func (t *tracer) argument(c *flow.Call, of paramPart) (found []origin) {
	if of.Param == c.Variadic && c.Variadic < len(c.Operands) {
		for _, op := range c.Operands[c.Variadic:] {
			found = union(found, nest(t.origins(op.Expr), flow.Elem)...)
		}
		return project(found, of.From)
	}
	if of.Param >= len(c.Operands) {
		return nil
	}
	op := c.Operands[of.Param]
	if op.Address && of.From == "" {
		return t.address(op.Access)
	}
	return t.value(op.Access.Step(of.From))
}

// inCaller restates origins from the callee's effects in the caller's terms.
func (t *tracer) inCaller(c *flow.Call, origins []origin) (found []origin) {
	for _, o := range origins {
		switch o.Kind {
		case fromParam:
			for _, arg := range nest(t.argument(c, paramPart{o.Param, o.From}), o.Path) {
				arg.Loaded = arg.Loaded || o.Loaded && o.From == "" && arg.Path == o.Path
				found = union(found, arg)
			}
			continue
		case fromRead, fromWrite:
			o.World, o.site = t.boundaries.worldInCaller(c, o.World), c.CallExpr
		case fromCatalog:
			if o.Name == "" {
				o.Name = symbol.TypeKey(flow.ElemType(t.code.Info.TypeOf(c.CallExpr)))
			}
		}
		found = union(found, o)
	}
	return found
}
