package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
)

// A tracer follows values back to their origins, through variables, fields,
// containers and the effects of calls.
type tracer struct {
	*program
	defs map[*flow.Def][]origin
	// boundaries has it note where a pointer was kept past one.
	boundaries bool
}

func (p *program) newTracer() *tracer { return &tracer{program: p, defs: map[*flow.Def][]origin{}} }

// origins traces the value of e.
func (t *tracer) origins(e ast.Expr) []origin {
	if tv := t.Info.Types[e]; tv.Value != nil || tv.IsNil() || tv.IsType() {
		return nil
	}
	return fitting(t.value(t.Access(e)), t.Info.TypeOf(e))
}

// result traces one of the several values of e.
func (t *tracer) result(e ast.Expr, i int) []origin {
	tuple, several := t.Info.TypeOf(e).(*types.Tuple)
	switch c := t.callAt(e); {
	case !several:
		return t.origins(e)
	case c != nil:
		return fitting(unwrap(t.applied(c, t.effectsOf(c).Returns), index(i)), tuple.At(i).Type())
	case i == 0:
		return fitting(t.value(t.Access(e)), tuple.At(0).Type())
	}
	return nil
}

// value traces what is found at a.
func (t *tracer) value(a flow.Access) (found []origin) {
	id, _ := a.Base.(*ast.Ident)
	if t.Local(a.Base) == nil {
		found = unwrap(t.base(a.Base), a.Path)
	} else {
		var mark func(*flow.Event) bool
		if t.boundaries {
			mark = func(e *flow.Event) bool { return e.Def == nil && len(t.crossings(e.Node)) > 0 }
		}
		for _, r := range t.Reaching(id, a.Path, mark) {
			found = union(found, unwrap(wrap(t.aged(t.defined(r.Def), r.Marks), r.Path), a.Path)...)
		}
	}
	if a.Indirect && a.Pointer == a.Path {
		for i := range found {
			found[i].Inner = found[i].Inner || found[i].Path == ""
		}
	}
	return found
}

// place traces the memory that a lies in. That of a local variable has no origin.
func (t *tracer) place(a flow.Access) []origin {
	if !a.Indirect {
		if t.Global(a.Base) == nil {
			return nil
		}
		return t.base(a.Base)
	}
	beyond, _ := a.Path.Cut(a.Pointer)
	return keep(t.value(flow.Access{Base: a.Base, Path: a.Pointer}), func(o origin) bool {
		return o.Path == "" && (o.Kind == fromGlobal || !beyond.Transient())
	})
}

// address traces a pointer to a.
func (t *tracer) address(a flow.Access) []origin {
	return union(t.place(a), keep(t.value(a), func(o origin) bool { return o.Path != "" })...)
}

func (t *tracer) base(e ast.Expr) []origin {
	if v := t.Global(e); v != nil {
		name := v.Name()
		if v.Pkg() != t.pkg {
			name = qualified(v, name)
		}
		return []origin{{Kind: fromGlobal, Name: name}}
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		return t.called(t.callAt(e))
	case *ast.CompositeLit:
		return t.composite(e)
	case *ast.FuncLit:
		return unwrap(t.passed(t.FuncOf(e)), index(0))
	case *ast.TypeAssertExpr:
		return t.origins(e.X)
	case *ast.SliceExpr:
		if _, array := flow.Core(t.Info.TypeOf(e.X)).(*types.Array); array {
			return t.address(t.Access(e.X))
		}
		if t.isZero(e.Max) {
			return nil
		}
		if t.isZero(e.High) {
			return whole(t.origins(e.X))
		}
		return t.origins(e.X)
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return t.address(t.Access(e.X))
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

func (p *program) isZero(e ast.Expr) bool {
	v := p.Info.Types[e].Value
	return v != nil && constant.Sign(v) == 0
}

func (t *tracer) called(c *call) []origin {
	switch {
	case t.Info.Types[c.Fun].IsType():
		// A conversion rounds a float, and leaves the floats in a struct alone.
		return keep(t.origins(c.Args[0]), func(origin) bool { return !isFloat(t.Info.TypeOf(c.Fun)) })
	case c.builtin == "append":
		found := t.origins(c.Args[0])
		for _, arg := range c.Args[1:] {
			if c.Ellipsis.IsValid() {
				found = union(found, keep(t.origins(arg), func(o origin) bool { return o.Path != "" })...)
			} else {
				found = union(found, wrap(t.origins(arg), flow.Elem)...)
			}
		}
		return found
	}
	return unwrap(t.applied(c, t.effectsOf(c).Returns), index(0))
}

func (t *tracer) composite(lit *ast.CompositeLit) (found []origin) {
	for i, e := range lit.Elts {
		step := flow.Elem
		if s, field := t.literalField(lit, i); s != nil {
			step = flow.Field(s, field)
		}
		found = union(found, wrap(t.origins(elementValue(e)), step)...)
	}
	return found
}

func elementValue(e ast.Expr) ast.Expr {
	if kv, ok := e.(*ast.KeyValueExpr); ok {
		return kv.Value
	}
	return e
}

// literalField returns the field that the i'th element of lit sets, or a nil struct.
func (p *program) literalField(lit *ast.CompositeLit, i int) (*types.Struct, int) {
	t := flow.Core(p.Info.TypeOf(lit))
	if ptr, ok := t.(*types.Pointer); ok {
		t = flow.Core(ptr.Elem())
	}
	s, ok := t.(*types.Struct)
	if kv, keyed := lit.Elts[i].(*ast.KeyValueExpr); ok && keyed {
		name := types.ExprString(kv.Key)
		if i = slices.IndexFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return v.Name() == name }); i < 0 {
			return nil, 0
		}
	}
	return s, i
}

// defined traces the value that d gives. A definition that feeds itself adds nothing new.
func (t *tracer) defined(d *flow.Def) []origin {
	found, done := t.defs[d]
	if done {
		return found
	}
	t.defs[d] = nil
	switch {
	case d.Op == token.FUNC:
		found = union([]origin{{Kind: fromParam, param: d.Var}}, t.received(t.FuncOf(d.Stmt), d.Var)...)
	case d.Op == token.RANGE:
		found = t.ranged(d)
	case d.Op == token.MUL_ASSIGN:
		found = t.product(d.Stmt, d.Stmt.(*ast.AssignStmt).Lhs[0], d.Expr)
	case d.Op == token.ASSIGN && d.Expr != nil:
		found = t.result(d.Expr, d.Result)
	}
	if d.Path == "" {
		found = fitting(found, d.Var.Type())
	}
	t.defs[d] = found
	return found
}

func (t *tracer) ranged(d *flow.Def) []origin {
	if _, iterator := flow.Core(t.Info.TypeOf(d.Expr)).(*types.Signature); iterator {
		// An iterator that is merely held by an object or a global says nothing of what it yields.
		return unwrap(keep(t.origins(d.Expr), func(o origin) bool { return o.Path != "" }), index(d.Result))
	}
	if d.Result == 0 {
		return nil
	}
	return t.value(t.Access(d.Expr).Step(flow.Elem))
}

// received traces what the function that literal f is passed to calls it with.
func (t *tracer) received(f *flow.Func, param *types.Var) []origin {
	c := t.passedTo(f.Node)
	if c == nil {
		return nil
	}
	return unwrap(t.applied(c, t.effectsOf(c).Passes), index(c.indexOf(f.Node))+index(slices.Index(f.Params, param)))
}

// passed traces what f calls its func parameters with, by parameter and argument.
func (t *tracer) passed(f *flow.Func) (found []origin) {
	if !slices.ContainsFunc(f.Params, func(v *types.Var) bool { return holdsFunc(v.Type()) }) {
		return nil
	}
	for n := range ast.Preorder(f.Body) {
		if c, ok := n.(*ast.CallExpr); ok {
			if param := slices.Index(f.Params, t.Local(c.Fun)); param >= 0 {
				for i, arg := range c.Args {
					found = union(found, wrap(t.origins(arg), index(param)+index(i))...)
				}
			}
		}
	}
	return found
}

// argument traces the part of c's operands that a callee's effects name.
func (t *tracer) argument(c *call, of part) (found []origin) {
	if of.Param == c.rest && c.rest < len(c.operands) {
		for _, op := range c.operands[c.rest:] {
			found = union(found, wrap(t.origins(op.expr), flow.Elem)...)
		}
		return unwrap(found, of.From)
	}
	if of.Param >= len(c.operands) {
		return nil
	}
	op := c.operands[of.Param]
	if op.address && of.From == "" {
		return t.address(op.access)
	}
	return t.value(op.access.Step(of.From))
}

// applied restates origins from the callee's effects in the caller's terms.
func (t *tracer) applied(c *call, origins []origin) (found []origin) {
	for _, o := range origins {
		switch o.Kind {
		case fromParam:
			for _, arg := range wrap(t.argument(c, part{o.Param, o.From}), o.Path) {
				arg.Inner = arg.Inner || o.Inner && o.From == "" && arg.Path == o.Path
				found = union(found, arg)
			}
			continue
		case fromRead, fromWrite:
			o.World, o.site = t.worldAt(c, o.World), c.CallExpr
		}
		found = union(found, o)
	}
	return found
}
