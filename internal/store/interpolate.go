package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// blender blends in place and undoes number by number, which spares a deep
// copy of every moving object in every frame.
type blender struct {
	plan.Blender
	table *Table
	slot  uint32 // being blended
	moved []ID
}

// Interpolate blends the tagged fields from s to now, calls draw and puts
// everything back.
func (w *World) Interpolate(s Snapshot, alpha float64, draw func()) {
	w.refuseForeign("Interpolate", s)
	now := w.Snapshot("Interpolate")
	b := &w.blender
	numbers, objects := b.Mark(), len(b.moved)
	defer func() {
		b.Undo(numbers)
		for _, id := range b.moved[objects:] {
			w.tables[id.Number()].changed(split(id.Slot()))
		}
		b.moved = b.moved[:objects]
		w.remember()
	}()
	w.tentatively("Interpolate", now, func() {
		if s.Valid() && alpha < 1 {
			b.Alpha = max(alpha, 0)
			for j := range s.frame.firstJournals {
				if j.table.typ.Blends && j.frame != now.frame {
					b.blendTable(j, s.frame.newer != now.frame)
				}
			}
			w.remember()
		}
		draw()
	})
}

// blendTable blends the objects that j and later journals hold. With later, there
// are snapshots between theirs and the present, whose view of them must not change.
func (b *blender) blendTable(j *journal, later bool) {
	t := j.table
	if b.Outside == nil {
		b.Outside = func() { b.table.savePage(split(b.slot)) }
	}
	skip := t.takeMarks()
	j.oldestMetas(&skip.metas, func(m savedMeta) {
		if (m.meta^t.meta[m.slot])&identityMask != 0 {
			skip.values.add(split(m.slot))
		}
	})
	j.survivors(&skip.values, func(slot uint32, old unsafe.Pointer) {
		b.table, b.slot = t, slot
		if later {
			b.Outside()
		}
		before := b.Mark()
		b.Blend(t.typ, t.At(slot), old)
		if b.Mark() != before {
			t.changed(split(slot))
			b.moved = append(b.moved, t.ID(slot))
		}
	})
	t.returnMarks(skip)
}
