// Package vet finds the usual mistakes with biota before a game runs: writes
// that a rollback would miss, pointers kept too long, type arguments that cannot
// be right, game logic that is not deterministic, and leaked ptr owners.
//
// The command "biota vet" runs it. [Analyzers] gives the checks to any other
// driver of golang.org/x/tools/go/analysis, and [Run] is a driver of its own.
//
// A comment on or above a line silences the findings there, given a reason:
//
//	//biota:ignore the time only goes to the log
package vet

import (
	"go/ast"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// The checks' names, as findings and ignore comments give them.
const (
	readonlyName    = "readonly"
	keptName        = "kept"
	typeargName     = "typearg"
	determinismName = "determinism"
	ownerName       = "owner"
	ignoreName      = "ignore"
)

var analyzers = []*analysis.Analyzer{
	newCheck(readonlyName, "report writes through a pointer from Read or At", checkReadonly),
	newCheck(keptName, "report pointers to objects that are kept past a boundary", checkKept),
	newCheck(typeargName, "report type arguments that biota would refuse", checkTypeArgs, new(reportedTypes)),
	newCheck(determinismName, "report game logic that can differ between runs or machines", checkDeterminism, new(reportedFaults)),
	newCheck(ownerName, "report ptr owners that leak or are used after release", checkOwners),
	newCheck(ignoreName, "report biota:ignore comments that give no reason", checkIgnores),
}

// Analyzers returns the checks: readonly, kept, typearg, determinism, owner and ignore.
func Analyzers() []*analysis.Analyzer { return slices.Clone(analyzers) }

// summarize holds the facts that the checks share, so that each function is studied once.
var summarize = &analysis.Analyzer{
	Name:       "biotasummary",
	Doc:        "summarize what each function calls, and does with its arguments",
	Run:        func(pass *analysis.Pass) (any, error) { return study(pass), nil },
	ResultType: reflect.TypeFor[*program](),
	FactTypes:  []analysis.Fact{new(summaries)},
}

// A check is one analyzer at work on one package.
type check struct {
	*program
	pass *analysis.Pass
	said map[finding]bool
}

type finding struct {
	at      ast.Node
	message string
}

func newCheck(name, doc string, run func(*check), facts ...analysis.Fact) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:      name,
		Doc:       doc,
		Requires:  []*analysis.Analyzer{summarize},
		FactTypes: facts,
		Run: func(pass *analysis.Pass) (any, error) {
			if p := pass.ResultOf[summarize].(*program); p != nil {
				p.mu.Lock()
				defer p.mu.Unlock()
				run(&check{p, pass, map[finding]bool{}})
			}
			return nil, nil
		},
	}
}

// report makes a finding, once, unless a comment silences it.
func (c *check) report(at ast.Node, message string, fixes ...analysis.SuggestedFix) {
	if f := (finding{at, message}); !c.said[f] && !c.silenced(at, c.pass.Analyzer.Name) {
		c.said[f] = true
		c.pass.Report(analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Message: message, SuggestedFixes: fixes})
	}
}
