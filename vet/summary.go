package vet

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/biota/biota/vet/internal/known"
)

// A summary is all that importers learn of a package. It names things by symbol
// key and holds no map, so that it encodes the same way each time. Unexported
// fields within it point into syntax, and are valid only in the package itself.
type summary struct {
	Path, Module string
	UsesBiota    bool          // directly or through a dependency
	MakesSchema  bool          // it calls biota.NewSchema
	Effects      []effects     // sorted by Key
	Nodes        []node        // its part of the call graph
	Implementers []implementer // its types that an interface may hold
	Registered   []typeUse
	StateFields  []string    // the keys of the fields of its registered types that hold interfaces
	Flows        []valueFlow // how interface values pass between holders
	Excuses      []string    // what its declarations make harmless
}

// summariesFact is the fact that a package exports: its own summary and those of
// all its dependencies, since go vet passes on only the facts of direct imports.
type summariesFact struct{ Packages []*summary }

func (*summariesFact) AFact() {}

// A summarySet holds the summaries that one package can see. Only own is ever
// changed, and only by newProgram: other packages share the rest.
type summarySet struct {
	own *summary
	all []*summary // sorted by Path; includes own
}

// importSummaries gathers the dependencies' summaries, and starts the package's own.
func importSummaries(pass *analysis.Pass, module string) *summarySet {
	own := &summary{Path: pass.Pkg.Path(), Module: module}
	byPath := map[string]*summary{}
	for _, imported := range pass.Pkg.Imports() {
		own.UsesBiota = own.UsesBiota || known.IsBiota(imported.Path())
		if fact := new(summariesFact); pass.ImportPackageFact(imported, fact) {
			for _, s := range fact.Packages {
				byPath[s.Path] = s
				own.UsesBiota = own.UsesBiota || s.UsesBiota
			}
		}
	}
	byPath[own.Path] = own
	return &summarySet{own, slices.SortedFunc(maps.Values(byPath), func(a, b *summary) int { return cmp.Compare(a.Path, b.Path) })}
}

// of returns a package's summary, or nil for the standard library and biota.
func (ss *summarySet) of(pkgPath string) *summary {
	i, ok := slices.BinarySearchFunc(ss.all, pkgPath, func(s *summary, path string) int { return cmp.Compare(s.Path, path) })
	if !ok {
		return nil
	}
	return ss.all[i]
}
