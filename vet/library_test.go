package vet

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// declared maps the exported names in one of the library's packages to their comments.
func declared(t *testing.T, pkgPath string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("..", strings.TrimPrefix(pkgPath, biotaPath), "*.go"))
	names := map[string]string{}
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.TypeSpec); ok {
				names[spec.Name.Name] = ""
			}
			if fn, ok := n.(*ast.FuncDecl); ok && fn.Name.IsExported() {
				name := fn.Name.Name
				if fn.Recv != nil {
					recv, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*"), "[")
					name = recv + "." + name
				}
				names[name] = strings.Join(strings.Fields(fn.Doc.Text()), " ")
			}
		}
	}
	return names
}

func TestTheTablesNameOnlyWhatTheLibraryHas(t *testing.T) {
	for pkgPath, listed := range boundaries {
		if pkgPath == biotaPath {
			listed = slices.AppendSeq(slices.AppendSeq(slices.Clone(listed), maps.Keys(lookups)), maps.Keys(roles))
		}
		names := declared(t, pkgPath)
		for _, name := range listed {
			if _, ok := names[name]; !ok {
				t.Errorf("%s has no %s", pkgPath, name)
			}
		}
	}
}

func TestEveryDocumentedBoundaryIsKnown(t *testing.T) {
	saysSo := regexp.MustCompile(`\b(is|as) a boundary`)
	for _, dir := range append([]string{""}, libraryDirs...) {
		pkgPath := path.Join(biotaPath, dir)
		for name, comment := range declared(t, pkgPath) {
			if saysSo.MatchString(comment) && !slices.Contains(boundaries[pkgPath], name) {
				t.Errorf("%s.%s is a boundary: add it to the table", pkgPath, name)
			}
		}
	}
}
