package store_test

import (
	"encoding/binary"
	"errors"
	"testing"

	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
)

func TestChangesAreChargedForEverySlotThatTheyAdd(t *testing.T) {
	// Each change is to the first slot past the table's end, which adds a whole block.
	data, last := append(make([]byte, 17), unitType), -1
	for slot := 0; slot < 1<<20; slot += min(max(slot, 64), 1024) {
		data = append(binary.AppendUvarint(data, uint64(slot-last)<<2|plan.HasState), 1<<2|1)
		last = slot
	}
	w, _ := newUnits(t, 0)
	err := bridge.Store(w).ApplyChanges(&plan.Decoder{Data: append(data, 0, 0), Budget: 1 << 20})
	if !errors.Is(err, plan.ErrBudget) {
		t.Errorf("a million slots under a budget of 1 MiB gave %v", err)
	}
}
