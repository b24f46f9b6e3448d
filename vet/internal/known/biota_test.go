package known

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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
	paths, _ := filepath.Glob(filepath.Join("../../..", strings.TrimPrefix(pkgPath, BiotaPath), "*.go"))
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

func TestTheTableNamesOnlyWhatTheLibraryHas(t *testing.T) {
	for pkgPath, listed := range apis {
		names := declared(t, pkgPath)
		for name := range listed {
			if _, ok := names[name]; !ok {
				t.Errorf("%s has no %s", pkgPath, name)
			}
		}
	}
}

func TestCounterpartsComeInPairs(t *testing.T) {
	for name, api := range apis[BiotaPath] {
		other := Generic(api.Counterpart)
		if api.Counterpart != "" && (other.Counterpart != name || (api.TypeArg == NeedsInterface) == (other.TypeArg == NeedsInterface)) {
			t.Errorf("%s is %+v, but its counterpart is %+v", name, api, other)
		}
	}
}

func TestEveryDocumentedBoundaryIsKnown(t *testing.T) {
	saysBoundary := regexp.MustCompile(`\b(is|as) a boundary`)
	for _, dir := range append([]string{""}, libraryDirs...) {
		pkgPath := path.Join(BiotaPath, dir)
		for name, comment := range declared(t, pkgPath) {
			if saysBoundary.MatchString(comment) && !apis[pkgPath][name].Boundary {
				t.Errorf("%s.%s is a boundary: add it to the table", pkgPath, name)
			}
		}
	}
}
