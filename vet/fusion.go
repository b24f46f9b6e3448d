package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
)

// Go may fuse x*y + z into one operation with one rounding, and does on arm64.
// It may do so across statements, fields and inlined calls; only a conversion
// of the product forbids it. So an unrounded product is an origin that the tracer
// follows, and it is a hazard where it reaches an addition.

// product returns the origin of x*y, which site computes, if fusing could change it.
func (t *tracer) product(site ast.Node, x, y ast.Expr) []origin {
	typ := t.code.Info.TypeOf(x)
	if !isFloat(typ) || isPowerOfTwo(t.code.Info, x) || isPowerOfTwo(t.code.Info, y) || t.ignores.Silences(site, determinismName) {
		return nil
	}
	name := exprText(&ast.BinaryExpr{X: x, Op: token.MUL, Y: y})
	if _, assigns := site.(*ast.AssignStmt); assigns {
		name = exprText(&ast.BinaryExpr{X: x, Op: token.MUL, Y: parenthesized(y)})
	}
	return []origin{{Kind: fromProduct, Name: t.names.typeName(typ) + "(" + name + ")", Position: t.names.position(site), site: site}}
}

func parenthesized(e ast.Expr) ast.Expr {
	if _, binary := e.(*ast.BinaryExpr); binary {
		return &ast.ParenExpr{X: e}
	}
	return e
}

// isPowerOfTwo reports whether e is a constant that scales a float without rounding.
func isPowerOfTwo(info *types.Info, e ast.Expr) bool {
	v := info.Types[e].Value
	if v == nil {
		return false
	}
	f, _ := constant.Float64Val(constant.ToFloat(v))
	frac, _ := math.Frexp(math.Abs(f))
	return frac == 0.5 || frac == 0
}

// addends traces the floats that n itself adds or subtracts, or has a callee do so.
func (t *tracer) addends(n ast.Node) (found []origin) {
	var operands []ast.Expr
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if n.Op == token.ADD || n.Op == token.SUB {
			operands = []ast.Expr{n.X, n.Y}
		}
	case *ast.AssignStmt:
		if n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN {
			operands = []ast.Expr{n.Lhs[0], n.Rhs[0]}
		}
	case *ast.IncDecStmt:
		operands = []ast.Expr{n.X}
	case *ast.CallExpr:
		// A call through an interface is seldom inlined, so nothing fuses across it.
		if c := t.code.CallAt(n); c.Func == nil || !isAbstract(c.Func) {
			for _, added := range t.effects.ofCall(c).AddsToFloat {
				found = union(found, t.argument(c, added)...)
			}
		}
	}
	for _, e := range operands {
		if isFloat(t.code.Info.TypeOf(e)) {
			found = union(found, t.origins(e)...)
		}
	}
	return ofWholeValue(found)
}

// fusions lists the products that n adds to something.
func (hf *hazardFinder) fusions(n ast.Node) (found []hazard) {
	for _, o := range hf.tracer.addends(n) {
		if o.Kind != fromProduct || hf.ignores.Silences(n, determinismName) {
			continue
		}
		h := hazard{
			Problem:  "a float product and the addition that it feeds may be fused, on some machines only",
			Advice:   "round the product by writing " + o.Name,
			Position: o.Position, site: o.site, isProduct: true,
		}
		if !hf.code.Contains(o.site) {
			h.Advice += " at " + o.Position
			h.Problem = "a float product from another package and the addition that it feeds may be fused, on some machines only"
			h.Position, h.site, h.isProduct = hf.names.position(n), n, false
		}
		found = append(found, h)
	}
	return found
}
