package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestGunFollowsTheNearestFoeUnlessAimed(t *testing.T) {
	for aim, want := range map[Dir]int64{0: int64(Nipper.points()), Toward(at(1, 0), 4): 0} {
		a := newArena(t, 1, 0)
		a.turn().hatchNipper(at(100, 100))
		a.inputs[0].Value = Input{Fire: true, Aim: aim}
		a.play(2 * second)
		if got := a.match().Total(); got != want {
			t.Errorf("aiming %d scored %d, want %d", aim, got, want)
		}
	}
}

func TestTouchHurtsOnceAndEndsTheStreak(t *testing.T) {
	a := newArena(t, 1, 0)
	a.ship(0).Shield, a.match().Seats[0].Streak = 0, 50
	a.turn().hatchGulper(centre())
	if a.play(HatchTicks - 1); a.ship(0).Health != ShipHealth {
		t.Fatal("a foe hurt while it was hatching")
	}
	a.play(second)
	if health, seat := a.ship(0).Health, a.match().Seats[0]; health != ShipHealth-1 || seat.Multiplier() != 1 {
		t.Errorf("health is %d, with %+v", health, seat)
	}
}

func TestCaughtCrowdChargesANovaThatOnlyReachesSoFar(t *testing.T) {
	a := newArena(t, 1, 0)
	for range a.match().FullCharge() {
		a.turn().hatchSchool(centre(), 1)
	}
	a.turn().hatchNipper(centre().Add(at(NovaRadius-30, 0)))
	a.turn().hatchNipper(centre().Add(at(NovaRadius+60, 0)))
	a.play(HatchTicks + 1)
	a.inputs[0].Value.Dash = true
	a.play(1)
	if a.events(Nova) != 1 || len(a.all(Nipper)) != 1 || a.match().Seats[0].Charge != 0 {
		t.Errorf("%d novas left %d nippers and %+v", a.events(Nova), len(a.all(Nipper)), a.match().Seats[0])
	}
}

func TestEachGiftDoesItsJob(t *testing.T) {
	a := newArena(t, 1, 0)
	a.ship(0).Health = 1
	gun := a.ship(0).Gun
	for gift := range gifts {
		a.turn().drop(gift, centre())
	}
	a.play(1)
	s := a.ship(0)
	if s.Health != 2 || s.Gun.Barrels <= gun.Barrels || s.Gun.Reload >= gun.Reload || s.Shield < 5*second || biota.All[Pickup](a.w).Len() != 0 {
		t.Errorf("the ship is %+v", s)
	}
}

func TestRestingShipKeepsItsHeading(t *testing.T) {
	a, dir := newArena(t, 1, 0), Dir(5)
	a.inputs[0].Value.Move = dir
	a.play(5)
	a.inputs[0].Value.Move = 0
	for range 10 * second {
		a.match().Clock = 0 // no wave comes
		a.play(1)
	}
	if got := Toward(a.ship(0).Vel, Dirs); got != dir {
		t.Errorf("it faces %d, want %d", got, dir)
	}
}
