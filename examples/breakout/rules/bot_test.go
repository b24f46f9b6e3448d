package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestTheBotClearsEveryLevel(t *testing.T) {
	for i := range levels {
		w := newGame(t, biota.Seed(2))
		match(w).begin(w, int32(i+1))
		w.Sweep()
		for match(w).Phase != Cleared && match(w).Phase != Over && w.Tick() < 10_000 {
			run(w, 1, Bot(w, 0))
		}
		if m := *match(w); m.Phase != Cleared {
			t.Errorf("at tick %d the match is %+v", w.Tick(), m)
		}
	}
}

func TestForeseeingIsExactAndLeavesNoTrace(t *testing.T) {
	w := newGame(t, biota.Checked())
	run(w, bannerTicks, Input{})
	before := w.Checksum()

	var foreseen uint64
	Foresee(w, 120, func() bool {
		foreseen = w.Checksum()
		return true
	})
	if w.Checksum() != before {
		t.Fatal("foreseeing changed the world")
	}
	if events := run(w, 120, Input{Launch: true}); len(events) == 0 || w.Checksum() != foreseen {
		t.Errorf("after %v the checksum is %x, but %x was foreseen", events, w.Checksum(), foreseen)
	}
}
