// Package flow is the analysis within one function: what a call's callee is, which
// definitions reach a use, and what can happen after what.
//
// It works on syntax rather than SSA form because SSA turns the body of a
// range-over-func loop, where most game code sits, into a closure.
package flow

import (
	"go/ast"
	"go/types"
	"iter"
)

// Package indexes the syntax of one package. It is not safe for concurrent use.
type Package struct {
	Files []*ast.File
	Info  *types.Info
	// Funcs holds declarations and literals, in source order.
	Funcs []*Func

	parents map[ast.Node]ast.Node
	funcs   map[ast.Node]*Func
	calls   map[*ast.CallExpr]*Call // filled on demand
}

// Func is a function declaration or literal that has a body.
type Func struct {
	Node  ast.Node
	Body  *ast.BlockStmt
	Sig   *types.Signature
	Obj   *types.Func // nil for a literal
	Outer *Func       // nil at package level
	// Params starts with the receiver, if there is one.
	Params []*types.Var

	pkg   *Package
	graph *graph
}

// New indexes files.
func New(files []*ast.File, info *types.Info) *Package {
	p := &Package{Files: files, Info: info, parents: map[ast.Node]ast.Node{}, funcs: map[ast.Node]*Func{}, calls: map[*ast.CallExpr]*Call{}}
	for _, file := range files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				p.parents[n] = stack[len(stack)-1]
			}
			switch n := n.(type) {
			case *ast.FuncDecl:
				if obj, ok := info.Defs[n.Name].(*types.Func); ok && n.Body != nil {
					p.add(&Func{Node: n, Body: n.Body, Sig: obj.Signature(), Obj: obj})
				}
			case *ast.FuncLit:
				if sig, ok := info.TypeOf(n).(*types.Signature); ok {
					p.add(&Func{Node: n, Body: n.Body, Sig: sig, Outer: p.Enclosing(n)})
				}
			}
			return true
		})
	}
	return p
}

func (p *Package) add(f *Func) {
	f.pkg = p
	if recv := f.Sig.Recv(); recv != nil {
		f.Params = append(f.Params, recv)
	}
	for v := range f.Sig.Params().Variables() {
		f.Params = append(f.Params, v)
	}
	p.funcs[f.Node] = f
	p.Funcs = append(p.Funcs, f)
}

// Nodes yields every node of the package.
func (p *Package) Nodes(yield func(ast.Node) bool) {
	for _, file := range p.Files {
		for n := range ast.Preorder(file) {
			if !yield(n) {
				return
			}
		}
	}
}

// Contains reports whether n is part of this package.
func (p *Package) Contains(n ast.Node) bool { return p.parents[n] != nil }

// Parent returns the node around n, skipping parentheses.
func (p *Package) Parent(n ast.Node) ast.Node {
	for a := range p.Ancestors(n) {
		if _, ok := a.(*ast.ParenExpr); !ok {
			return a
		}
	}
	return nil
}

// Ancestors yields the nodes around n, from the inside out.
func (p *Package) Ancestors(n ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for a := p.parents[n]; a != nil && yield(a); {
			a = p.parents[a]
		}
	}
}

// WithQualifier returns pkg.Name for the Name in it, and any other identifier as it is.
func (p *Package) WithQualifier(id *ast.Ident) ast.Expr {
	if sel, ok := p.Parent(id).(*ast.SelectorExpr); ok && sel.Sel == id {
		return sel
	}
	return id
}

// FuncOf returns the function that n is, or nil.
func (p *Package) FuncOf(n ast.Node) *Func { return p.funcs[n] }

// Enclosing returns the innermost function around n, or nil.
func (p *Package) Enclosing(n ast.Node) *Func {
	for a := range p.Ancestors(n) {
		switch a.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return p.funcs[a]
		}
	}
	return nil
}

// Outermost returns the function around n that is in no other, or nil.
func (p *Package) Outermost(n ast.Node) *Func {
	f := p.Enclosing(n)
	for f != nil && f.Outer != nil {
		f = f.Outer
	}
	return f
}

// Local returns the local variable or parameter that e names, or nil.
func (p *Package) Local(e ast.Node) *types.Var {
	if v := p.variable(e); v != nil && v.Kind() != types.PackageVar {
		return v
	}
	return nil
}

// Global returns the package-level variable that e names, or nil.
func (p *Package) Global(e ast.Node) *types.Var {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	if v := p.variable(e); v != nil && v.Pkg() != nil && v.Pkg().Scope().Lookup(v.Name()) == v {
		return v
	}
	return nil
}

func (p *Package) variable(n ast.Node) *types.Var {
	e, _ := n.(ast.Expr)
	if id, ok := ast.Unparen(e).(*ast.Ident); ok && id.Name != "_" {
		if v, ok := p.Info.ObjectOf(id).(*types.Var); ok && !v.IsField() {
			return v
		}
	}
	return nil
}

// Declares reports whether v is declared in f, or in a literal inside it.
func (f *Func) Declares(v *types.Var) bool { return f.Node.Pos() <= v.Pos() && v.Pos() < f.Node.End() }

// Nodes yields the nodes of f's body, but not those inside its literals.
func (f *Func) Nodes() iter.Seq[ast.Node] { return Shallow(f.Body) }

// Shallow yields root and the nodes under it, but not those inside function literals.
func Shallow(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		more := true
		ast.Inspect(root, func(n ast.Node) bool {
			more = more && (n == nil || yield(n))
			_, literal := n.(*ast.FuncLit)
			return more && !literal
		})
	}
}
