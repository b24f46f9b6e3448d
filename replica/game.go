package replica

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/publish"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/sim"
)

// The errors that end a client. Each comes wrapped, with its reason.
var (
	// ErrRefused means that the server will not have this client: the room is full, the client was
	// kicked or replaced, its token is spent or expired, or it is another build of the game.
	ErrRefused = errors.New("replica: the server refused this client")
	// ErrTimeout means that the client did not get in, or that either end stopped hearing the other.
	ErrTimeout = errors.New("replica: timed out")
	// ErrClosed means that the server has stopped, or that this end was closed.
	ErrClosed = errors.New("replica: closed")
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

// View is what one seat sees in one tick. It is good only during the call of Visible.
//
// Singletons are always shown. What a shown object owns, through fields that the client
// gets, is shown and controlled as its owner is. Nil and dead IDs are ignored, and an
// object that is listed twice gets the higher standing.
type View struct{ items []publish.Item }

// Show adds an object. The higher its priority, from 1 to 65,536, the more often it is sent
// when bytes are short.
func (v *View) Show(id biota.ID, priority int) {
	if id != 0 {
		v.items = append(v.items, publish.Item{ID: plan.ID(id), Level: publish.Level(min(max(priority, 1), int(publish.MaxPriority)))})
	}
}

// Control adds an object that the client gets exactly, with its private fields, and predicts.
func (v *View) Control(id biota.ID) {
	if id != 0 {
		v.items = append(v.items, publish.Item{ID: plan.ID(id), Level: publish.Controlled})
	}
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

// viewer is either end's knowledge of a seat's view.
type viewer interface{ Sees(id plan.ID) bool }

// handleFilter makes handles nil unless their objects are in a view.
type handleFilter struct {
	walker plan.HandleWalker
	view   viewer
}

func newHandleFilter(schema *plan.Schema) *handleFilter {
	f := new(handleFilter)
	f.walker = plan.HandleWalker{Rewrite: true, Visit: func(handle *plan.Type, id *plan.ID) *plan.Fault {
		if *id != 0 && (!f.view.Sees(*id) || !handle.Accepts(schema.DeclOf(*id))) {
			*id = 0
		}
		return nil
	}}
	return f
}

// apply takes a value that holds no cycle.
func (f *handleFilter) apply(t *plan.Type, p unsafe.Pointer, view viewer) {
	f.view = view
	_ = f.walker.Walk(t, p) // only a cycle is a fault
	f.view = nil
}
