package replay_test

import (
	"os"
	"testing"

	"github.com/biota/biota/replay"
)

// The fixture is record(t, 320, rewindAndEdit(), shortIntervals...) as format 1 wrote
// it. Never write it again: if this fails, so do the replays that players have kept.
func TestFormat1StillPlays(t *testing.T) {
	data := must(os.ReadFile(fixture))
	f := must(open(data))
	check(t, f.Verify())
	check(t, f.Cut())
	info := f.Info()
	info.Bytes, info.KeyframeBytes = 0, 0
	if want := (replay.Info{Game: "duel", Version: 3, Players: 2, TickRate: 60, Ticks: 320, LastTick: 290, Keyframes: 8}); info != want {
		t.Errorf("got %+v, want %+v", info, want)
	}
	_, sums := record(t, 320, rewindAndEdit())
	p := play(data, duel())
	expectPlayback(t, p, sums)
	for _, position := range []int{110, 240, 0} {
		check(t, p.Seek(position))
		expectAt(t, p, sums, position)
	}
}
