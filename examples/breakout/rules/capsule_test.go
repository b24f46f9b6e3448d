package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestACaughtCapsuleGivesItsPrize(t *testing.T) {
	for prize, given := range map[Prize]func(w *biota.World, ball *Ball) bool{
		Wide:  func(w *biota.World, _ *Ball) bool { return firstPaddle(w).Read(w).Width == wideWidth },
		Split: func(w *biota.World, _ *Ball) bool { return biota.All[Ball](w).Len() == 3 },
		Slow:  func(_ *biota.World, ball *Ball) bool { return ball.Vel == at(0, -6) },
		Life:  func(w *biota.World, _ *Ball) bool { return match(w).Lives == startLives+1 },
	} {
		for x, caught := range map[int]bool{440: true, 100: false} {
			w := emptyField(t)
			ball := biota.Create(w, Ball{Pos: at(440, 600), Vel: at(0, -12)})
			capsule := biota.Create(w, Capsule{Pos: at(x, 650), Prize: prize})
			run(w, 40, Input{})
			if got := given(w, ball.Read(w)); got != caught || capsule.Alive(w) {
				t.Errorf("%s at x=%d: given is %v and the capsule's life is %v", prize, x, got, capsule.Alive(w))
			}
		}
	}
}
