package rules

import (
	"strings"
	"testing"

	"github.com/biota/biota"
)

func TestEveryLevelIsLaidOutAsDrawn(t *testing.T) {
	for i, level := range levels {
		w := newGame(t, biota.Checked())
		match(w).begin(w, int32(i+1))
		w.Sweep()

		drawn := strings.Join(level.rows, "")
		var guarded, held int
		for _, brick := range biota.All[Brick](w).Read() {
			held += len(brick.Holds)
			if brick.Guard.Alive(w) {
				guarded++
			}
		}
		got := [...]int{len(drawn), biota.All[Brick](w).Len(), guarded, held}
		want := [...]int{columns * len(level.rows), len(drawn) - strings.Count(drawn, "."), strings.Count(drawn, "#"), strings.Count(drawn, "|")}
		if got != want {
			t.Errorf("level %d has %v cells, bricks, guarded bricks and held bricks, want %v", i+1, got, want)
		}
	}
}
