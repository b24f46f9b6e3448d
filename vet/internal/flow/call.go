package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/biota/biota/vet/internal/symbol"
)

// A Call is a call expression with its callee resolved.
type Call struct {
	*ast.CallExpr
	// At most one of these is set; none is for a conversion or an unknown func value.
	Func    *types.Func
	Literal *Func
	Builtin string

	// Operands starts with the receiver, if there is one.
	Operands []Operand
	// Variadic is the index of the first operand that goes into a variadic slice, or -1.
	Variadic int
}

// An Operand is an argument or a receiver.
type Operand struct {
	Expr   ast.Expr
	Access Access
	// Address is set if the callee gets a pointer to Access, not its value.
	Address bool
}

// CallAt returns nil unless n is a call. It returns the same *Call each time.
func (p *Package) CallAt(n ast.Node) *Call {
	if e, ok := n.(ast.Expr); ok {
		n = ast.Unparen(e)
	}
	expr, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	if c := p.calls[expr]; c != nil {
		return c
	}
	c := &Call{CallExpr: expr, Variadic: -1}
	p.calls[expr] = c
	fun := ast.Unparen(expr.Fun)
	switch obj := typeutil.Callee(p.Info, expr).(type) {
	case *types.Func:
		c.Func = obj.Origin()
	case *types.Builtin:
		c.Builtin = obj.Name()
	default:
		if def := p.UniqueDef(fun); def != nil {
			c.Literal = p.FuncOf(def.Expr)
		} else {
			c.Literal = p.FuncOf(fun)
		}
	}
	if sel, ok := fun.(*ast.SelectorExpr); ok {
		if s := p.Info.Selections[sel]; s != nil && s.Kind() == types.MethodVal {
			c.Operands = append(c.Operands, p.receiver(sel.X, s))
		}
	}
	if sig, ok := CoreType(p.Info.TypeOf(fun)).(*types.Signature); ok && sig.Variadic() && !expr.Ellipsis.IsValid() {
		c.Variadic = len(c.Operands) + sig.Params().Len() - 1
	}
	for _, arg := range expr.Args {
		c.Operands = append(c.Operands, p.operand(arg))
	}
	return c
}

func (p *Package) operand(e ast.Expr) Operand {
	if u, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && u.Op == token.AND {
		return Operand{e, p.Access(u.X), true}
	}
	return Operand{e, p.Access(e), false}
}

func (p *Package) receiver(x ast.Expr, s *types.Selection) Operand {
	embedded := s.Index()[:len(s.Index())-1]
	access, t := p.Access(x).Fields(s.Recv(), embedded)
	_, has := CoreType(t).(*types.Pointer)
	_, wants := types.Unalias(s.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer)
	return Operand{x, access, wants && !has}
}

// Key is the callee's symbol key, or "" if it is not a declared function. c may be nil.
func (c *Call) Key() string {
	if c == nil || c.Func == nil {
		return ""
	}
	return symbol.FuncKey(c.Func)
}

// ParamIndex returns the index of the parameter that arg goes to, or -1.
func (c *Call) ParamIndex(arg ast.Node) int {
	for i, op := range c.Operands {
		if ast.Unparen(op.Expr) == arg {
			if c.Variadic >= 0 {
				return min(i, c.Variadic)
			}
			return i
		}
	}
	return -1
}

// PassedTo returns the call that e is an argument of, or nil.
func (p *Package) PassedTo(e ast.Node) *Call {
	if c := p.CallAt(p.Parent(e)); c != nil && c.ParamIndex(e) >= 0 {
		return c
	}
	return nil
}

// IsGoOrDefer reports whether a go or defer statement makes the call.
func (p *Package) IsGoOrDefer(c *Call) bool {
	switch p.Parent(c.CallExpr).(type) {
	case *ast.DeferStmt, *ast.GoStmt:
		return true
	}
	return false
}
