package vet

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/biota/biota/vet/internal/flow"
)

// A call is a call expression with its callee worked out.
type call struct {
	*ast.CallExpr
	// At most one of these is set; none is for a conversion or an unknown func value.
	fn      *types.Func
	literal *flow.Func
	builtin string

	// operands starts with the receiver, if there is one.
	operands []operand
	// rest is the index of the first operand that goes into a variadic slice, or -1.
	rest int
}

// An operand is an argument or a receiver.
type operand struct {
	expr   ast.Expr
	access flow.Access
	// address is set if the callee gets a pointer to access, not its value.
	address bool
}

// callAt returns nil unless n is a call.
func (p *program) callAt(n ast.Node) *call {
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
	c := &call{CallExpr: expr, rest: -1}
	p.calls[expr] = c
	fun := ast.Unparen(expr.Fun)
	switch obj := typeutil.Callee(p.Info, expr).(type) {
	case *types.Func:
		c.fn = obj.Origin()
	case *types.Builtin:
		c.builtin = obj.Name()
	default:
		if def := p.Sole(fun); def != nil {
			c.literal = p.FuncOf(def.Expr)
		} else {
			c.literal = p.FuncOf(fun)
		}
	}
	if sel, ok := fun.(*ast.SelectorExpr); ok {
		if s := p.Info.Selections[sel]; s != nil && s.Kind() == types.MethodVal {
			c.operands = append(c.operands, p.receiver(sel.X, s))
		}
	}
	if sig, ok := flow.Core(p.Info.TypeOf(fun)).(*types.Signature); ok && sig.Variadic() && !expr.Ellipsis.IsValid() {
		c.rest = len(c.operands) + sig.Params().Len() - 1
	}
	for _, arg := range expr.Args {
		c.operands = append(c.operands, p.operand(arg))
	}
	return c
}

func (p *program) operand(e ast.Expr) operand {
	if u, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && u.Op == token.AND {
		return operand{e, p.Access(u.X), true}
	}
	return operand{e, p.Access(e), false}
}

func (p *program) receiver(x ast.Expr, s *types.Selection) operand {
	embedded := s.Index()[:len(s.Index())-1]
	access, t := p.Access(x).Fields(s.Recv(), embedded)
	_, has := flow.Core(t).(*types.Pointer)
	_, wants := types.Unalias(s.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer)
	return operand{x, access, wants && !has}
}

// key is the callee's key, or "" if it is not a declared function.
func (c *call) key() string {
	if c == nil || c.fn == nil {
		return ""
	}
	return funcKey(c.fn)
}

// indexOf returns the index of the parameter that arg goes to, or -1.
func (c *call) indexOf(arg ast.Node) int {
	for i, op := range c.operands {
		if ast.Unparen(op.expr) == arg {
			if c.rest >= 0 {
				return min(i, c.rest)
			}
			return i
		}
	}
	return -1
}

// passedTo returns the call that e is an argument of, or nil.
func (p *program) passedTo(e ast.Node) *call {
	if c := p.callAt(p.Parent(e)); c != nil && c.indexOf(e) >= 0 {
		return c
	}
	return nil
}

// postponed reports whether a go or defer statement makes the call.
func (p *program) postponed(c *call) bool {
	switch p.Parent(c.CallExpr).(type) {
	case *ast.DeferStmt, *ast.GoStmt:
		return true
	}
	return false
}
