package inspect

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/view"
)

// maxDepth is where a walk gives up, since a live object may hold a pointer cycle.
const maxDepth = 1000

// resolved is a value as the page shows it: a pointer or an interface appears as
// what it leads to, and an array as a slice. It wraps a [plan.View] or a
// [savefile.View], and every [view.Value] in this package is one.
type resolved struct {
	view.Value             // after following pointers and interfaces
	declared    view.Value // before following them
	kind        view.Kind
	dynamicType string  // of the first interface on the way
	live        *reader // nil for a value in a file
}

// reader is what one goroutine needs to read values in memory.
type reader struct {
	comparer   plan.Comparer
	containers bool // the schema has some
}

func newReader(schema *plan.Schema) *reader {
	r := new(reader)
	r.comparer.Schema = schema
	r.containers = slices.ContainsFunc(slices.Concat(schema.Objects, schema.Values), func(d *plan.Decl) bool { return traitsOf(d.Type).containers })
	return r
}

func resolve(declared view.Value, live *reader) view.Value {
	return new(resolved).set(declared, live)
}

func (v *resolved) set(declared view.Value, live *reader) *resolved {
	*v = resolved{Value: declared, declared: declared, kind: declared.Kind(), live: live}
	for hops := 0; v.kind == view.Pointer || v.kind == view.Interface; hops++ {
		if hops == plan.MaxDepth { // a cycle of nothing but pointers
			v.kind = view.Nil
			break
		}
		if v.dynamicType == "" {
			v.dynamicType = v.Value.DynamicType()
		}
		v.Value = v.Elem()
		v.kind = v.Value.Kind()
	}
	if saved, ok := v.Value.(*savefile.View); ok && v.kind != view.Nil && saved.PartsAreEmpty() {
		v.kind = view.Other
	} else if v.kind == view.Array {
		v.kind = view.Slice
	}
	return v
}

func (v *resolved) Kind() view.Kind     { return v.kind }
func (v *resolved) DynamicType() string { return v.dynamicType }

func (v *resolved) Text() string {
	switch kind := v.Value.Kind(); {
	case kind == v.kind:
		return v.Value.Text()
	case v.kind == view.Nil:
		return view.Format(v.Value)
	case kind == view.Struct:
		return v.dynamicType + "{}"
	}
	return plural(v.Len(), "empty item", "empty items")
}

func (v *resolved) Parts(from int) iter.Seq[view.Part] {
	return func(yield func(view.Part) bool) {
		var fields []resolved // one allocation for all
		if v.kind == view.Struct {
			fields = make([]resolved, v.Len())
		}
		for part := range v.Value.Parts(from) {
			if fields != nil {
				part.Value = fields[part.Index].set(part.Value, v.live)
			} else {
				part.Value = resolve(part.Value, v.live)
			}
			if part.Key != nil {
				part.Key = resolve(part.Key, v.live)
			}
			if !yield(part) {
				return
			}
		}
	}
}

// LinesUp implements [view.Indexed], like the next method, so that a diff passes over
// what two values share.
func (v *resolved) LinesUp(other view.Value) bool {
	return v.Value.(view.Indexed).LinesUp(other.(*resolved).Value)
}

func (v *resolved) NextDifference(other view.Value, from int) (view.Pair, bool) {
	pair, ok := v.Value.(view.Indexed).NextDifference(other.(*resolved).Value, from)
	return v.resolvePair(pair), ok
}

// DifferentEntries implements [view.Sorted].
func (v *resolved) DifferentEntries(other view.Value, yield func(view.Pair) bool) bool {
	return v.Value.(view.Sorted).DifferentEntries(other.(*resolved).Value, func(pair view.Pair) bool { return yield(v.resolvePair(pair)) })
}

func (v *resolved) resolvePair(pair view.Pair) view.Pair {
	for _, part := range [...]*view.Value{&pair.Key, &pair.A, &pair.B} {
		if *part != nil {
			*part = resolve(*part, v.live)
		}
	}
	return pair
}

// String is never cut short, since the page sends paths back to name a map's entry.
func (v *resolved) String() string {
	if v.kind == view.String {
		return strconv.Quote(v.Text())
	}
	if !v.kind.HasParts() {
		return v.Text()
	}
	var texts []string
	for part := range v.Parts(0) {
		texts = append(texts, part.Value.String())
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

// inMemory returns where v is, unless it is in a file.
func inMemory(v view.Value) (*plan.View, bool) {
	m, ok := v.(*resolved).Value.(*plan.View)
	return m, ok
}

// storedKind is the kind of v's type, after any pointers and interfaces that are not nil.
func storedKind(v view.Value) plan.Kind { return kindOfType(v.(*resolved).Value) }

func kindOfType(v view.Value) plan.Kind {
	if m, ok := v.(*plan.View); ok {
		return m.Type.Kind
	}
	return v.(*savefile.View).Type.Kind
}

// mayBeNil reports whether nil is a value of the type that v was declared with.
func mayBeNil(v view.Value) bool {
	kind := kindOfType(v.(*resolved).declared)
	return kind == plan.Def || slices.Contains([]view.Kind{view.Handle, view.Slice, view.Map, view.Pointer, view.Interface}, kind.ViewKind())
}

// isGrid reports whether v is a Grid, or in a save has the form of one. It then shows as a
// struct of [plan.GridFields].
func isGrid(v view.Value) bool {
	if saved, ok := v.(*resolved).Value.(*savefile.View); ok {
		return saved.IsGrid()
	}
	return storedKind(v) == plan.Grid
}

func cellsOf(grid view.Value) view.Value { return view.PartAt(grid, len(plan.GridFields)-1) }

// asSortedMap returns v if it is a biota.Map in memory, whose keys can be looked up.
func asSortedMap(v view.Value) (*plan.View, bool) {
	m, ok := inMemory(v)
	return m, ok && m.Type.Kind == plan.SortedMap
}

// sameAddress reports whether a and b are one value in memory, as an object is at two ticks
// between which it was not written.
func sameAddress(a, b view.Value) bool {
	x, ok := a.(*resolved).declared.(*plan.View)
	return ok && *x == *b.(*resolved).declared.(*plan.View)
}

func timeOf(v view.Value) time.Time {
	if m, ok := inMemory(v); ok {
		return *(*time.Time)(m.At)
	}
	return v.(*resolved).Value.(*savefile.View).Time()
}

func handleOf(v view.Value) handle {
	id, strong := v.Handle()
	return handle{plan.ID(id), strong}
}

// identical is a quick test that two values of one timeline are equal. False says nothing.
func identical(a, b view.Value) bool {
	x, y := a.(*resolved), b.(*resolved)
	if x.dynamicType != y.dynamicType {
		return false
	}
	if m, ok := x.Value.(*plan.View); ok {
		other := y.Value.(*plan.View)
		if m.Type != other.Type || m.At == other.At {
			return m.Type == other.Type
		}
		same, _ := x.live.comparer.Equal(m.Type, m.At, other.At)
		return same
	}
	saved, other := x.Value.(*savefile.View), y.Value.(*savefile.View)
	return saved.SameSchema() && bytes.Equal(saved.Data, other.Data)
}

// differences calls report with the smallest parts in which two values differ,
// until it returns false. The side that lacks a part is nil.
func differences(now, before view.Value, report func(path view.Path, now, before view.Value) bool) {
	d := view.Differ{Report: report, MaxDepth: maxDepth, Skip: func(_ view.Path, a, b view.Value) bool { return identical(a, b) }}
	d.Diff(now, before)
}

// differs takes nil for a value that is absent.
func differs(now, before view.Value) (found bool) {
	differences(now, before, func(view.Path, view.Value, view.Value) bool {
		found = true
		return false
	})
	return found
}
