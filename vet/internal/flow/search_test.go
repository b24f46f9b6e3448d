package flow

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// index type-checks a function with this body, and returns its one call of use.
func index(t *testing.T, body string) (*Package, *Call) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\nfunc use(int) {}\nfunc f(ok bool) {"+body+"}", 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	if _, err := new(types.Config).Check("p", fset, []*ast.File{file}, info); err != nil {
		t.Fatal(err)
	}
	p := New([]*ast.File{file}, info)
	for n := range p.Nodes {
		if c := p.CallAt(n); c.Key() == "p.use" {
			return p, c
		}
	}
	t.Fatal("no call of use in", body)
	return nil, nil
}

func TestADefinitionReachesAUseUnlessEveryPathReplacesIt(t *testing.T) {
	for body, want := range map[string]string{
		"x := 1; x = 2; use(x)":                                         "2",
		"x := 1; if ok { x = 2 }; use(x)":                               "1 2",
		"x := 1; if ok { x = 2 } else { x = 3 }; use(x)":                "2 3",
		"x := 1; if ok { x = 2; panic(0) }; use(x)":                     "1",
		"x := 1; for ok { use(x); x = 2 }":                              "1 2",
		"x := 1; _ = func() { x = 2 }; use(x)":                          "1 2",
		"x := 1; _ = func() { use(x) }":                                 "1",
		"var s struct{ a, b int }; s.a = 1; s.a = 2; s.b = 3; use(s.a)": "2",
		"s := make([]int, 2); s = nil; s[0] = 1; s[1] = 2; use(s[0])":   "1 2 nil",
	} {
		p, call := index(t, body)
		arg := call.Operands[0].Access
		var values []string
		for _, def := range p.ReachingDefs(arg.Base.(*ast.Ident), arg.Path, nil) {
			values = append(values, types.ExprString(def.Expr))
		}
		slices.Sort(values)
		if got := strings.Join(values, " "); got != want {
			t.Errorf("in %s the use sees %s, want %s", body, got, want)
		}
	}
}

func TestAConditionIsKnownOnlyWhileItCannotChange(t *testing.T) {
	for body, want := range map[string]struct{ value, known bool }{
		"if ok { use(0) }":             {true, true},
		"if !ok { use(0) }":            {false, true},
		"if ok { } else { use(0) }":    {false, true},
		"if ok { use(0) }; ok = false": {},
		"if ok { for { use(0) } }":     {},
	} {
		p, call := index(t, body)
		if value, known := p.ConditionsAt(call.CallExpr)["ok"]; value != want.value || known != want.known {
			t.Errorf("in %s ok is %v and known is %v, want %+v", body, value, known, want)
		}
	}
}
