package play

import (
	"errors"
	"io"

	"github.com/biota/biota/play/internal/exit"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
)

// ExitCode prints err after the program's name, and returns the code to exit with: 1 if the run
// found a damaged file, a divergence or a desync, and 2 for any other error. For nil, and for
// the [flag.ErrHelp] of [Parse], it prints nothing and returns 0.
func ExitCode(name string, err error, stderr io.Writer) int { return exit.Code(name, err, stderr) }

// fileError counts a file that is damaged or cut as a finding. One that is missing,
// newer or of another game only keeps the run from starting.
func fileError(err error) error {
	for _, harm := range []error{save.ErrEmpty, save.ErrCut, save.ErrDamaged, save.ErrInvalid, replay.ErrDamaged, replay.ErrCut} {
		if errors.Is(err, harm) {
			return exit.Finding(err)
		}
	}
	return err
}
