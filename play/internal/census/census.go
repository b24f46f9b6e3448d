// Package census makes the lines that end a run.
package census

import (
	"fmt"
	"io"

	"github.com/biota/biota"
)

// Census counts the objects that come and go between one look and the next. It
// holds weak handles, not a snapshot, so it works under any driver.
type Census struct {
	world              *biota.World
	seen               []biota.Any[any]
	created, destroyed int
}

// New counts what w starts with as created.
func New(w *biota.World) *Census {
	c := &Census{world: w}
	c.Look()
	c.created = w.Len()
	return c
}

// Look counts what has changed since the last look.
func (c *Census) Look() {
	survivors := 0
	for _, object := range c.seen {
		if object.Alive(c.world) {
			survivors++
		}
	}
	c.destroyed += len(c.seen) - survivors
	c.seen = c.seen[:0]
	for object := range biota.AllAs[any](c.world).Read() {
		c.seen = append(c.seen, object)
	}
	c.created += len(c.seen) - survivors
}

// Report prints a headless run's result.
func (c *Census) Report(out io.Writer) {
	c.Look()
	fmt.Fprintf(out, "created=%d destroyed=%d alive=%d\n", c.created, c.destroyed, c.world.Len())
	fmt.Fprintln(out, LastLine(c.world))
}

// LastLine returns the line that ends every run: the tick and the checksum.
func LastLine(w *biota.World) string {
	return fmt.Sprintf("tick=%d checksum=%016x", w.Tick(), w.Checksum())
}
