// Package report words the differences between two worlds for an error message.
package report

import (
	"fmt"
	"strings"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
)

const shown = 8

// Differences gives the first few differences a line each, with the object, the
// field and both values. a and b say what the two sides are. Each line starts
// with a newline and a tab.
func Differences(found []biota.Difference, a, b string) string {
	var text strings.Builder
	for _, d := range found[:min(len(found), shown)] {
		fmt.Fprintf(&text, "\n\t%s: %s %s, %s %s", place(d), a, d.A, b, d.B)
	}
	if more := len(found) - shown; more > 0 {
		fmt.Fprintf(&text, "\n\tand %d more", more)
	}
	return text.String()
}

func place(d biota.Difference) string {
	if d.ID == 0 {
		return "the world's " + d.Path
	}
	name := d.Path
	if i := strings.IndexAny(name, ".[("); i > 0 {
		name = name[:i]
	}
	object := plan.ID(d.ID).Named(name)
	if name == d.Path {
		return object
	}
	return d.Path + " in " + object
}
