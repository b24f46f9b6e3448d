package bench

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// tickCost is the bytes of a tick, and the nanoseconds that each end spends on it.
type tickCost struct{ Bytes, Encode, Decode float64 }

// onColyseus does the work of thousandUnits on @colyseus/schema, which is in $COLYSEUS_MODULES.
// The program times itself, so its start is left out.
func onColyseus(b *testing.B, rounded bool) (tick tickCost) {
	modules := os.Getenv("COLYSEUS_MODULES")
	if modules == "" {
		b.Skip("set COLYSEUS_MODULES to a node_modules folder that holds @colyseus/schema")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	units := sliceOf(1000, func(i int) exactUnit { return randomUnit(i, rng) })
	movers, courses := rng.Perm(len(units))[:100], make([]wanderer, 100)
	moving := picked(units, movers)
	moves := sliceOf(300, func(int) []exactUnit {
		for i := range moving {
			courses[i].move(&moving[i], rng)
		}
		return slices.Clone(moving)
	})
	work, err := json.Marshal(map[string]any{"Rounded": rounded, "Ticks": 3000, "Units": units, "Movers": movers, "Moves": moves})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		node := exec.Command("node", filepath.Join("node", "colyseus.cjs"))
		node.Env, node.Stdin, node.Stderr = append(os.Environ(), "NODE_PATH="+modules), bytes.NewReader(work), os.Stderr
		out, err := node.Output()
		if err == nil {
			err = json.Unmarshal(out, &tick)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return tick
}
