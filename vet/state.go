package vet

import (
	"go/types"
	"iter"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A statePart is a registered type, or something within one that is part of the state.
type statePart struct {
	t     types.Type
	path  string // for messages
	field string // the key of the last field on the way, if any
}

// stateParts yields t and all that it holds, leaving out fields tagged -. It enters
// each named type once, and none whose insides are not the game's to change.
func stateParts(t types.Type, name string) iter.Seq[statePart] {
	return func(yield func(statePart) bool) {
		entered := map[string]bool{}
		for queue := []statePart{{t: t, path: name}}; len(queue) > 0; queue = queue[1:] {
			part := queue[0]
			for ptr, ok := types.Unalias(part.t).(*types.Pointer); ok; ptr, ok = types.Unalias(part.t).(*types.Pointer) {
				part.t = ptr.Elem()
			}
			if !yield(part) {
				return
			}
			if named := symbol.Named(part.t); named != nil {
				if entered[symbol.TypeKey(named)] {
					continue
				}
				entered[symbol.TypeKey(named)] = true
			}
			queue = append(queue, part.children()...)
		}
	}
}

func (p statePart) children() (parts []statePart) {
	element := func(t types.Type) { parts = append(parts, statePart{t, p.path + "[]", p.field}) }
	if known.IsContainer(p.t) {
		for arg := range symbol.Named(p.t).TypeArgs().Types() {
			element(arg)
		}
		return parts
	}
	problem, _ := known.UnstableState(p.t)
	if named := symbol.Named(p.t); problem != "" || named != nil && known.IsBiota(symbol.PkgPath(named.Obj())) {
		return nil
	}
	switch u := p.t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if v := u.Field(i); !flow.Field(u, i).Transient() && v.Name() != "_" {
				parts = append(parts, statePart{v.Type(), p.path + "." + v.Name(), flow.FieldRef{Var: v, Owner: p.t}.Key()})
			}
		}
	case *types.Map:
		element(u.Key())
	}
	if elem := flow.ElemType(p.t); elem != nil {
		element(elem)
	}
	return parts
}
