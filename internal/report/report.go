// Package report formats the differences between two worlds for an error message.
package report

import (
	"fmt"
	"strings"

	"github.com/biota/biota/internal/plan"
)

const maxShown = 8

// difference has the fields of biota.Difference. This package is below the root
// package in the layers, so it cannot import that.
type difference[ID ~uint64] = struct {
	ID         ID
	Path, A, B string
}

// Differences formats the first few differences, one a line, with the object, the
// field and both values. a and b say what the two sides are. Each line starts
// with a newline and a tab.
func Differences[ID ~uint64, D ~difference[ID]](found []D, a, b string) string {
	var text strings.Builder
	for i := range min(len(found), maxShown) {
		d := difference[ID](found[i])
		fmt.Fprintf(&text, "\n\t%s: %s %s, %s %s", location(plan.ID(d.ID), d.Path), a, d.A, b, d.B)
	}
	if more := len(found) - maxShown; more > 0 {
		fmt.Fprintf(&text, "\n\tand %d more", more)
	}
	return text.String()
}

func location(id plan.ID, path string) string {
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
