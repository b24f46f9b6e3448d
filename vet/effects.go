package vet

import (
	"go/types"
	"slices"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A caller is checked without looking inside its callees. Each function is reduced
// to its effects, stated in terms of its parameters and results, and a call site
// restates them in terms of its operands.

// A paramPart is what lies at From within a function's Param'th parameter, counting
// the receiver.
type paramPart struct {
	Param int
	From  flow.Path
}

// effects is what a caller needs to know of a function. A new list must also be
// counted by size and, if it holds for calls through an interface, joined by merge.
type effects struct {
	Key string

	Writes         []paramPart // what it writes through
	StoresInGlobal []paramPart // what it leaves in a global
	AddsToFloat    []paramPart // what it uses in a float addition or subtraction
	ReadsZone      []paramPart // the times whose zone shows in what it does
	UsesContainers []int       // the parameters whose containers it uses or passes on

	Returns []origin // each path starts with a result's index
	// CallbackArgs is what it calls its func parameters with. Each path starts with
	// the parameter's index and then the argument's.
	CallbackArgs []origin
	Boundaries   []boundary // those that it crosses

	Consumes     []int // the ptr owners among its parameters that it releases or keeps
	Releases     []int // those that it releases on every path
	ReturnsOwner bool  // its first result is a new ptr owner

	TypeParams []typeParamUse // what biota needs of its type parameters

	unknown bool // there is no body to go by
}

// These are shared, and never changed.
var (
	unknownEffects     = &effects{unknown: true}
	writesFirstOperand = &effects{Writes: []paramPart{{}}}
)

// size counts the entries of e's lists. The solver stops when no size changes.
func (e *effects) size() int {
	return len(e.Writes) + len(e.StoresInGlobal) + len(e.AddsToFloat) + len(e.Returns) + len(e.CallbackArgs) +
		len(e.Boundaries) + len(e.Consumes) + len(e.Releases) + len(e.TypeParams) + len(e.ReadsZone) + len(e.UsesContainers)
}

// merge adds the effects of one more method that a call through an interface may reach.
func (e *effects) merge(other *effects, first bool) {
	e.unknown = false
	e.ReturnsOwner = other.ReturnsOwner && (first || e.ReturnsOwner)
	e.Writes, e.StoresInGlobal, e.AddsToFloat = appendUnique(e.Writes, other.Writes...), appendUnique(e.StoresInGlobal, other.StoresInGlobal...), appendUnique(e.AddsToFloat, other.AddsToFloat...)
	e.Returns, e.CallbackArgs = union(e.Returns, other.Returns...), union(e.CallbackArgs, other.CallbackArgs...)
	e.ReadsZone, e.UsesContainers = appendUnique(e.ReadsZone, other.ReadsZone...), appendUnique(e.UsesContainers, other.UsesContainers...)
	e.Boundaries, e.Consumes = appendUnique(e.Boundaries, other.Boundaries...), appendUnique(e.Consumes, other.Consumes...)
}

// biotaEffects turns what is known of one of biota's functions into effects.
func biotaEffects(fn *types.Func) *effects {
	api := known.Func(fn)
	e := &effects{ReturnsOwner: known.ReturnsOwner(fn)}
	var worlds []string
	for i, v := range parameters(fn.Signature()) {
		if symbol.NamedKey(v.Type()) == known.WorldKey {
			worlds = append(worlds, paramWorld(i))
		}
	}
	if api.Boundary {
		for _, world := range worlds {
			e.Boundaries = append(e.Boundaries, boundary{World: world, Name: fn.Name()})
		}
		if worlds == nil {
			e.Boundaries = []boundary{{World: unknownWorld, Name: fn.Name()}}
		}
		e.Boundaries[0].Ends = api.Ends
	}
	if api.Writes {
		e.Writes = writesFirstOperand.Writes
	}
	// With no world among the arguments, the receiver is a table of one.
	world := append(worlds, paramWorld(0))[0]
	e.Returns, e.CallbackArgs = pointerOrigins(api.Returns, fn, world), pointerOrigins(api.Callback, fn, world)
	return e
}

// pointerOrigins returns the origin of a pointer into world that fn gives out, if it does.
func pointerOrigins(p known.Pointer, fn *types.Func, world string) []origin {
	if p.Path == "" {
		return nil
	}
	if p.InCatalog {
		return []origin{{Kind: fromCatalog, Path: p.Path}}
	}
	o := origin{Kind: fromRead, Path: p.Path, Name: fn.Name(), World: world}
	if p.Writable {
		o.Kind = fromWrite
	}
	if p.InSnapshot {
		o.World = unknownWorld
	}
	return []origin{o}
}

// parameters lists the receiver, if any, and then the parameters.
func parameters(sig *types.Signature) []*types.Var {
	vars := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		return slices.Insert(vars, 0, sig.Recv())
	}
	return vars
}

// stdlibEffects turns what is known of a function of the standard library into effects.
func stdlibEffects(fn *types.Func) *effects {
	if path, ok := known.ElementIterators[symbol.FuncKey(fn)]; ok {
		return &effects{Returns: []origin{{Kind: fromParam, Path: path, From: flow.Elem, Loaded: true}}}
	}
	if known.WritesFirstOperand(fn) {
		return writesFirstOperand
	}
	return zoneEffects(fn)
}

// appendUnique appends the items that list lacks.
func appendUnique[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
