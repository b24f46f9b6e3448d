package savefile

import (
	"errors"
	"math/rand/v2"
	"testing"
)

func TestGrowChargesAllThatItAllocatesAndCanUseTheWholeBudget(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		limit := random.Int64N(10_000)
		budget := NewBudget(limit)
		var buf []byte
		for {
			n := random.IntN(300)
			grown, err := budget.Grow(buf, n)
			if fits := int64(len(buf)+n) <= limit; fits != (err == nil) || !fits && !errors.Is(err, ErrTooLarge) {
				t.Fatalf("seed %d: %d bytes of %d gave %v", seed, len(buf)+n, limit, err)
			}
			if int64(cap(grown)) != limit-budget.Left {
				t.Fatalf("seed %d: it has %d bytes and charged %d", seed, cap(grown), limit-budget.Left)
			}
			if err != nil {
				break
			}
			buf = grown[:len(buf)+n]
		}
	}
}
