package play

import (
	"fmt"
	"io"

	"github.com/biota/biota"
)

// census counts the objects that come and go between one look and the next. It
// holds weak handles, not a snapshot, so it works under any driver.
type census struct {
	world              *biota.World
	seen               []biota.Any[any]
	created, destroyed int
}

// newCensus counts what w starts with as created.
func newCensus(w *biota.World) *census {
	c := &census{world: w}
	c.look()
	c.created = w.Len()
	return c
}

func (c *census) look() {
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

// report prints a headless run's result.
func (c *census) report(out io.Writer) {
	c.look()
	fmt.Fprintf(out, "created=%d destroyed=%d alive=%d\n", c.created, c.destroyed, c.world.Len())
	fmt.Fprintln(out, Fingerprint(c.world))
}

// Fingerprint returns the line that ends every run: the tick and the checksum.
func Fingerprint(w *biota.World) string {
	return fmt.Sprintf("tick=%d checksum=%016x", w.Tick(), w.Checksum())
}
