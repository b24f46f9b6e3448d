package replica

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// inputCodec is the codec of a game's inputs.
type inputCodec[I comparable] struct {
	plan.Codec[I]
	filter  *handleFilter
	scratch I
}

// filtered returns an input without the handles to objects that its seat does not see.
func (c *inputCodec[I]) filtered(input I, view viewer) I {
	if !c.Type().Handles {
		return input
	}
	c.scratch = input
	c.filter.apply(c.Type(), unsafe.Pointer(&c.scratch), view)
	return c.scratch
}

// decode reads an input that is known to be valid.
func (c *inputCodec[I]) decode(data []byte) I {
	input, _ := c.Decode(data)
	return input
}
