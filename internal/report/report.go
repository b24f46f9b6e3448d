// Package report words the differences between two worlds for an error message.
package report

import (
	"fmt"
	"strings"

	"github.com/biota/biota/internal/plan"
)

const shown = 8

// difference is the shape of biota.Difference, whose package lies above this one.
type difference[ID ~uint64] = struct {
	ID         ID
	Path, A, B string
}

// Differences gives the first few differences a line each, with the object, the
// field and both values. a and b say what the two sides are. Each line starts
// with a newline and a tab.
func Differences[ID ~uint64, D ~difference[ID]](found []D, a, b string) string {
	var text strings.Builder
	for i := range min(len(found), shown) {
		d := difference[ID](found[i])
		fmt.Fprintf(&text, "\n\t%s: %s %s, %s %s", place(plan.ID(d.ID), d.Path), a, d.A, b, d.B)
	}
	if more := len(found) - shown; more > 0 {
		fmt.Fprintf(&text, "\n\tand %d more", more)
	}
	return text.String()
}

func place(id plan.ID, path string) string {
	if id == 0 {
		return "the world's " + path
	}
	name := path
	if i := strings.IndexAny(name, ".[("); i > 0 {
		name = name[:i]
	}
	object := id.Named(name)
	if name == path {
		return object
	}
	return path + " in " + object
}
