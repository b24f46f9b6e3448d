package inspect

import (
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/view"
)

// In a Poll, the field that holds a handle is looked for among this many of an object's values.
const maxLookedAt = 20_000

// eachWeakHandle visits those of a value in memory that are not nil.
func eachWeakHandle(v view.Value, visit func(plan.ID)) {
	m := v.(*resolved).declared.(*plan.View)
	walker := plan.HandleWalker{Visit: func(t *plan.Type, id *plan.ID) *plan.Fault {
		if *id != 0 && !t.Strong {
			visit(*id)
		}
		return nil
	}}
	_ = walker.Walk(m.Type, m.At) // a pointer cycle only cuts the list short
}

// pathToHandle returns the first place where an object holds a handle, or "".
func pathToHandle(object view.Value, to handle) (found string) {
	if isLarge(object) {
		return pathInLarge(object.(*resolved).declared.(*plan.View), to)
	}
	left := maxLookedAt
	view.Walk(object, maxDepth, func(v view.Value, path view.Path) view.Action {
		if v.Kind() == view.Handle && handleOf(v) == to {
			found = shortPath(path)
			return view.Stop
		}
		m, live := inMemory(v)
		switch left--; {
		case live && left == 0:
			return view.Stop
		case live && !m.Type.Handles || !live && !v.(*resolved).Value.(*savefile.View).Type.Handles:
			return view.Pass
		}
		return view.Enter
	})
	return found
}

// pathInLarge passes over the blocks that were never written.
func pathInLarge(m *plan.View, to handle) (found string) {
	// A pointer cycle only cuts the search short.
	_ = m.Schema.Visit(m.Type, m.At, func(t *plan.Type, p unsafe.Pointer, path *plan.Path) bool {
		if found == "" && t.Kind == plan.Handle && to == (handle{*(*plan.ID)(p), t.Strong}) {
			steps := slices.Clone(*path)
			for i, step := range steps {
				if step.Key != nil {
					steps[i].Key = resolve(step.Key, nil)
				}
			}
			found = shortPath(steps)
		}
		return found == "" && t.Handles
	})
	return found
}
