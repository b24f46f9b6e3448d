package vet

import (
	"go/ast"
	"go/types"

	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// time.Unix gives the same instant on every machine, but in that machine's zone. That
// is harmless until something asks for the hour or the date. So such a time is an
// origin that the tracer follows, and a hazard where it reaches a read of its zone.

// zoneEffects returns what a function of the standard library does with time zones.
func zoneEffects(fn *types.Func) *effects {
	e, use := new(effects), known.UseOfZone(fn)
	if use&known.GivesLocalZone != 0 {
		e.Returns = []origin{{Kind: fromLocalZone, Path: indexStep(0), Name: symbol.Qualified(fn, symbol.LocalName(fn))}}
	}
	if use&known.KeepsZone != 0 {
		e.Returns = []origin{{Kind: fromParam, Path: indexStep(0), Loaded: true}}
	}
	if use&known.ReadsZone != 0 {
		e.ReadsZone = []paramPart{{}}
	}
	return e
}

// zonesRead traces the times whose zone n reads, if it is a call.
func (t *tracer) zonesRead(n ast.Node) (found []origin) {
	if expr, ok := n.(*ast.CallExpr); ok {
		c := t.code.CallAt(expr)
		for _, read := range t.effects.ofCall(c).ReadsZone {
			found = union(found, t.argument(c, read)...)
		}
	}
	return ofWholeValue(found)
}

func (hf *hazardFinder) localZones(n ast.Node) []hazard {
	for _, o := range hf.tracer.zonesRead(n) {
		if o.Kind == fromLocalZone {
			return hf.one(n, exprText(n.(*ast.CallExpr).Fun)+" depends on the zone of a time from "+o.Name+", which is this machine's", "call UTC on that time first")
		}
	}
	return nil
}
