package lobby

import (
	"fmt"

	"github.com/biota/biota/internal/plan"
)

// The most bytes that the settings and a choice may take.
const (
	maxSettings = 256
	maxChoice   = 64
)

// codec encodes the settings or a choice as an input is. Below [Lobby] they are only
// strings of bytes, so that no other code needs their types.
type codec[T any] struct{ plan.Codec[T] }

// format is a codec without its type.
type format interface {
	Size() int
	valid(encoded []byte) bool
}

// formats are those of the settings and of a choice.
type formats struct{ settings, choice format }

func newCodec[T any](what string, schema *plan.Schema, limit int) (codec[T], error) {
	c, err := plan.CodecFor[T]()
	if err == nil {
		c, err = c.For(schema)
	}
	switch {
	case err != nil:
		return codec[T]{}, fmt.Errorf("%s is sent as an input is, and %w", what, err)
	case c.Size() > limit:
		return codec[T]{}, fmt.Errorf("%s takes %d bytes: keep it to %d, with narrower numbers", what, c.Size(), limit)
	}
	return codec[T]{c}, nil
}

func (c codec[T]) encode(v T) (string, error) {
	if err := c.Check(v); err != nil {
		return "", err
	}
	return string(c.Append(nil, v)), nil
}

func (c codec[T]) valid(encoded []byte) bool {
	_, err := c.Decode(encoded)
	return err == nil
}

// value decodes what was found valid when it arrived. Of "" it makes the zero value.
func (c codec[T]) value(encoded string) T {
	v, _ := c.Decode([]byte(encoded))
	return v
}
