package view

import "github.com/biota/biota/internal/browser"

// Action tells [Walk] how to go on from a value.
type Action uint8

// The actions.
const (
	Enter Action = iota // visit what is in the value
	Pass                // go on to the next value
	Stop
)

// Walk calls visit for v and for everything in it, map keys included. The path is
// valid only during the call. A value in memory may hold a pointer cycle, so Walk
// stops at a path, or a chain of pointers, that is longer than maxDepth.
func Walk(v Value, maxDepth int, visit func(v Value, path Path) Action) {
	walker{maxDepth, visit}.value(v, make(Path, 0, 4))
}

// The methods of walker return false once the walk should stop.
type walker struct {
	maxDepth int
	visit    func(Value, Path) Action
}

func (w walker) value(v Value, path Path) bool {
	browser.Unwind()
	for hops := 0; max(hops, len(path)) <= w.maxDepth; hops, v = hops+1, v.Elem() {
		if action := w.visit(v, path); action != Enter {
			return action == Pass
		}
		if kind := v.Kind(); kind != Pointer && kind != Interface {
			return !kind.HasParts() || w.parts(v, path)
		}
	}
	return false
}

func (w walker) parts(v Value, path Path) bool {
	for part := range v.Parts(0) {
		path := append(path, part.Step)
		if part.Key != nil && !w.value(part.Key, path) || !w.value(part.Value, path) {
			return false
		}
	}
	return true
}
