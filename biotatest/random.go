package biotatest

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/sim"
)

// randomInputs plays somewhat as people do: it holds an input for some ticks, and
// now and then is absent. New random inputs at every tick would cancel out.
func randomInputs[I comparable](codec plan.Codec[I]) inputFunc[I] {
	const holdTicks, absentOneIn = 8, 24
	started := false
	return func(w *biota.World, r *rand.Rand, inputs []sim.Input[I]) {
		for player := range inputs {
			switch {
			case started && r.IntN(holdTicks) > 0:
			case started && r.IntN(absentOneIn) == 0:
				inputs[player] = sim.Input[I]{}
			default:
				// Any number fits its field, so this cannot fail.
				value, _ := codec.Decode(randomValues{r, bridge.Store(w)}.append(nil, codec.Type()))
				inputs[player] = sim.Input[I]{Value: value, Present: true}
			}
		}
		started = true
	}
}

// randomValues makes encoded values, of the sizes that inputs usually have.
type randomValues struct {
	*rand.Rand
	world *store.World
}

func (n randomValues) append(b []byte, t *plan.Type) []byte {
	var bits uint64
	switch t.Kind {
	case plan.Struct:
		for part := range t.Parts {
			b = n.append(b, part)
		}
		return b
	case plan.Array:
		for range t.Len {
			b = n.append(b, t.Elem)
		}
		return b
	case plan.Float:
		return n.appendFloat(b, t.Width)
	case plan.Complex:
		return n.appendFloat(n.appendFloat(b, t.Width/2), t.Width/2)
	case plan.Bool:
		bits = n.Uint64N(2)
	case plan.Int: // a direction, a choice or an axis
		limit := [...]int64{1, 8, 127, 1<<15 - 1}[n.IntN(4)]
		bits = uint64(n.Int64N(2*limit+1) - limit)
	case plan.Uint: // a choice or a set of buttons
		bits = n.Uint64N([...]uint64{4, 1 << 8, 1 << 32}[n.IntN(3)])
	case plan.Fixed:
		bits = uint64(n.analog() << 16)
	case plan.Def:
		return binary.LittleEndian.AppendUint64(b, n.def(t))
	case plan.Handle:
		bits = uint64(n.handle(t))
	case plan.Refused, plan.String, plan.Time, plan.Slice, plan.Map, plan.Pointer, plan.Interface,
		plan.Grid, plan.List, plan.SortedMap: // never in an input
	}
	return binary.LittleEndian.AppendUint64(b, bits)[:len(b)+t.Width]
}

// analog returns, in 65,536ths, a key, a stick or a place on the screen.
func (n randomValues) analog() int64 {
	const one = 1 << 16
	switch n.IntN(4) {
	case 0:
		return (n.Int64N(3) - 1) * one
	case 1:
		return n.Int64N(1024 * one)
	}
	return n.Int64N(2*one+1) - one
}

func (n randomValues) appendFloat(b []byte, width int) []byte {
	v := float64(n.analog()) / (1 << 16)
	if width == 4 {
		return binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(v)))
	}
	return binary.LittleEndian.AppendUint64(b, math.Float64bits(v))
}

// handle returns a live object that the handle may lead to, or sometimes nil.
func (n randomValues) handle(handle *plan.Type) plan.ID {
	var ids []plan.ID
	for t := range n.world.Tables {
		if handle.Accepts(t.Decl()) {
			for slot := range t.Live {
				ids = append(ids, t.ID(slot))
			}
		}
	}
	if len(ids) == 0 || n.IntN(4) == 0 {
		return 0
	}
	return ids[n.IntN(len(ids))]
}

// def returns the hash of an entry of the Def's catalog, or sometimes that of nil.
func (n randomValues) def(def *plan.Type) uint64 {
	entries := n.world.Schema().CatalogOf(def).Entries()
	if len(entries) == 0 || n.IntN(4) == 0 {
		return 0
	}
	return entries[n.IntN(len(entries))].Hash
}
