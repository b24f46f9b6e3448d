package view

// A diff finds the smallest parts in which two values differ. It walks both at
// once, pairing fields by name, elements by index, cells by place and map entries by
// key, so the two need not have the same type. It reports a pair when one side is absent, when
// the sides are not Alike, or when they have no parts and their texts differ.
// Nothing inside a reported pair is reported again.

import (
	"iter"
	"slices"
	"strings"

	"github.com/biota/biota/internal/browser"
)

// Differ compares values. Only Report is required.
type Differ struct {
	// Report is given each difference, and returns false to stop. The side that
	// lacks the part is nil. The path is valid only during the call.
	Report func(path Path, a, b Value) bool
	// Skip is asked first about each pair with both sides, and returns true if it
	// needs no comparing. It is for a quick test of equality.
	Skip func(path Path, a, b Value) bool

	// KeyID returns a string that is equal for keys that should be paired. The
	// default is their String method.
	KeyID func(key Value) string
	// SortEntries takes a map's entries in the order of their KeyIDs. Otherwise
	// those of a come first, then those that only b has.
	SortEntries bool

	// MaxDepth, if not 0, stops the diff at a path of that length. It is for values
	// that may hold a pointer cycle.
	MaxDepth int
}

// Indexed is a Value that can find the parts in which it may differ from another,
// without making a Value of every part. It only makes a diff faster.
type Indexed interface {
	// LinesUp reports whether parts with the same index correspond in the two values.
	LinesUp(other Value) bool
	// NextDifference returns the first pair, from an index on, that may differ. other
	// must line up.
	NextDifference(other Value, from int) (pair Pair, ok bool)
}

// Sorted is [Indexed] for a map whose entries are in order, or a list that can only be
// read in order.
type Sorted interface {
	// DifferentEntries yields, in order, the pairs of entries that may differ, until
	// yield returns false. It returns false, at once, if it cannot do so for other.
	DifferentEntries(other Value, yield func(Pair) bool) bool
}

// Alike reports whether a and b are both present, and can be compared part by part.
func Alike(a, b Value) bool {
	return a != nil && b != nil && a.Kind() == b.Kind() && a.DynamicType() == b.DynamicType()
}

// Diff reports the differences between a and b, either of which may be nil.
func (d *Differ) Diff(a, b Value) { d.compare(make(Path, 0, 4), a, b) }

// compare returns false once the diff should stop.
func (d *Differ) compare(path Path, a, b Value) bool {
	browser.Unwind()
	if a != nil && b != nil && d.Skip != nil && d.Skip(path, a, b) {
		return true
	}
	if !Alike(a, b) {
		return d.Report(path, a, b)
	}
	switch kind := a.Kind(); {
	case kind == Pointer || kind == Interface:
		return d.compare(path, a.Elem(), b.Elem())
	case !kind.HasParts():
		return a.Text() == b.Text() || d.Report(path, a, b)
	case d.MaxDepth > 0 && len(path) == d.MaxDepth:
		return false
	}
	if haveOtherWidths(a, b) {
		return d.comparePairs(path, pairByPlace(a, b))
	}
	if indexed, ok := a.(Indexed); ok && indexed.LinesUp(b) {
		for pair, ok := indexed.NextDifference(b, 0); ok; pair, ok = indexed.NextDifference(b, pair.Index+1) {
			if !d.compare(append(path, pair.Step), pair.A, pair.B) {
				return false
			}
		}
		return true
	}
	return d.compareParts(path, a, b)
}

func (d *Differ) compareParts(path Path, a, b Value) bool {
	if sorted, ok := a.(Sorted); ok {
		goOn := true
		if sorted.DifferentEntries(b, func(pair Pair) bool {
			goOn = d.compare(append(path, pair.Step), pair.A, pair.B)
			return goOn
		}) {
			return goOn
		}
	}
	return d.comparePairs(path, d.Pairs(a, b, 0))
}

func (d *Differ) comparePairs(path Path, pairs iter.Seq[Pair]) bool {
	for pair := range pairs {
		if !d.compare(append(path, pair.Step), pair.A, pair.B) {
			return false
		}
	}
	return true
}

func isList(v Value) bool { return v.Kind() == Array || v.Kind() == Slice }

// Pair is the same part of two values. The side that lacks it is nil.
type Pair struct {
	Step // in a, if a has the part
	A, B Value
}

// Pairs yields the parts of a and b side by side, leaving out the first from of
// them. b is nil, or [Alike] a.
func (d *Differ) Pairs(a, b Value, from int) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		if isList(a) || b == nil && !d.SortEntries {
			pairByIndex(a, b, from, yield)
			return
		}
		pairs := d.pairByName(a, b)
		if d.SortEntries && a.Kind() == Map {
			slices.SortFunc(pairs, func(x, y namedPair) int { return strings.Compare(x.name, y.name) })
		}
		for _, pair := range pairs[min(from, len(pairs)):] {
			if !yield(pair.Pair) {
				return
			}
		}
	}
}

func pairByIndex(a, b Value, from int, yield func(Pair) bool) {
	nextOfB := func() (Part, bool) { return Part{}, false }
	if b != nil {
		var stop func()
		nextOfB, stop = iter.Pull(b.Parts(from))
		defer stop()
	}
	for part := range a.Parts(from) {
		if other, _ := nextOfB(); !yield(Pair{part.Step, part.Value, other.Value}) {
			return
		}
	}
	for other, ok := nextOfB(); ok; other, ok = nextOfB() {
		if !yield(Pair{other.Step, nil, other.Value}) {
			return
		}
	}
}

type namedPair struct {
	Pair
	name string
}

// pairByName pairs the fields of structs or the entries of maps.
func (d *Differ) pairByName(a, b Value) []namedPair {
	pairs := make([]namedPair, 0, a.Len())
	for part := range a.Parts(0) {
		pairs = append(pairs, namedPair{Pair{part.Step, part.Value, nil}, d.name(part.Step)})
	}
	if b == nil {
		return pairs
	}
	inA := len(pairs)
	var index map[string]int // made only if the two orders turn out to differ
	for part := range b.Parts(0) {
		name, i, found := d.name(part.Step), part.Index, true
		if i >= inA || pairs[i].name != name {
			if index == nil {
				index = make(map[string]int, inA)
				for k, pair := range pairs[:inA] {
					index[pair.name] = k
				}
			}
			i, found = index[name]
		}
		if found {
			pairs[i].B = part.Value
		} else {
			pairs = append(pairs, namedPair{Pair{part.Step, nil, part.Value}, name})
		}
	}
	return pairs
}

func (d *Differ) name(step Step) string {
	switch {
	case step.Key == nil:
		return step.Field
	case d.KeyID == nil:
		return step.Key.String()
	}
	return d.KeyID(step.Key)
}
