package vet

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/biota/biota/vet/internal/flow"
)

// A summary is all that importers learn of a package. It names things by string
// and holds no map, so that it encodes the same way each time. Unexported fields
// within it point into syntax, and mean something only in the package itself.
type summary struct {
	Path, Module string
	UsesBiota    bool
	MakesSchema  bool
	Effects      []effects // sorted by Key
	Nodes        []node
	Roots        []string
	Impls        []impl
	Registered   []typeUse
}

// summaries is the fact that a package exports: its own summary and those of all
// its dependencies, since go vet passes on only the facts of direct imports.
type summaries struct{ Packages []*summary }

func (*summaries) AFact() {}

// A program is one package and the summaries of what it depends on.
type program struct {
	*flow.Package
	fset  *token.FileSet
	pkg   *types.Package
	files []*ast.File

	self    *summary
	all     []*summary // sorted by Path; includes self
	ignores []ignore

	// mu guards what is worked out on demand, since the checks run in parallel.
	mu      sync.Mutex
	tracer  *tracer
	byKey   map[string]*flow.Func
	solver  solver
	calls   map[*ast.CallExpr]*call
	methods map[string][]target
}

// study summarizes a package. It returns nil for the standard library and biota,
// which are described by tables instead.
func study(pass *analysis.Pass) *program {
	self := &summary{Path: pass.Pkg.Path()}
	if pass.Module != nil {
		self.Module = pass.Module.Path
	}
	if isLibrary(self.Path) || isStandard(self.Path, self.Module) {
		return nil
	}
	p := &program{
		Package: flow.New(pass.Files, pass.TypesInfo),
		fset:    pass.Fset, pkg: pass.Pkg, files: pass.Files,
		self:    self,
		ignores: findIgnores(pass.Fset, pass.Files),
		byKey:   map[string]*flow.Func{},
		calls:   map[*ast.CallExpr]*call{},
		methods: map[string][]target{},
	}
	known := map[string]*summary{}
	for _, imported := range pass.Pkg.Imports() {
		self.UsesBiota = self.UsesBiota || isLibrary(imported.Path())
		if fact := new(summaries); pass.ImportPackageFact(imported, fact) {
			for _, s := range fact.Packages {
				known[s.Path] = s
				self.UsesBiota = self.UsesBiota || s.UsesBiota
			}
		}
	}
	known[self.Path] = self
	p.all = slices.SortedFunc(maps.Values(known), func(a, b *summary) int { return cmp.Compare(a.Path, b.Path) })
	for _, f := range p.Funcs {
		p.byKey[p.keyOf(f)] = f
	}

	p.findImpls()
	p.solveEffects()
	p.buildGraph()
	pass.ExportPackageFact(&summaries{p.all})
	return p
}

// summaryOf returns nil for the standard library and biota.
func (p *program) summaryOf(pkgPath string) *summary {
	i, ok := slices.BinarySearchFunc(p.all, pkgPath, func(s *summary, path string) int { return cmp.Compare(s.Path, path) })
	if !ok {
		return nil
	}
	return p.all[i]
}

// where gives a position as "dir/file.go:line:column", from the module's root.
func (p *program) where(n ast.Node) string {
	pos := p.fset.Position(n.Pos())
	dir := p.self.Path
	if rest, ok := strings.CutPrefix(dir, p.self.Module); ok {
		dir = strings.TrimPrefix(rest, "/")
	}
	return fmt.Sprintf("%s:%d:%d", path.Join(dir, filepath.Base(pos.Filename)), pos.Line, pos.Column)
}

func (p *program) line(n ast.Node) int { return p.fset.Position(n.Pos()).Line }

// syntax yields every node of the package.
func (p *program) syntax(yield func(ast.Node) bool) {
	for _, file := range p.files {
		for n := range ast.Preorder(file) {
			if !yield(n) {
				return
			}
		}
	}
}
