package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/symbol"
)

// What an object's interface field holds must be of a registered type, but the value
// may have become an interface far from the field: in a constructor, or as an argument.
// So each package records where a concrete value enters a holder (a field, a global, a
// parameter or a result), and which holders pass their values to which. A type needs
// registering if its holder leads to a field of the state.

// interfaceValues records the flow of interface values in one package.
type interfaceValues struct {
	code      *flow.Package
	names     *namer
	ignores   ignore.Directives
	summaries *summarySet
	holders   *funcValues // for the keys of holders, which are the same as for funcs
}

// A valueFlow says that the holder To may get what the holder From has.
type valueFlow struct{ To, From string }

// holdsInterface reports whether t is an interface, or a container of them.
func holdsInterface(t types.Type) bool {
	for i := 0; i < maxSteps && t != nil; i++ {
		if _, generic := types.Unalias(t).(*types.TypeParam); types.IsInterface(t) && !generic {
			return true
		}
		t = flow.ElemType(t)
	}
	return false
}

// record adds the flows of n to the summary, and returns the types that n puts in holders.
func (iv *interfaceValues) record(n ast.Node) (uses []typeUse) {
	for i, a := range flow.Assignments(iv.code, n) {
		if !holdsInterface(a.To) {
			continue
		}
		if holder := iv.holder(n, i); holder != "" {
			s := valueSearch{interfaceValues: iv, to: holder}
			s.follow(flow.ElementValue(a.Value), a.Result, a.To)
			uses = append(uses, s.uses...)
		}
	}
	return uses
}

// holder names where the i'th assignment of n goes, or returns "" for a local variable.
func (iv *interfaceValues) holder(n ast.Node, i int) string {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return iv.holders.holderKey(n.Lhs[i])
	case *ast.ValueSpec:
		return iv.holders.holderKey(n.Names[i])
	case *ast.ReturnStmt:
		return nthResultKey(iv.names.funcKey(iv.code.Enclosing(n)), i)
	case *ast.CompositeLit:
		if field, ok := flow.LiteralField(iv.code.Info, n, i); ok {
			return field.Key()
		}
	case *ast.CallExpr:
		if c := iv.code.CallAt(n); iv.holders.calleeKey(c) != "" {
			if i += len(c.Operands) - len(c.Args); c.Variadic >= 0 {
				i = min(i, c.Variadic)
			}
			return paramKey(iv.holders.calleeKey(c), i)
		}
	}
	return ""
}

func nthResultKey(fn string, i int) string { return resultKey(fn) + strconv.Itoa(i) }

// A valueSearch finds the sources of what is stored in one holder.
type valueSearch struct {
	*interfaceValues
	to   string
	uses []typeUse
	seen []*flow.Def
}

func (s *valueSearch) from(holder string) {
	s.summaries.own.Flows = append(s.summaries.own.Flows, valueFlow{s.to, holder})
}

// follow finds the sources of one of e's values, which goes where a want is declared.
func (s *valueSearch) follow(e ast.Expr, result int, want types.Type) {
	e = ast.Unparen(e)
	t := s.code.Info.TypeOf(e)
	if several, ok := t.(*types.Tuple); ok {
		t = several.At(result).Type()
	}
	switch {
	case t == nil || s.code.Info.Types[e].IsNil() || !holdsInterface(want):
		return
	case types.IsInterface(want) && !types.IsInterface(t):
		s.concrete(e, t)
		return
	case s.holders.holderKey(e) != "":
		s.from(s.holders.holderKey(e))
		return
	}
	switch e := e.(type) {
	case *ast.Ident:
		s.local(e)
	case *ast.CallExpr:
		s.call(s.code.CallAt(e), result, t)
	case *ast.CompositeLit:
		for _, a := range flow.Assignments(s.code, e) {
			s.follow(flow.ElementValue(a.Value), 0, a.To)
		}
	case *ast.IndexExpr:
		s.within(e.X)
	case *ast.SliceExpr:
		s.within(e.X)
	case *ast.StarExpr:
		s.within(e.X)
	case *ast.UnaryExpr:
		s.within(e.X)
	}
}

// within follows the interfaces that e already holds.
func (s *valueSearch) within(e ast.Expr) { s.follow(e, 0, s.code.Info.TypeOf(e)) }

func (s *valueSearch) concrete(e ast.Expr, t types.Type) {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	if key := symbol.TypeKey(t); !strings.Contains(key, symbol.TypeParam) && !s.ignores.Silences(e, typeargName) {
		s.uses = append(s.uses, typeUse{Type: key, Name: s.names.typeName(t), Position: s.names.position(e), Holder: s.to, site: e})
	}
}

func (s *valueSearch) local(id *ast.Ident) {
	for _, r := range s.code.ReachingDefs(id, "", nil) {
		if slices.Contains(s.seen, r.Def) {
			continue
		}
		s.seen = append(s.seen, r.Def)
		switch {
		case r.Op == token.FUNC:
			f := s.code.FuncOf(r.Stmt)
			s.from(paramKey(s.names.funcKey(f), slices.Index(f.Params, r.Var)))
		case r.Op == token.RANGE:
			s.within(r.Expr)
		case r.Expr != nil && r.Path == "":
			s.follow(r.Expr, r.Result, r.Var.Type())
		case r.Expr != nil && r.Path == flow.Elem:
			s.follow(r.Expr, r.Result, flow.ElemType(r.Var.Type()))
		}
	}
}

// call follows a result, of type t. A conversion, a builtin or a generic function such
// as slices.Insert may give back any argument of that type, or of its element's.
func (s *valueSearch) call(c *flow.Call, result int, t types.Type) {
	key := s.holders.calleeKey(c)
	if key != "" {
		s.from(nthResultKey(key, result))
	}
	if c.Builtin == "" && !s.code.Info.Types[c.Fun].IsType() && (c.Func == nil || c.Func.Signature().TypeParams().Len() == 0) {
		return
	}
	for _, a := range flow.Assignments(s.code, c.CallExpr) {
		if holdsInterface(a.To) && !s.code.Info.Types[a.Value].IsType() && (types.Identical(a.To.Underlying(), t.Underlying()) || types.Identical(a.To, flow.ElemType(t))) {
			s.follow(a.Value, a.Result, a.To)
		}
	}
}

// holdersOfState maps each holder whose values can reach the state to a field that they reach.
func holdersOfState(summaries *summarySet) map[string]string {
	fields, sources := map[string]string{}, map[string][]string{}
	var queue []string
	for _, s := range summaries.all {
		for _, field := range s.StateFields {
			fields[field], queue = field, append(queue, field)
		}
		for _, f := range s.Flows {
			sources[f.To] = append(sources[f.To], f.From)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, from := range sources[queue[0]] {
			if fields[from] == "" {
				fields[from], queue = fields[queue[0]], append(queue, from)
			}
		}
	}
	return fields
}
