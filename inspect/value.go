package inspect

import (
	"iter"
	"strconv"
	"strings"

	"github.com/biota/biota/internal/plan"
)

type kind string

// The kinds, as the page names them.
const (
	kindNil    kind = "nil"
	kindBool   kind = "bool"
	kindNumber kind = "number"
	kindString kind = "string"
	kindOther  kind = "other" // a time or a complex number
	kindHandle kind = "handle"
	kindStruct kind = "struct"
	kindList   kind = "list"
	kindMap    kind = "map"
)

func kindOf(k plan.Kind) kind {
	switch k {
	case plan.Bool:
		return kindBool
	case plan.Int, plan.Uint, plan.Float, plan.Fixed:
		return kindNumber
	case plan.String:
		return kindString
	case plan.Handle:
		return kindHandle
	case plan.Struct:
		return kindStruct
	case plan.Array, plan.Slice:
		return kindList
	case plan.Map:
		return kindMap
	case plan.Pointer, plan.Interface:
		return kindNil // or it would have been followed
	case plan.Refused, plan.Complex, plan.Time:
	}
	return kindOther
}

func (k kind) hasParts() bool { return k == kindStruct || k == kindList || k == kindMap }

// value is an object or a part of one. A pointer or an interface shows as what it
// holds.
type value interface {
	kind() kind
	typeName() string
	// heldName is the registered name of what an interface holds, or else empty.
	heldName() string

	// text is exact, for a kind that has no parts. A string's is the string itself.
	text() string
	handle() handle

	// identical is a short cut in comparing: false says nothing.
	identical(other value) bool

	len() int
	parts(from int) iter.Seq[part]
}

// part is a field, an element or a map's entry.
type part struct {
	value
	name     string // of a field
	embedded bool
	spread   bool  // its fields count as its holder's: it is embedded, or in a file seems so
	index    int   // of an element
	key      value // of an entry
}

// step spells the way to the part as Go would.
func (p part) step() string {
	switch {
	case p.name != "":
		return "." + p.name
	case p.key != nil:
		return "[" + literal(p.key) + "]"
	}
	return "[" + strconv.Itoa(p.index) + "]"
}

// literal spells a map's key, or any value without parts, in full.
func literal(v value) string {
	switch k := v.kind(); {
	case k == kindString:
		return strconv.Quote(v.text())
	case !k.hasParts():
		return v.text()
	}
	var texts []string
	for p := range v.parts(0) {
		texts = append(texts, literal(p.value))
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

// maxDepth is where a walk gives up, since a live object may hold a pointer cycle.
const maxDepth = 1000

// walk calls visit for v and all that is in it, map keys included, until it returns
// false. The trail is good during the call.
func walk(v value, visit func(v value, at trail) bool) { walkFrom(v, make(trail, 0, 4), visit) }

func walkFrom(v value, at trail, visit func(value, trail) bool) bool {
	if len(at) > maxDepth || !visit(v, at) {
		return false
	}
	if !v.kind().hasParts() {
		return true
	}
	for p := range v.parts(0) {
		at := append(at, p)
		if p.key != nil && !walkFrom(p.key, at, visit) || !walkFrom(p.value, at, visit) {
			return false
		}
	}
	return true
}
