package store

import (
	"strings"
	"testing"
)

func TestValidateFindsEachKindOfDamage(t *testing.T) {
	for want, damage := range map[string]func(*World, *Table){
		"filed as":                  func(_ *World, t *Table) { t.headers[7] |= Dead; t.headers[7] &^= WorldOwned },
		"is dead, but has an owner": func(_ *World, t *Table) { t.headers[7] |= Dead },
		"it counts 101 objects":     func(_ *World, t *Table) { t.n++ },
		"summary is wrong":          func(_ *World, t *Table) { t.free.summaries[0][0] = 0 },
		"lookup is out of date":     func(_ *World, t *Table) { t.headers = append([]uint32(nil), t.headers...) },
		"sweeper is wrong":          func(w *World, t *Table) { t.Destroy(3); w.sweeper.pending = false },
		"but not dying":             func(w *World, t *Table) { w.sweeper.queue.add(t.ID(3)) },
		"out of order":              func(w *World, _ *Table) { w.history.newest.older.seq = 99 },
		"wrong entry":               func(_ *World, t *Table) { t.history.newest.saved.values.clear() },
		"not marked as stale":       func(_ *World, t *Table) { (*cell)(t.At(50)).N++ },
		"owner count of 2":          func(_ *World, t *Table) { t.setOwnerCount(3, 2) },
		"not listed for the sweep":  func(_ *World, t *Table) { t.headers[5] &^= WorldOwned },
	} {
		w, table := newCells(t, Options{}, 100)
		w.Checksum()
		w.Snapshot("Snapshot")
		w.Snapshot("Snapshot")
		Write[cell](w, table.ID(5)).N++
		valid(t, w)
		damage(w, table)
		if err := w.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
