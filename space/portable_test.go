package space

import (
	"fmt"
	"hash/fnv"
	"testing"
)

// Replays outlive releases, so even a result that is within its bound must not
// change. Run under each architecture, this also shows that they all agree.
// The digest also depends on how maker, anyBits, floor and walkers make their cases.
func TestResultsAreFrozen(t *testing.T) {
	h, r := fnv.New64a(), seeded(16)
	for i := range 6000 {
		m := newMaker(r)
		a, move, b := m.pair()
		if i%20 == 0 {
			a, b = anyBits(r), anyBits(r)
		}
		c, overlapped := Overlap(a, b)
		hit, ok := Cast(a, move, b)
		lo, hi := a.Bounds()
		fmt.Fprintln(h, c, overlapped, hit, ok, lo, hi, b.Dist(lo), b.Contains(hi), a.Rotated(move.X).Points())

		walls := []Shape{b, b.Moved(m.vec()), b.Moved(m.vec())}
		moved, bumps := Slide(a, move, func(_, _ vec, add func(int, Shape)) {
			for i, wall := range walls {
				add(i, wall)
			}
		})
		fmt.Fprintln(h, moved, bumps)
	}
	for i := range 600 {
		m, tiles := maker{r, 4 * one, i%2 == 0}, floor()
		angle := m.num()
		if i%3 > 0 {
			angle = 0
		}
		for i := range tiles {
			tiles[i] = tiles[i].Rotated(angle)
		}
		moved, bumps := Slide(walkers[i%len(walkers)].Moved(m.hair()).Rotated(angle), m.vec(), tiles.near)
		fmt.Fprintln(h, moved, bumps)
	}
	if got, want := fmt.Sprintf("%016x", h.Sum64()), "d5feed1dee01c44b"; got != want {
		t.Errorf("the digest is %s, want %s", got, want)
	}
}
