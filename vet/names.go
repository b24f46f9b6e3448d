package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// A namer spells positions, functions and types as seen from one package.
type namer struct {
	fset   *token.FileSet
	pkg    *types.Package
	module string
}

// position gives n's position as "dir/file.go:line:column", from the module's root.
func (nm *namer) position(n ast.Node) string {
	pos := nm.fset.Position(n.Pos())
	dir := nm.pkg.Path()
	if rest, ok := strings.CutPrefix(dir, nm.module); ok {
		dir = strings.TrimPrefix(rest, "/")
	}
	return fmt.Sprintf("%s:%d:%d", path.Join(dir, filepath.Base(pos.Filename)), pos.Line, pos.Column)
}

// positionIn puts the module before a position from another module's summary.
func (nm *namer) positionIn(in *summary, position string) string {
	if in.Module == nm.module {
		return position
	}
	return in.Module + "/" + position
}

func (nm *namer) line(n ast.Node) int { return nm.fset.Position(n.Pos()).Line }

func (nm *namer) inTestFile(n ast.Node) bool {
	return strings.HasSuffix(nm.fset.Position(n.Pos()).Filename, "_test.go")
}

// positionKey is the key of something that has no unique name.
func (nm *namer) positionKey(n ast.Node) string { return nm.pkg.Path() + "@" + nm.position(n) }

// funcKey is f's key in summaries.
func (nm *namer) funcKey(f *flow.Func) string {
	if f.Obj == nil || f.Obj.Name() == "init" || f.Obj.Name() == "_" {
		return nm.positionKey(f.Node)
	}
	return symbol.FuncKey(f.Obj)
}

// funcName is f's name in messages.
func (nm *namer) funcName(f *flow.Func) string {
	switch {
	case f.Obj != nil:
		return symbol.Qualified(f.Obj, symbol.LocalName(f.Obj))
	case f.Outer != nil:
		return strings.TrimSuffix(nm.funcName(f.Outer), ".func") + ".func"
	}
	return nm.pkg.Name() + ".func"
}

// typeName spells t as this package would.
func (nm *namer) typeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == nm.pkg {
			return ""
		}
		return pkg.Name()
	})
}

// exprText quotes e for a message, cut short if it is long.
func exprText(e ast.Expr) string {
	const most = 60
	if s := []rune(types.ExprString(e)); len(s) > most {
		return string(s[:most]) + "…"
	}
	return types.ExprString(e)
}
