package flow

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

func TestAKeyMayNameAPromotedField(t *testing.T) {
	const source = `package p

type Body struct{ Mass, Tag int }
type Part struct{ Body }
type Ship struct {
	Part
	Tag int
}

var _ = Ship{Tag: 1, Mass: 2}
`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	// Go 1.26 refuses the second key, but still records the literal's type.
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("p", fset, []*ast.File{file}, info)
	var got []string
	for n := range ast.Preorder(file) {
		if lit, ok := n.(*ast.CompositeLit); ok {
			for i := range lit.Elts {
				if field, ok := LiteralField(info, lit, i); ok {
					got = append(got, field.Key()+" at "+string(field.Path))
				}
			}
		}
	}
	if want := []string{"p.Ship.Tag at Tag/", "p.Body.Mass at Part/Body/Mass/"}; !slices.Equal(got, want) {
		t.Errorf("the keys name %q, want %q", got, want)
	}
}
