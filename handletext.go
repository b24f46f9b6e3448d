package biota

import (
	"fmt"

	"github.com/biota/biota/internal/plan"
)

// MarshalText returns the text of the handle's [ID], as in 3#17.2, or nil. It holds the
// type's number, so it means something only under one schema. With it, encoding/json and
// its like write handles, also as the keys of maps.
func (r Ref[T]) MarshalText() ([]byte, error) { return r.id.text(), nil }

// UnmarshalText reads what [Ref.MarshalText] wrote. It cannot check the handle, having no
// world; one that is not of a live T reads nil.
func (r *Ref[T]) UnmarshalText(text []byte) error { return r.id.parse(text) }

// MarshalText is [Ref.MarshalText].
func (o Own[T]) MarshalText() ([]byte, error) { return o.id.text(), nil }

// UnmarshalText is [Ref.UnmarshalText].
func (o *Own[T]) UnmarshalText(text []byte) error { return o.id.parse(text) }

// MarshalText is [Ref.MarshalText].
func (a Any[I]) MarshalText() ([]byte, error) { return a.id.text(), nil }

// UnmarshalText is [Ref.UnmarshalText].
func (a *Any[I]) UnmarshalText(text []byte) error { return a.id.parse(text) }

// MarshalText is [Ref.MarshalText].
func (o AnyOwn[I]) MarshalText() ([]byte, error) { return o.id.text(), nil }

// UnmarshalText is [Ref.UnmarshalText].
func (o *AnyOwn[I]) UnmarshalText(text []byte) error { return o.id.parse(text) }

func (id ID) text() []byte { return []byte(id.String()) }

// parse accepts only the text that String gives, and leaves id as it was for any other.
func (id *ID) parse(text []byte) error {
	var number int
	var slot, gen uint32
	_, _ = fmt.Sscanf(string(text), "%d#%d.%d", &number, &slot, &gen) // the comparison decides
	parsed := ID(plan.MakeID(number, slot, gen))
	if parsed.String() != string(text) {
		return fmt.Errorf("biota: %.40q is not a handle: write type#slot.generation, as in 3#17.2, or nil", text)
	}
	*id = parsed
	return nil
}
