package vet

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/biota/biota/vet/internal/ignore"
)

// A reporter reports one check's findings in one package.
type reporter struct {
	pass    *analysis.Pass
	ignores ignore.Directives
	seen    map[reportKey]bool
}

type reportKey struct {
	at      ast.Node
	message string
}

func newReporter(pass *analysis.Pass, ignores ignore.Directives) *reporter {
	return &reporter{pass, ignores, map[reportKey]bool{}}
}

// report reports a finding, unless it is a duplicate or a directive silences it.
func (r *reporter) report(at ast.Node, message string, fixes ...analysis.SuggestedFix) {
	if key := (reportKey{at, message}); !r.seen[key] && !r.ignores.Silences(at, r.pass.Analyzer.Name) {
		r.seen[key] = true
		r.pass.Report(analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Message: message, SuggestedFixes: fixes})
	}
}

// reportedFact lists what a package and its dependencies have reported, so that
// their importers do not report it again.
type reportedFact struct{ Reported []string }

// Each analyzer needs a fact type of its own.
type (
	reportedHazards reportedFact
	reportedTypes   reportedFact
)

func (*reportedHazards) AFact() {}
func (*reportedTypes) AFact()   {}

// oncePerProgram runs work with a function, first, that reports whether neither
// this package nor any dependency has passed it that key before.
func oncePerProgram[R ~struct{ Reported []string }, F interface {
	*R
	analysis.Fact
}](pass *analysis.Pass, work func(first func(key string) bool)) {
	var all []string
	for _, imported := range pass.Pkg.Imports() {
		if fact := new(R); pass.ImportPackageFact(imported, F(fact)) {
			all = appendUnique(all, reportedFact(*fact).Reported...)
		}
	}
	work(func(key string) bool {
		before := len(all)
		all = appendUnique(all, key)
		return len(all) > before
	})
	if len(all) > 0 {
		pass.ExportPackageFact(F(&R{Reported: all}))
	}
}
