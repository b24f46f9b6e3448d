package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A graphBuilder adds one package's nodes to its summary.
type graphBuilder struct {
	code          *flow.Package
	names         *namer
	ignores       ignore.Directives
	summaries     *summarySet
	funcs         *funcValues
	hazards       *hazardFinder
	registrations *registrations
	values        *interfaceValues
	skipped       *skippedFields
	indexes       map[string]int // from a key to its place in the summary's Nodes
}

func (g graphBuilder) build() {
	own := g.summaries.own
	for _, f := range g.code.Funcs {
		key := g.names.funcKey(f)
		g.node(key).Name = g.names.funcName(f)
		switch {
		case known.IsStep(f), known.IsHook(f, "OnCreate"), known.IsHook(f, "OnDestroy"):
			g.node(tickRoot).Edges = append(g.node(tickRoot).Edges, edge{To: key})
		case known.IsHook(f, "OnLoad"):
			g.node(loadRoot).Edges = append(g.node(loadRoot).Edges, edge{To: key})
		}
	}
	for n := range g.code.Nodes {
		// Package-level initializers share a node.
		from := own.Path + ".init"
		if f := g.code.Enclosing(n); f != nil {
			from = g.names.funcKey(f)
			if hazards := g.hazards.at(n); len(hazards) > 0 {
				g.node(from).Hazards = append(g.node(from).Hazards, hazards...)
			}
		}
		if key := g.funcs.hazardKey(n); key != "" {
			g.node(key).Hazards = g.hazards.at(n)
		}
		if uses := append(g.registrations.record(n), g.values.record(n)...); len(uses) > 0 {
			g.node(from).TypeUses = append(g.node(from).TypeUses, uses...)
		}
		if fields := g.skipped.setBy(n); len(fields) > 0 {
			g.node(from).Sets = appendUnique(g.node(from).Sets, fields...)
		}
		own.Excuses = appendUnique(own.Excuses, excusesAt(g.code, g.skipped, n)...)
		g.addCalls(from, n)
		g.addStores(from, n)
	}
}

// node returns the node with this key, adding it if need be. The pointer is valid until the next call.
func (g graphBuilder) node(key string) *node {
	i, ok := g.indexes[key]
	if !ok {
		i, g.indexes[key] = len(g.summaries.own.Nodes), len(g.summaries.own.Nodes)
		g.summaries.own.Nodes = append(g.summaries.own.Nodes, node{Key: key})
	}
	return &g.summaries.own.Nodes[i]
}

// link adds the edges that from lacks.
func (g graphBuilder) link(from string, to []string, site ast.Node, exempt bool) {
	exempt = exempt || g.ignores.Silences(site, determinismName)
	for _, key := range to {
		n := g.node(from)
		if !slices.ContainsFunc(n.Edges, func(e edge) bool { return e.To == key && e.Exempt == exempt }) {
			n.Edges = append(n.Edges, edge{key, exempt, site})
		}
	}
}

// addCalls links from to what n calls. A func that is passed counts as called by
// whoever passes it, so a helper that both the step and the drawing code pass a
// callback to does not join the two.
func (g graphBuilder) addCalls(from string, n ast.Node) {
	if loop, ok := n.(*ast.RangeStmt); ok {
		if _, iterator := flow.CoreType(g.code.Info.TypeOf(loop.X)).(*types.Signature); iterator {
			g.link(from, g.funcs.in(loop.X, false), loop.X, false)
		}
	}
	expr, ok := n.(*ast.CallExpr)
	if !ok || g.code.Info.Types[expr.Fun].IsType() || g.code.CallAt(expr).Builtin != "" {
		return
	}
	c := g.code.CallAt(expr)
	g.link(from, g.funcs.in(c.Fun, false), expr, false)
	if c.Func != nil && known.Func(c.Func).Runs != 0 {
		root, body := tickRoot, expr.Args[len(expr.Args)-1]
		if known.Func(c.Func).Runs == known.IndexFunc {
			root = indexRoot
		}
		g.link(root, g.funcs.in(body, true), body, false)
	}
	// What runs once gives every tick the same result, as a table built on first use does.
	once := c.Key() == "sync.Once.Do"
	for _, op := range c.Operands {
		g.link(from, g.funcs.in(op.Expr, false), op.Expr, once)
		if key := g.funcs.calleeKey(c); key != "" {
			g.link(paramKey(key, c.ParamIndex(ast.Unparen(op.Expr))), g.funcs.in(op.Expr, true), op.Expr, false)
		}
	}
	// The standard library calls back through interfaces, as sort.Sort does.
	if c.Func == nil || g.summaries.of(symbol.PkgPath(c.Func)) != nil {
		return
	}
	for _, a := range flow.Assignments(g.code, expr) {
		if iface, ok := flow.CoreType(a.To).(*types.Interface); ok && !iface.Empty() && symbol.Named(a.From) != nil {
			have := implementer{Methods: methodsOf(symbol.Named(a.From))}
			for m := range iface.Methods() {
				if i := have.find(methodID(m)); i >= 0 {
					g.link(from, []string{have.Methods[i].Key}, a.Value, false)
				}
			}
		}
	}
}

// addStores links each holder that n stores a func in to that func.
func (g graphBuilder) addStores(from string, n ast.Node) {
	store := func(holder string, value ast.Expr, params bool) {
		if holder != "" {
			g.link(holder, g.funcs.in(value, params), value, false)
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, lhs := range n.Lhs {
			store(g.funcs.holderKey(lhs), n.Rhs[min(i, len(n.Rhs)-1)], true)
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if len(n.Values) > 0 {
				store(g.funcs.holderKey(name), n.Values[min(i, len(n.Values)-1)], true)
			}
		}
	case *ast.CompositeLit:
		for i, e := range n.Elts {
			if field, ok := flow.LiteralField(g.code.Info, n, i); ok {
				store(field.Key(), flow.ElementValue(e), true)
			}
		}
	case *ast.ReturnStmt:
		for _, e := range n.Results {
			store(resultKey(from), e, false)
		}
	}
}
