package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestBossTakesItsGuardsAndAllTheirBulletsWithIt(t *testing.T) {
	a := newArena(t, 1, 0)
	a.turn().hatchQueen(at(150, 150))
	a.play(RestTicks - 10)
	guards, bullets := a.all(Guard), biota.All[Bullet](a.w)
	if len(guards) == 0 || len(guards[0].Read(a.w).(*Armed).Bullets) == 0 {
		t.Fatal("no guard has fired")
	}
	a.kill(a.all(Queen)[0].ID())
	a.w.EndTick()
	if len(a.all(Guard)) != 0 || bullets.Len() != 0 || a.events(Died) != 1+len(guards) {
		t.Errorf("%d guards and %d bullets are left, after %d bursts", len(a.all(Guard)), bullets.Len(), a.events(Died))
	}
}

func TestGulperStealsAPickupAndThenTargetsAnotherKind(t *testing.T) {
	a := newArena(t, 1, 0)
	a.turn().hatchGulper(at(100, 100))
	a.turn().drop(Spread, at(150, 100))
	target := func() Thing { return a.all(Gulper)[0].Read(a.w).Base().Target.Read(a.w) }
	a.play(HatchTicks + 16)
	if _, ok := target().(*Pickup); !ok {
		t.Fatalf("its target is %T", target())
	}
	a.play(70)
	if _, ok := target().(*Armed); !ok || biota.All[Pickup](a.w).Len() != 0 {
		t.Errorf("its target is %T, and %d pickups are left", target(), biota.All[Pickup](a.w).Len())
	}
}
