package biota_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// putAll makes dst's slots those of src. It passes no value for an object that is
// equal in both.
func putAll(t *rapid.T, dst, src *biota.World) {
	to, from := bridge.Store(dst), bridge.Store(src)
	comparer := plan.Comparer{Encoder: plan.Encoder{Schema: from.Schema()}}
	err := to.PutSlots("Put", func(p store.Putter) {
		for table := range from.Tables {
			decl := table.Decl()
			old := to.Table(decl.Number)
			for slot := range uint32(max(table.Used(), old.Used())) {
				state, value := table.State(slot), decl.Type.New()
				if state&store.Dead != 0 {
					p.Put(decl.Number, slot, state, nil)
					continue
				}
				same(t, "copying", new(plan.Copier).Copy(decl.Type, value, table.At(slot)), nil)
				if old.State(slot)&store.Dead == 0 {
					if equal, _ := comparer.Equal(decl.Type, value, old.At(slot)); equal {
						value = nil
					}
				}
				p.Put(decl.Number, slot, state, value)
			}
		}
	})
	same(t, "PutSlots", err, nil)
	hi, lo := from.RandState()
	to.SetTick(from.Tick())
	to.SetRandState(hi, lo)
}

// The states are earlier ones and those of abandoned futures, so generations go
// both ways, and stale handles come back to life.
func TestPutReachesAnyStateAndPlayGoesOnFromIt(t *testing.T) {
	schema := modelSchema()
	rapid.Check(t, func(t *rapid.T) {
		type state struct {
			world *biota.World
			model *naive
		}
		var states []state
		l := newLockstep(t, schema)
		actions := l.actions()
		actions["keep"] = func(t *rapid.T) {
			l.sweepIfPending(t)
			states = append(states, state{l.worlds[0].Clone(), l.model.copy()})
		}
		actions["put"] = func(t *rapid.T) {
			actions["keep"](t)
			target := pick(t, states)
			for _, w := range l.worlds {
				putAll(t, w, target.world)
				same(t, "checksum", w.Checksum(), target.world.Checksum())
			}
			for i := range l.past {
				l.past[i].beforePut = true
			}
			now, events := l.model.now, l.model.events
			l.model = target.model.copy()
			l.model.now, l.model.events = now, events
		}
		t.Repeat(actions)
	})
}
