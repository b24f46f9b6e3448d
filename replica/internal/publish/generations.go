package publish

// A client gives the objects that it predicts the generations above [wire.PredictedAbove], so that
// their handles never equal the server's. The server therefore retires a slot before it gets there.

import (
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/replica/internal/wire"
)

// wornOut is the generation from which a slot is retired when its object goes. That leaves room
// for more reuse within one tick than any game makes.
const wornOut = wire.PredictedAbove - 1<<16

func (s *Source) noteIfWorn(t *store.Table, slot uint32) {
	if t.State(slot)&store.GenMask >= wornOut {
		s.worn = append(s.worn, t.ID(slot))
	}
}

// retireWorn retires those of the noted slots that are still free.
func (s *Source) retireWorn() {
	if len(s.worn) == 0 {
		return
	}
	_ = s.world.PutSlots("Update", func(p store.Putter) { // the caller has just swept
		for _, id := range s.worn {
			if state := s.world.Table(id.Number()).State(id.Slot()); state&store.Dead != 0 && state&store.GenMask >= wornOut {
				p.Retire(id.Number(), id.Slot())
			}
		}
	})
	s.worn = nil
}
