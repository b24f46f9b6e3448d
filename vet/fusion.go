package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/analysis"
)

// Go may fuse x*y + z into one operation with one rounding, and does on arm64.
// It may do so across statements, fields and inlined calls; only a conversion
// of the product forbids it.

// product returns the origin of x*y, which site computes, if fusing could change it.
func (p *program) product(site ast.Node, x, y ast.Expr) []origin {
	t := p.Info.TypeOf(x)
	if !isFloat(t) || p.isPowerOfTwo(x) || p.isPowerOfTwo(y) || p.silenced(site, determinismName) {
		return nil
	}
	name := text(&ast.BinaryExpr{X: x, Op: token.MUL, Y: y})
	if _, assigns := site.(*ast.AssignStmt); assigns {
		name = text(&ast.BinaryExpr{X: x, Op: token.MUL, Y: grouped(y)})
	}
	return []origin{{Kind: fromProduct, Name: p.typeName(t) + "(" + name + ")", Where: p.where(site), site: site}}
}

func grouped(e ast.Expr) ast.Expr {
	if _, binary := e.(*ast.BinaryExpr); binary {
		return &ast.ParenExpr{X: e}
	}
	return e
}

// isPowerOfTwo reports whether e is a constant that scales a float without rounding.
func (p *program) isPowerOfTwo(e ast.Expr) bool {
	v := p.Info.Types[e].Value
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
		if c := t.callAt(n); c.fn == nil || !isAbstract(c.fn) {
			for _, added := range t.effectsOf(c).Adds {
				found = union(found, t.argument(c, added)...)
			}
		}
	}
	for _, e := range operands {
		if isFloat(t.Info.TypeOf(e)) {
			found = union(found, t.origins(e)...)
		}
	}
	return whole(found)
}

// fusions lists the products that n adds to something.
func (p *program) fusions(n ast.Node) (found []fault) {
	for _, o := range p.tracer.addends(n) {
		if o.Kind != fromProduct || p.silenced(n, determinismName) {
			continue
		}
		f := fault{
			What:  "a float product and the addition that it feeds may be fused, on some machines only",
			Mend:  "round the product by writing " + o.Name,
			Where: o.Where, site: o.site, fusable: true,
		}
		if !p.Holds(o.site) {
			f.Mend += " at " + o.Where
			f.What = "a float product from another package and the addition that it feeds may be fused, on some machines only"
			f.Where, f.site, f.fusable = p.where(n), n, false
		}
		found = append(found, f)
	}
	return found
}

// fixes offers the conversion, where the product's type needs no import.
func (p *program) fixes(f fault) []analysis.SuggestedFix {
	product, ok := f.site.(*ast.BinaryExpr)
	if !ok || !f.fusable {
		return nil
	}
	t := p.Info.TypeOf(product)
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != p.pkg {
		return nil
	}
	return []analysis.SuggestedFix{{
		Message: "Round the product with a conversion",
		TextEdits: []analysis.TextEdit{
			{Pos: product.Pos(), End: product.Pos(), NewText: []byte(p.typeName(types.Unalias(t)) + "(")},
			{Pos: product.End(), End: product.End(), NewText: []byte(")")},
		},
	}}
}
