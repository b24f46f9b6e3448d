package ignore

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

func TestDirectiveSilencesOnlyItsScopeAndCheck(t *testing.T) {
	for _, c := range []struct {
		name, source string
		silenced     string // the calls at which check "kept" is silenced
		invalid      bool
	}{
		{"end of line", "package p\nfunc f() {\na() //biota:ignore why\nb()\n}", "a", false},
		{"line above", "package p\nfunc f() {\n//biota:ignore why\n// and more\na()\nb()\n}", "a", false},
		{"another check", "package p\nfunc f() {\na() //biota:ignore owner: why\n}", "", false},
		{"function", "package p\n//biota:ignore kept: why\nfunc f() {\na()\nb()\n}\nfunc g() { c() }", "ab", false},
		{"file", "//biota:ignore kept: why\npackage p\nfunc f() { a() }\nfunc g() { b() }", "ab", false},
		{"function without a check", "package p\n//biota:ignore why\nfunc f() { a() }", "", true},
		{"no reason", "package p\nfunc f() {\na() //biota:ignore\n}", "", true},
		{"only a check's name", "package p\nfunc f() {\na() //biota:ignore kept\n}", "", true},
	} {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", c.source, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		found := Find(fset, []*ast.File{file}, []string{"kept", "owner"})
		var silenced strings.Builder
		for n := range ast.Preorder(file) {
			if call, ok := n.(*ast.CallExpr); ok && found.Silences(call, "kept") {
				silenced.WriteString(call.Fun.(*ast.Ident).Name)
			}
		}
		if len(found) != 1 || (found[0].Problem != "") != c.invalid || silenced.String() != c.silenced {
			t.Errorf("%s: %+v silences %q, want %q", c.name, found, &silenced, c.silenced)
		}
	}
}
