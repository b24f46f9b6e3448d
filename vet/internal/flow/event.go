package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"
)

// A function's control-flow graph is built on first use. Each basic block is reduced
// to its events, in the order in which they happen: definitions and uses of local
// variables, calls and returns. Blocks that can never run get none.

// An Event is one thing that a function does. If Def is nil, Node says what:
// an *ast.Ident uses a local variable, an *ast.CallExpr calls, an
// *ast.ReturnStmt returns, and an *ast.RangeStmt asks for the next element.
//
// What a literal does with its outer function's variables also counts as
// happening there, where the literal is made or when the call it is passed to is.
type Event struct {
	Node ast.Node
	Def  *Def

	block *block
	index int
}

// A Def gives a value to a local variable, or to the part of it at Path.
type Def struct {
	Var  *types.Var
	Path Path
	// Expr is the value or, with Op RANGE, what is ranged over. It is nil for a
	// parameter and for a zero value.
	Expr ast.Expr
	// Result picks one of Expr's several values.
	Result int
	// Op is ASSIGN, an operator such as MUL_ASSIGN, RANGE, or FUNC for a parameter.
	Op token.Token
	// Stmt is the assignment, declaration, loop or function.
	Stmt ast.Node

	// weak marks an assignment in a literal, which may never run.
	weak bool
}

type block struct {
	events       []*Event
	preds, succs []*block
	// cond, if set, is true on the way to succs[0] and false on that to succs[1].
	cond ast.Expr
}

type graph struct {
	uses map[ast.Node]*Event
	defs map[*types.Var][]*Event
}

// At returns the event for an identifier, a call or a loop in f, or nil if it
// can never happen.
func (f *Func) At(n ast.Node) *Event { return f.events().uses[n] }

// DefsOf returns the events in f that give v, or a part of it, a value.
func (f *Func) DefsOf(v *types.Var) []*Event { return f.events().defs[v] }

func (f *Func) events() *graph {
	if f.graph != nil {
		return f.graph
	}
	f.graph = &graph{uses: map[ast.Node]*Event{}, defs: map[*types.Var][]*Event{}}
	g := cfg.New(f.Body, f.pkg.mayReturn)
	blocks := make([]block, len(g.Blocks))
	for i, from := range g.Blocks {
		if !from.Live {
			continue
		}
		r := recorder{f: f, block: &blocks[i]}
		if i == 0 {
			for _, v := range f.Params {
				r.add(f.Node, &Def{Var: v, Op: token.FUNC, Stmt: f.Node})
			}
		}
		r.fill(from)
		for _, to := range from.Succs {
			blocks[i].succs = append(blocks[i].succs, &blocks[to.Index])
			blocks[to.Index].preds = append(blocks[to.Index].preds, &blocks[i])
		}
	}
	return f.graph
}

func (p *Package) mayReturn(call *ast.CallExpr) bool {
	switch fn := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		return fn.Name() != "panic"
	case *types.Func:
		if fn.Pkg() == nil {
			return true
		}
		switch name := fn.Name(); fn.Pkg().Path() {
		case "os", "runtime":
			return name != "Exit" && name != "Goexit"
		case "log", "testing":
			return !slices.ContainsFunc([]string{"Fatal", "Panic", "FailNow", "Skip"}, func(prefix string) bool {
				return strings.HasPrefix(name, prefix) && name != "Skipped"
			})
		}
	}
	return true
}

// recorder lists a block's events in the order in which they happen.
type recorder struct {
	f     *Func
	block *block
	// nested is set inside a literal.
	nested bool
}

func (r recorder) fill(from *cfg.Block) {
	if loop, ok := from.Stmt.(*ast.RangeStmt); ok {
		switch from.Kind {
		case cfg.KindRangeLoop:
			r.add(loop, nil)
		case cfg.KindRangeBody:
			r.rangeVars(loop)
		}
	}
	for _, n := range from.Nodes {
		// The graph lists a loop's variables before the loop; they are set inside it.
		if loop, ok := r.f.pkg.parents[n].(*ast.RangeStmt); !ok || n == loop.X {
			r.visit(n)
		}
	}
	if len(from.Succs) == 2 && len(from.Nodes) > 0 {
		r.block.cond = r.condition(from.Nodes[len(from.Nodes)-1])
	}
}

func (r recorder) condition(n ast.Node) ast.Expr {
	e, _ := n.(ast.Expr)
	p := r.f.pkg
	switch parent := p.parents[n].(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return e
	case *ast.CaseClause:
		if sw, ok := p.parents[p.parents[parent]].(*ast.SwitchStmt); ok && sw.Tag == nil {
			return e
		}
	}
	return nil
}

func (r recorder) add(n ast.Node, def *Def) {
	e := &Event{Node: n, Def: def, block: r.block, index: len(r.block.events)}
	r.block.events = append(r.block.events, e)
	if def == nil {
		r.f.graph.uses[n] = e
		return
	}
	def.weak = r.nested
	r.f.graph.defs[def.Var] = append(r.f.graph.defs[def.Var], e)
}

func (r recorder) visit(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if r.f.pkg.Info.Uses[n] != nil && r.f.pkg.Local(n) != nil {
				r.add(n, nil)
			}
		case *ast.FuncLit:
			recorder{r.f, r.block, true}.visit(n.Body)
		case *ast.CallExpr:
			r.call(n)
		case *ast.AssignStmt:
			r.assign(n, n.Lhs, n.Rhs, n.Tok)
		case *ast.ValueSpec:
			names := make([]ast.Expr, len(n.Names))
			for i, name := range n.Names {
				names[i] = name
			}
			r.assign(n, names, n.Values, token.ASSIGN)
		case *ast.ReturnStmt:
			for _, e := range n.Results {
				r.visit(e)
			}
			if !r.nested {
				r.add(n, nil)
			}
		default:
			return true
		}
		return false
	})
}

func (r recorder) call(call *ast.CallExpr) {
	var literals []ast.Expr
	for _, e := range append([]ast.Expr{call.Fun}, call.Args...) {
		if _, ok := e.(*ast.FuncLit); ok {
			literals = append(literals, e)
		} else {
			r.visit(e)
		}
	}
	if !r.nested {
		r.add(call, nil)
	}
	for _, e := range literals {
		r.visit(e)
	}
}

func (r recorder) assign(stmt ast.Node, lhs, rhs []ast.Expr, op token.Token) {
	if op == token.DEFINE {
		op = token.ASSIGN
	}
	for _, e := range rhs {
		r.visit(e)
	}
	for _, e := range lhs {
		if _, whole := e.(*ast.Ident); !whole || op != token.ASSIGN {
			r.visit(e)
		}
	}
	for i, e := range lhs {
		def := Def{Op: op, Stmt: stmt}
		if len(rhs) == len(lhs) {
			def.Expr = rhs[i]
		} else if len(rhs) == 1 {
			def.Expr, def.Result = rhs[0], i
		}
		r.define(e, def)
	}
	// A type switch declares one variable for each clause.
	if sw, ok := r.f.pkg.parents[stmt].(*ast.TypeSwitchStmt); ok && sw.Assign == stmt {
		for _, clause := range sw.Body.List {
			if v, ok := r.f.pkg.Info.Implicits[clause].(*types.Var); ok {
				r.add(stmt, &Def{Var: v, Expr: rhs[0], Op: token.ASSIGN, Stmt: stmt})
			}
		}
	}
}

func (r recorder) rangeVars(loop *ast.RangeStmt) {
	for i, e := range []ast.Expr{loop.Key, loop.Value} {
		if e == nil {
			continue
		}
		if _, whole := e.(*ast.Ident); !whole {
			r.visit(e)
		}
		r.define(e, Def{Expr: loop.X, Result: i, Op: token.RANGE, Stmt: loop})
	}
}

func (r recorder) define(lhs ast.Expr, def Def) {
	a := r.f.pkg.Access(lhs)
	// *p = v leaves p as it was.
	if def.Var, def.Path = r.f.pkg.Local(a.Base), a.Path; def.Var != nil && (a.Path != "" || !a.Indirect) {
		r.add(lhs, &def)
	}
}
