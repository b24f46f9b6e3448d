package member

import (
	"math/rand/v2"
	"testing"
)

func TestSideIsTheBestGroupInWhichAllReachEachOther(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		n := 2 + rng.IntN(MaxPlayers-1)
		self := rng.IntN(n)
		hears := make([]Set, n)
		var others []OtherMember
		for p := range n {
			hears[p] = Set(rng.Uint32()|rng.Uint32()|rng.Uint32()) | One(p)
		}
		for p := range n {
			if p != self {
				others = append(others, OtherMember{Players: One(p), Up: hears[self].Has(p), Reachable: hears[p]})
			}
		}
		var want Set
		for bits := range 1 << n {
			group := Set(bits)
			nobodyMissing := group.Has(self)
			for p := range group.All() {
				nobodyMissing = nobodyMissing && hears[p].Contains(group)
			}
			if nobodyMissing && group.beats(want) {
				want = group
			}
		}
		wantQuorum := 2*want.Len() > n || 2*want.Len() == n && want.Has(0)
		if got, quorum := Side(One(self), others); got != want || quorum != wantQuorum {
			t.Fatalf("player %d of %08b has side %08b (%v), want %08b (%v)", self, hears, got, quorum, want, wantQuorum)
		}
	}
}
