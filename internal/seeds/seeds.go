// Package seeds runs a test's simulation once for each of some seeds.
package seeds

import (
	"fmt"
	"os"
	"strconv"
	"testing"
)

// Run calls simulate in a subtest for each seed, until one fails, and returns how many there were.
// BIOTA_SEEDS replaces count, and BIOTA_FIRST_SEED the first seed, which is 1.
func Run(t *testing.T, count uint64, simulate func(t *testing.T, seed uint64)) uint64 {
	t.Helper()
	first, count := fromEnv(t, "BIOTA_FIRST_SEED", 1), fromEnv(t, "BIOTA_SEEDS", count)
	for seed := first; seed < first+count; seed++ {
		if !t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { simulate(t, seed) }) {
			t.Fatalf("seed %d failed: run it alone with BIOTA_FIRST_SEED=%[1]d BIOTA_SEEDS=1", seed)
		}
	}
	return count
}

func fromEnv(t *testing.T, name string, otherwise uint64) uint64 {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return otherwise
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		t.Fatalf("%s is %q: give a whole number", name, text)
	}
	return n
}
