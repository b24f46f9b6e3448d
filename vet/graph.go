package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/biota/biota/vet/internal/flow"
)

// A node is a function, with an edge to all that it may call, or a place that
// holds funcs (a global, a field of any value of one type, a parameter or a
// result), with an edge to all that is put there. Any package may add to a place.
type node struct {
	Key string
	// Name is empty for a place.
	Name   string
	Edges  []edge
	Faults []fault
	Uses   []typeUse
}

type edge struct {
	To string
	// Excused is set if what lies beyond does not count as game logic.
	Excused bool
	site    ast.Node
}

// The places that hold a game's logic.
var gameRoots = []string{gameKey + ".Step", gameKey + ".Setup"}

func paramKey(fn string, i int) string { return fn + "#" + strconv.Itoa(i) }
func resultKey(fn string) string       { return fn + "#result" }

// grapher adds one package's nodes to its summary.
type grapher struct {
	*program
	indexes map[string]int
}

func (p *program) buildGraph() {
	g := grapher{p, map[string]int{}}
	for _, f := range p.Funcs {
		key := p.keyOf(f)
		g.node(key).Name = p.nameOf(f)
		if isLogic(f) {
			p.self.Roots = append(p.self.Roots, key)
		}
	}
	for n := range p.syntax {
		// Package-level initializers share a node.
		from := p.self.Path + ".init"
		if f := p.Enclosing(n); f != nil {
			from = p.keyOf(f)
			if faults := p.faultsAt(n); len(faults) > 0 {
				g.node(from).Faults = append(g.node(from).Faults, faults...)
			}
		}
		if key := p.hazardKey(n); key != "" {
			g.node(key).Faults = p.faultsAt(n)
		}
		if uses := p.noteTypes(n); len(uses) > 0 {
			g.node(from).Uses = append(g.node(from).Uses, uses...)
		}
		g.addCalls(from, n)
		g.addStores(from, n)
	}
}

// hazardKey names a node for a function such as time.Now where it is a value and
// is not called, as in "var now = time.Now". For anything else it gives "".
func (p *program) hazardKey(n ast.Node) string {
	id, _ := n.(*ast.Ident)
	fn, ok := p.Info.Uses[id].(*types.Func)
	if !ok {
		return ""
	}
	e := p.withQualifier(id)
	if what, _ := hazard(fn); what == "" || p.callAt(p.Parent(e)) != nil && p.passedTo(e) == nil {
		return ""
	}
	return p.self.Path + "@" + p.where(id)
}

func (g grapher) node(key string) *node {
	i, ok := g.indexes[key]
	if !ok {
		i, g.indexes[key] = len(g.self.Nodes), len(g.self.Nodes)
		g.self.Nodes = append(g.self.Nodes, node{Key: key})
	}
	return &g.self.Nodes[i]
}

func (g grapher) link(from string, to []string, site ast.Node, excused bool) {
	excused = excused || g.silenced(site, determinismName)
	for _, key := range to {
		n := g.node(from)
		if !slices.ContainsFunc(n.Edges, func(e edge) bool { return e.To == key && e.Excused == excused }) {
			n.Edges = append(n.Edges, edge{key, excused, site})
		}
	}
}

// addCalls links from to what n calls. A func that is passed counts as called by
// whoever passes it, so a helper that both the step and the drawing code hand a
// callback to does not join the two.
func (g grapher) addCalls(from string, n ast.Node) {
	if loop, ok := n.(*ast.RangeStmt); ok {
		if _, iterator := flow.Core(g.Info.TypeOf(loop.X)).(*types.Signature); iterator {
			g.link(from, g.funcsIn(loop.X, false), loop.X, false)
		}
	}
	expr, ok := n.(*ast.CallExpr)
	if !ok || g.Info.Types[expr.Fun].IsType() || g.callAt(expr).builtin != "" {
		return
	}
	c := g.callAt(expr)
	g.link(from, g.funcsIn(c.Fun, false), expr, false)
	// What runs once gives every tick the same result, as a table built on first use does.
	once := c.key() == "sync.Once.Do"
	for _, op := range c.operands {
		g.link(from, g.funcsIn(op.expr, false), op.expr, once)
		if key := g.calleeKey(c); key != "" {
			g.link(paramKey(key, c.indexOf(ast.Unparen(op.expr))), g.funcsIn(op.expr, true), op.expr, false)
		}
	}
	// The standard library calls back through interfaces, as sort.Sort does.
	if c.fn == nil || g.summaryOf(pathOf(c.fn)) != nil {
		return
	}
	for _, m := range g.moves(expr) {
		if iface, ok := flow.Core(m.to).(*types.Interface); ok && !iface.Empty() && namedOf(m.from) != nil {
			have := impl{Methods: methodsOf(namedOf(m.from))}
			for method := range iface.Methods() {
				if i := have.find(methodID(method)); i >= 0 {
					g.link(from, []string{have.Methods[i].Key}, m.value, false)
				}
			}
		}
	}
}

// calleeKey is the key of the function that c calls, if its body was studied.
func (p *program) calleeKey(c *call) string {
	switch {
	case c.literal != nil:
		return p.keyOf(c.literal)
	case c.fn != nil && p.summaryOf(pathOf(c.fn)) != nil:
		return c.key()
	}
	return ""
}

// addStores links each place that n puts a func in to that func.
func (g grapher) addStores(from string, n ast.Node) {
	store := func(place string, value ast.Expr, params bool) {
		if place != "" {
			g.link(place, g.funcsIn(value, params), value, false)
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, lhs := range n.Lhs {
			store(g.placeKey(lhs), n.Rhs[min(i, len(n.Rhs)-1)], true)
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if len(n.Values) > 0 {
				store(g.placeKey(name), n.Values[min(i, len(n.Values)-1)], true)
			}
		}
	case *ast.CompositeLit:
		for i, e := range n.Elts {
			if s, field := g.literalField(n, i); s != nil {
				store(namedKey(g.Info.TypeOf(n))+"."+s.Field(field).Name(), elementValue(e), true)
			}
		}
	case *ast.ReturnStmt:
		for _, e := range n.Results {
			store(resultKey(from), e, false)
		}
	}
}

// placeKey names the global or field that e is, or is an element of, or gives "".
func (p *program) placeKey(e ast.Expr) string {
	e = ast.Unparen(e)
	if v := p.Global(e); v != nil {
		return objectKey(v)
	}
	switch e := e.(type) {
	case *ast.IndexExpr:
		return p.placeKey(e.X)
	case *ast.SelectorExpr:
		if s := p.Info.Selections[e]; s != nil && s.Kind() == types.FieldVal {
			_, holder := flow.Access{}.Fields(s.Recv(), s.Index()[:len(s.Index())-1])
			return namedKey(holder) + "." + e.Sel.Name
		}
	}
	return ""
}

// holdsFunc reports whether t is a func, a container of them, or a biota.Field with its hooks.
func holdsFunc(t types.Type) bool {
	for range maxSteps {
		if _, ok := flow.Core(t).(*types.Signature); ok || namedKey(t) == biotaPath+".Field" {
			return true
		}
		t = elemOf(t)
	}
	return false
}

// funcsIn lists the nodes for the funcs that e may hold. Params has it include
// those that come in through parameters.
func (p *program) funcsIn(e ast.Expr, params bool) []string {
	s := funcSearch{program: p, params: params}
	s.expr(e)
	return s.found
}

type funcSearch struct {
	*program
	params bool
	found  []string
	seen   []*flow.Def
}

func (s *funcSearch) expr(e ast.Expr) {
	e = ast.Unparen(e)
	t := s.Info.TypeOf(e)
	if several, ok := t.(*types.Tuple); ok && several.Len() > 0 {
		t = several.At(0).Type()
	}
	if !holdsFunc(t) {
		return
	}
	if key := s.placeKey(e); key != "" {
		s.found = add(s.found, key)
		return
	}
	switch e := e.(type) {
	case *ast.Ident:
		s.named(e, e)
	case *ast.SelectorExpr:
		s.named(e, e.Sel)
	case *ast.FuncLit:
		s.literal(s.FuncOf(e))
	case *ast.CallExpr:
		if key := s.calleeKey(s.callAt(e)); key != "" {
			s.found = add(s.found, resultKey(key))
		}
		// A result may be, or wrap, any func that went in.
		for _, arg := range e.Args {
			s.expr(arg)
		}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			s.expr(elementValue(element))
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
	if fn, ok := s.Info.Uses[id].(*types.Func); ok {
		if isAbstract(fn) {
			s.found = add(s.found, s.dispatchKey(e))
		} else if s.summaryOf(pathOf(fn)) != nil {
			s.found = add(s.found, funcKey(fn.Origin()))
		} else if key := s.hazardKey(id); key != "" {
			s.found = add(s.found, key)
		}
		return
	}
	for _, r := range s.Reaching(id, "", nil) {
		if slices.Contains(s.seen, r.Def) {
			continue
		}
		s.seen = append(s.seen, r.Def)
		if r.Expr != nil {
			s.expr(r.Expr)
		} else if f := s.FuncOf(r.Stmt); r.Op == token.FUNC && s.params {
			s.found = add(s.found, paramKey(s.keyOf(f), slices.Index(f.Params, r.Var)))
		}
	}
}

// literal adds f and, if f is being stored, the funcs that it captures.
func (s *funcSearch) literal(f *flow.Func) {
	s.found = add(s.found, s.keyOf(f))
	if !s.params {
		return
	}
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok && s.Local(id) != nil && !f.Declares(s.Local(id)) {
			s.expr(id)
		}
	}
}
