// Package vet finds the usual mistakes with biota before a game runs: writes
// that a rollback would miss, pointers kept too long, copied containers, type
// arguments that cannot be right, game logic that is not deterministic, and leaked
// ptr owners.
//
// The command "biota vet" runs it. [Analyzers] gives the checks to any other
// driver of golang.org/x/tools/go/analysis, and [Run] is a driver of its own.
//
// A comment on or above a line silences the findings there, given a reason:
//
//	//biota:ignore the time only goes to the log
package vet

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// The checks' names, as findings and ignore directives give them.
const (
	readonlyName    = "readonly"
	keptName        = "kept"
	copyName        = "copy"
	typeargName     = "typearg"
	determinismName = "determinism"
	ownerName       = "owner"
	ignoreName      = "ignore"
)

// A check describes one analyzer. To add one, write check_name.go and add a row to checks.
type check struct {
	name, doc string
	run       func(*program, *reporter)
	facts     []analysis.Fact
}

var checks = []check{
	{readonlyName, "report writes through a pointer from Read or At", checkReadonly, nil},
	{keptName, "report pointers to objects that are kept past a boundary", checkKept, nil},
	{copyName, "report copies of a Grid, List or Map whose original stays in use", checkCopies, nil},
	{typeargName, "report type arguments that biota would refuse", checkTypeArgs, []analysis.Fact{new(reportedTypes)}},
	{determinismName, "report game logic that can differ between runs or machines", checkDeterminism, []analysis.Fact{new(reportedHazards)}},
	{ownerName, "report ptr owners that leak or are used after release", checkOwners, nil},
	{ignoreName, "report biota:ignore comments that give no reason", checkIgnores, nil},
}

var analyzers = newAnalyzers()

// Analyzers returns the checks: readonly, kept, copy, typearg, determinism, owner and ignore.
func Analyzers() []*analysis.Analyzer { return slices.Clone(analyzers) }

// summarize builds the program that the checks share, so that each function is analyzed once.
var summarize = &analysis.Analyzer{
	Name:       "biotasummary",
	Doc:        "summarize what each function calls, and does with its arguments",
	Run:        func(pass *analysis.Pass) (any, error) { return newProgram(pass), nil },
	ResultType: reflect.TypeFor[*program](),
	FactTypes:  []analysis.Fact{new(summariesFact)},
}

func newAnalyzers() (all []*analysis.Analyzer) {
	for _, c := range checks {
		all = append(all, &analysis.Analyzer{
			Name:      c.name,
			Doc:       c.doc,
			Requires:  []*analysis.Analyzer{summarize},
			FactTypes: c.facts,
			Run: func(pass *analysis.Pass) (any, error) {
				if p := pass.ResultOf[summarize].(*program); p != nil {
					p.mu.Lock()
					defer p.mu.Unlock()
					c.run(p, newReporter(pass, p.ignores))
				}
				return nil, nil
			},
		})
	}
	return all
}

// ignorableChecks lists the names that an ignore directive may give.
func ignorableChecks() (names []string) {
	for _, c := range checks {
		if c.name != ignoreName {
			names = append(names, c.name)
		}
	}
	return names
}
