package inspect

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// traits says what a type's values may hold, at any depth, so that a walk can pass
// over the rest.
type traits struct {
	named      bool // the type itself is an integer with a String method
	text       bool // a string, a Def, an interface or a named integer
	containers bool // a Grid, List or Map, outside any interface
}

var knownTraits sync.Map // *plan.Type to traits

func traitsOf(t *plan.Type) traits {
	if known, ok := knownTraits.Load(t); ok {
		return known.(traits)
	}
	out := traits{named: isNamed(t)}
	seen := map[*plan.Type]bool{}
	for todo := []*plan.Type{t}; len(todo) > 0; todo = todo[1:] {
		part := todo[0]
		if seen[part] {
			continue
		}
		seen[part] = true
		out.text = out.text || part.Kind.ViewKind() == view.String || part.Kind == plan.Interface || isNamed(part)
		out.containers = out.containers || part.Kind.IsContainer()
		todo = slices.AppendSeq(todo, part.Parts)
	}
	knownTraits.Store(t, out)
	return out
}

func isNamed(t *plan.Type) bool {
	return (t.Kind == plan.Int || t.Kind == plan.Uint) && reflect.PointerTo(t.Go).Implements(reflect.TypeFor[fmt.Stringer]())
}
