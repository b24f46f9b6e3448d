package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Interpolate changes the live objects in place, so that drawing code reads them
// as usual. Saving each in a journal would cost a deep copy of every moving object
// in every frame. So the blender remembers the old numbers alone, and puts those
// back itself. A snapshot takes back whatever else the drawing code changes.

// blender is what the running Interpolate calls have changed.
type blender struct {
	plan.Blender
	table   *Table // and slot: the object that is being blended
	slot    uint32
	blended []ID
	running int // how many calls; meanwhile no object's memory is freed, and no journal thinned
}

// Interpolate blends the tagged fields from s to now, calls draw and puts
// everything back.
func (w *World) Interpolate(s Snapshot, alpha float64, draw func()) {
	w.refuseForeign("Interpolate", s)
	now := w.Snapshot("Interpolate")
	b := &w.blender
	numbers, objects := b.Mark(), len(b.blended)
	b.running++
	defer func() {
		b.running--
		b.Undo(numbers)
		for _, id := range b.blended[objects:] {
			w.tables[id.Number()].announceSlot(Overwritten, id.Slot())
		}
		b.blended = b.blended[:objects]
		w.updateChecker()
	}()
	w.runAndUndo("Interpolate", now, func() {
		if s.Valid() && alpha < 1 {
			b.Alpha = max(alpha, 0)
			for j := range s.data.firstJournals {
				if j.table.typ.Blends && j.snapshot != now.data {
					b.blendTable(j, s.data.newer != now.data)
				}
			}
			w.updateChecker()
		}
		draw()
	})
}

// blendTable blends the objects that j and later journals hold, if they still have
// the same identity. With saveFirst it journals them after all: there are snapshots
// between j's and the present, which must not see the blend.
func (b *blender) blendTable(j *journal, saveFirst bool) {
	t := j.table
	if b.Outside == nil {
		b.Outside = b.saveObject
	}
	skip := t.history.takeSets()
	j.oldestHeaders(&skip.headers, func(old savedHeader) {
		if (old.state^t.headers[old.slot])&identityMask != 0 {
			skip.values.add(split(old.slot))
		}
	})
	j.oldestValues(&skip.values, func(slot uint32, old unsafe.Pointer) {
		b.table, b.slot = t, slot
		if saveFirst {
			b.saveObject()
		}
		before := b.Mark()
		b.Blend(t.typ, t.At(slot), old)
		if b.Mark() != before {
			t.announceSlot(Overwritten, slot)
			b.blended = append(b.blended, t.ID(slot))
		}
	})
	t.history.returnSets(skip)
}

func (b *blender) saveObject() { b.table.history.saveValues(split(b.slot)) }
