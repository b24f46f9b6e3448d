package play

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
)

type finding struct{ error }

func (f finding) Unwrap() error { return f.error }

// Finding marks err as something that the run found, such as a damaged file or a
// desync, rather than something that kept it from running.
func Finding(err error) error { return finding{err} }

// fileError counts a file that is damaged or cut as a finding. One that is missing,
// newer or of another game only keeps the run from starting.
func fileError(err error) error {
	for _, harm := range []error{save.ErrEmpty, save.ErrCut, save.ErrDamaged, save.ErrInvalid, replay.ErrDamaged, replay.ErrCut} {
		if errors.Is(err, harm) {
			return Finding(err)
		}
	}
	return err
}

// ExitCode prints err after the program's name, and returns its exit code: 0 for no
// error or for [flag.ErrHelp], 1 for a [Finding] and otherwise 2.
func ExitCode(name string, err error, stderr io.Writer) int {
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	fmt.Fprintf(stderr, "%s: %v\n", cmp.Or(name, "error"), err)
	if _, ok := errors.AsType[finding](err); ok {
		return 1
	}
	return 2
}
