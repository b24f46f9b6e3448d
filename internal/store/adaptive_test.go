package store_test

import (
	"testing"

	"github.com/biota/biota"
)

func TestAdaptiveMeasuresAJournalOfNewObjectsAlone(t *testing.T) {
	w, _ := newUnits(t, 0)
	empty := w.Checksum()
	s := w.Snapshot()
	for range 1000 {
		biota.Create(w, unit{})
	}
	writeAll := func() {
		for _, u := range biota.All[unit](w).Write() {
			u.V[0]++
		}
	}
	w.Predict(writeAll)
	w.Predict(writeAll)
	writeAll() // saves the whole table, which has no old value
	must(t, w.Restore(s))
	if w.Checksum() != empty {
		t.Error("the restore did not bring back the empty world")
	}
}
