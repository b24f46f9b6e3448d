package fixed

import (
	"math/rand/v2"
	"testing"
)

func TestSqrtIsTheNearest(t *testing.T) {
	pairs(30000, func(n, _ Num, _ *rand.Rand) {
		n = n.Abs()
		same(t, n.Sqrt(), saturated(nearestRoot(times(n, One))), n, "Sqrt")
	})
}

func TestWideRootChangesExactlyAtTheMidpoint(t *testing.T) {
	pairs(30000, func(n, _ Num, _ *rand.Rand) {
		s := uint64(n.Abs())
		last := product(s, s+1)
		same(t, product(s, s).sqrt(), s)
		same(t, last.sqrt(), s)
		same(t, last.add(uint128{0, 1}).sqrt(), s+1)
	})
}

func TestSqrtOfANegativePanics(t *testing.T) {
	panics(t, "Sqrt of -0.5", func() { (-Half).Sqrt() })
}
