package vet

import (
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/known"
)

// A program is what the checks know of one package and its dependencies. It only
// holds the parts: each has its own state and methods, and names the parts that it uses.
type program struct {
	// mu is held by a running check. Checks run in parallel, and the parts cache on demand.
	mu sync.Mutex

	code          *flow.Package     // syntax, types and control flow
	names         *namer            // positions and names, for keys and messages
	ignores       ignore.Directives // the biota:ignore comments
	summaries     *summarySet       // what this package and its dependencies tell their importers
	effects       *effectSolver     // what a call does with its operands
	tracer        *tracer           // where a value may have come from
	boundaries    *boundaryFinder   // which calls are boundaries, and of which world
	owners        *ownerUses        // which uses of a ptr owner transfer or release it
	registrations *registrations    // which types are registered, and which must be
	graph         *callGraph        // what a function may call, across packages
}

// newProgram analyzes a package and exports its summary. It returns nil for the
// standard library and biota, which package known describes instead.
func newProgram(pass *analysis.Pass) *program {
	path, module := pass.Pkg.Path(), ""
	if pass.Module != nil {
		module = pass.Module.Path
	}
	if known.IsBiota(path) || known.IsStandard(path, module) {
		return nil
	}
	p := &program{
		code:      flow.New(pass.Files, pass.TypesInfo),
		names:     &namer{pass.Fset, pass.Pkg, module},
		ignores:   ignore.Find(pass.Fset, pass.Files, ignorableChecks()),
		summaries: importSummaries(pass, module),
	}

	// Each stage adds to the package's summary, and needs what the one before added.
	dispatch := newDispatcher(p.code, p.summaries)
	dispatch.recordImplementers()

	p.effects = newEffectSolver(p.code, p.names, p.ignores, p.summaries, dispatch)
	p.effects.solve()
	p.tracer, p.boundaries, p.owners = p.effects.newTracer(), p.effects.boundaries, p.effects.owners

	p.registrations = &registrations{p.code, p.names, p.ignores, p.summaries, p.effects}
	funcs, skipped := &funcValues{p.code, p.names, p.summaries, dispatch}, &skippedFields{p.code}
	builder := graphBuilder{
		code: p.code, names: p.names, ignores: p.ignores, summaries: p.summaries, registrations: p.registrations,
		funcs: funcs, skipped: skipped, values: &interfaceValues{p.code, p.names, p.ignores, p.summaries, funcs},
		hazards: &hazardFinder{p.code, p.names, p.ignores, p.tracer, &mapOrder{p.code, p.effects}, skipped},
		indexes: map[string]int{},
	}
	builder.build()
	p.graph = &callGraph{p.code, p.summaries, dispatch}

	pass.ExportPackageFact(&summariesFact{p.summaries.all})
	return p
}
