package rollback

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/transport"
)

// Desync is the error for two peers whose worlds differ after the same inputs.
type Desync struct {
	Tick         uint64 // the first compared tick at which they differ
	Peer         transport.Addr
	Players      []int  // at that peer
	Ours, Theirs uint64 // checksums

	// Differences has our values as A and the peer's as B. It is empty if either
	// world could not be had, and then Error says why.
	Differences []biota.Difference

	ours, theirs []byte // saves
	diffErr      error  // why there are no Differences
}

// Error lists the first few differences.
func (d *Desync) Error() string {
	const shown = 8
	var b strings.Builder
	fmt.Fprintf(&b, "rollback: desync at tick %d with %s (players %v): our checksum is %016x and theirs is %016x",
		d.Tick, d.Peer, d.Players, d.Ours, d.Theirs)
	if d.diffErr != nil {
		fmt.Fprintf(&b, "; no field can be named: %v", d.diffErr)
	}
	for _, diff := range d.Differences[:min(shown, len(d.Differences))] {
		fmt.Fprintf(&b, "\n  %v %s: ours %s, theirs %s", diff.ID, diff.Path, diff.A, diff.B)
	}
	if more := len(d.Differences) - shown; more > 0 {
		fmt.Fprintf(&b, "\n  and %d more", more)
	}
	b.WriteString("\nmake Step depend on the world and its inputs alone, and change the world nowhere else")
	return b.String()
}

// WriteSaves writes both worlds as they were at Tick, for `biota diff`. If one
// is missing it still writes the other.
func (d *Desync) WriteSaves(ourPath, theirPath string) error {
	write := func(path string, data []byte) error {
		if data == nil {
			return fmt.Errorf("rollback: nothing to write to %s: %w", path, d.diffErr)
		}
		file, err := atomicfile.Create(path, func(dst io.Writer) error {
			_, err := dst.Write(data)
			return err
		})
		if err != nil {
			return err
		}
		return file.Close()
	}
	return errors.Join(write(ourPath, d.ours), write(theirPath, d.theirs))
}
