package replica

import (
	"errors"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/sim"
)

// Game is a game's rules for a server and its clients. Step is given one input for each
// seat, which is Present from Join to Leave. Any of the four functions may be nil.
type Game[I comparable] struct {
	sim.Game[I]

	// Join runs on the server, between ticks, when a user takes a seat. A sweep follows.
	Join func(w *biota.World, seat int, user string)
	// Leave runs likewise when a seat is given up. It must do no harm for an empty seat.
	Leave func(w *biota.World, seat int)
	// Visible lists what a seat sees and controls, after each tick. It only reads the
	// world. Without it, every client sees every object and controls none.
	Visible func(w *biota.World, seat int, v *View)
	// Predict is the part of a tick that a client runs ahead, on the objects that it controls.
	// To it, other objects stand still as last received, and may be missing. It runs many times
	// for one input. The server never calls it, so Step must.
	Predict func(w *biota.World, seat int, input I)
}

// prepare checks a game, and returns its inputs' codec and what its two ends must have in
// common. given is a world from the user, or nil.
func (g *Game[I]) prepare(given *biota.World) (*inputCodec[I], wire.Params, error) {
	w, err := biota.NewWorld(g.Schema)
	if err != nil {
		return nil, wire.Params{}, err
	}
	schema := bridge.Store(w).Schema()
	if given != nil && !schema.Same(bridge.Store(given).Schema()) {
		return nil, wire.Params{}, errors.New("replica: the config's World has another schema than the game: make it from the game's")
	}
	codec, err := plan.CodecFor[I]()
	if err == nil {
		codec, err = codec.For(schema)
	}
	if err == nil && codec.Size() > wire.MaxInputSize {
		err = fmt.Errorf("an input has %d bytes, and the limit is %d: send what is seldom needed as a message", codec.Size(), wire.MaxInputSize)
	}
	if err != nil {
		return nil, wire.Params{}, fmt.Errorf("replica: %w", err)
	}
	return &inputCodec[I]{Codec: codec, filter: newHandleFilter(schema)}, wire.ParamsOf(g.Name, g.Version, schema, codec.Type()), nil
}
