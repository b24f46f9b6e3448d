package timeline

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback/internal/inputs"
)

func TestCollectingNoEventsAllocatesNothing(t *testing.T) {
	w, err := biota.NewWorld(biota.NewSchema())
	if err != nil {
		t.Fatal(err)
	}
	timeline := New(Config{World: w, Log: inputs.NewLog(1, 1, 60), ChecksumEvery: 1})
	if n := testing.AllocsPerRun(10, func() { timeline.collectEvents(0) }); n != 0 {
		t.Errorf("it made %v allocations", n)
	}
}
