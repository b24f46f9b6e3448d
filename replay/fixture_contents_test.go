package replay_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
)

func TestFormat1GivesItsKeyframesAndInputs(t *testing.T) {
	f := must(replay.Open(fixture))
	defer f.Close()
	w, k := must(biota.NewWorld(duel().Schema)), must(f.KeyframeAt(160))
	must(save.Read(bytes.NewReader(must(k.Save())), w))
	if k.Position != 150 || w.Tick() != 120 || !k.Jump {
		t.Errorf("the keyframe is %+v and loads as tick %d, want a jump to tick 120 at position 150", k, w.Tick())
	}
	away := 0
	for inputs, err := range replay.Inputs(f, duel()) {
		check(t, err)
		if !inputs[0].Present {
			away++
		}
	}
	if away != 14 {
		t.Errorf("player 0 was away for %d ticks, want 14", away)
	}
}

func TestDivergenceAfterARewindNamesTicksAndPositions(t *testing.T) {
	p := play(must(os.ReadFile(fixture)), altered(283))
	var err error
	for err == nil {
		err = p.Step()
	}
	const want = `replay: the game diverged from the recording between tick 280 (position 310) and tick 290 (position 320): it has changed, or is not deterministic
at the keyframe of tick 290 (position 320):
	Ship.X in Ship#0.1: recorded 2945, played 3445
	Shot.X in Shot#0.53: recorded 2947, played 3447
	Shot.X in Shot#1.52: recorded 2945, played 3445
	Shot.X in Shot#3.47: recorded 2953, played 3453`
	if err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}
