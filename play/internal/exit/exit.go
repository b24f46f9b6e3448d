// Package exit gives the exit code of a run from its error.
package exit

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
)

type finding struct{ error }

func (f finding) Unwrap() error { return f.error }

// Finding marks err as something that the run found, such as a damaged file or a
// desync, rather than something that kept it from running.
func Finding(err error) error { return finding{err} }

// IsFinding reports whether err holds a [Finding].
func IsFinding(err error) bool {
	_, ok := errors.AsType[finding](err)
	return ok
}

// Code prints err after the program's name, and returns 1 for a [Finding] and 2 for any
// other. For nil and for [flag.ErrHelp] it prints nothing, and returns 0.
func Code(name string, err error, stderr io.Writer) int {
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	fmt.Fprintf(stderr, "%s: %v\n", cmp.Or(name, "error"), err)
	if IsFinding(err) {
		return 1
	}
	return 2
}
