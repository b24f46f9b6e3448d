package main

import (
	"strings"
	"testing"
)

func TestGraphDrawsLiveHandlesByTheirStrength(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	saveRun(t, "graph a.biota", 0, `n4000001000001 -> n4000000000001 [label="Boats[0]"];`, `[label="Foe", style=dashed]`, `[label="Ship#1.1", style=bold]`)
	for line, arrows := range map[string]int{"a.biota": 3, "b.biota": 2, "a.biota --owned": 1, "a.biota --from Ship#2": 1} {
		if got := strings.Count(saveRun(t, "graph "+line, 0), "->"); got != arrows {
			t.Errorf("graph %s has %d arrows, want %d", line, got, arrows)
		}
	}
	saveRun(t, "graph a.biota --json", 0, `{"to":"Ship#0.1","path":".Boats[0]","owns":true}`)
}
