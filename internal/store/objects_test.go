package store

import (
	"testing"

	"github.com/biota/biota/internal/plan"
)

func TestASlotAtItsLastGenerationIsRetired(t *testing.T) {
	for _, mode := range modes {
		w, table := newCells(t, Options{Mode: mode}, 0)
		equal(t, w.PutSlots("Put", func(p Putter) {
			p.Put(1, 0, plan.MaxGen|WorldOwned, cellAt(10))
			p.Put(1, 1, plan.MaxGen|WorldOwned, cellAt(11))
		}), nil)
		before, s := w.Checksum(), w.Snapshot("Snapshot")

		table.Destroy(0)
		moved := table.Recycle(1)
		equal(t, moved, plan.MakeID(1, 2, 1))
		equal(t, Read[cell](w, moved).N, 11)
		valid(t, w)
		w.Sweep()
		equal(t, Create(table, &cell{}, true).Slot(), 3)
		equal(t, w.Checksum(), w.Clone().Checksum())
		valid(t, w.Clone())

		equal(t, w.Restore(s), nil)
		equal(t, w.Checksum(), before)
		valid(t, w)
	}
}
