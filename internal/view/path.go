package view

import (
	"strconv"
	"strings"
)

// Step leads from a value to one of its parts.
type Step struct {
	Index    int    // among the value's parts
	Field    string // in a struct
	Embedded bool   // the field is an embedded struct, which only a value in memory knows
	Key      Value  // in a map
	Columns  int    // among the cells of a grid: its width
}

// String prints the step as Go would, as in .Health, [2] or ["gems"], and that to a
// grid's cell as [x,y].
func (s Step) String() string {
	switch {
	case s.Field != "":
		return "." + s.Field
	case s.Key != nil:
		return "[" + s.Key.String() + "]"
	case s.Columns > 0:
		return "[" + strconv.Itoa(s.Index%s.Columns) + "," + strconv.Itoa(s.Index/s.Columns) + "]"
	}
	return "[" + strconv.Itoa(s.Index) + "]"
}

// Path leads from a value to a part at any depth. Following a pointer or an
// interface is not a step. No text is made until it is asked for.
type Path []Step

// String prints the path as Go would, as in .Bag["gems"][2].
func (p Path) String() string {
	var b strings.Builder
	for _, step := range p {
		b.WriteString(step.String())
	}
	return b.String()
}
