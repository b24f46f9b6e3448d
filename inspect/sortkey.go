package inspect

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// sortKey is what a row sorts by. It shares no memory that the game can change.
type sortKey struct {
	near  float64
	exact uint64 // orders the values that a float64 cannot tell apart, which have one sign
	text  string
}

func (a sortKey) compare(b sortKey) int {
	return cmp.Or(cmp.Compare(a.near, b.near), cmp.Compare(a.exact, b.exact), strings.Compare(a.text, b.text))
}

// newSortKey takes nil for a value that is absent.
func newSortKey(v view.Value) sortKey {
	// A struct such as a vector sorts by its first field.
	for depth := 0; v != nil && v.Kind() == view.Struct && v.DynamicType() == "" && depth < maxDepth; depth++ {
		v = view.PartAt(v, 0)
	}
	switch {
	case v == nil || v.Kind() == view.Nil:
		return sortKey{}
	case v.Kind() == view.Number:
		return numberKey(v.Text(), storedKind(v))
	case v.Kind() == view.Struct:
		return sortKey{text: v.DynamicType()}
	case v.Kind().HasParts():
		return sortKey{near: float64(v.Len())}
	case v.Kind() == view.Handle:
		return sortKey{near: float64(handleOf(v).id >> plan.SlotShift)}
	case storedKind(v) == plan.Time:
		at := timeOf(v)
		return sortKey{near: float64(at.Unix()), exact: uint64(at.Nanosecond())}
	case storedKind(v) == plan.Complex:
		c, _ := strconv.ParseComplex(v.Text(), 128)
		return sortKey{near: real(c)}
	}
	return sortKey{text: strings.ToLower(v.Text())}
}

func numberKey(text string, kind plan.Kind) (key sortKey) {
	key.near, _ = strconv.ParseFloat(text, 64)
	if kind == plan.Float {
		return key
	}
	if kind == plan.Fixed {
		n, _ := fixed.Parse(text)
		key.exact = uint64(n)
	} else if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		key.exact = uint64(n)
	} else {
		key.exact, _ = strconv.ParseUint(text, 10, 64)
	}
	return key
}
