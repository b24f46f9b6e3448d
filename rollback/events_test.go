package rollback_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
)

// runTwoPlayers runs two players 130 ms apart under a game that only calls emit. Player 0
// sends nothing, and it is its machine that counts the runs of each tick.
func runTwoPlayers(t *testing.T, remote func(tick uint64) Pad, emit func(w *biota.World, remote Pad), opts ...rollback.Option) (p *playtest, runs map[uint64]int) {
	p, runs = newPlaytest(t, 2, oneWay(130*time.Millisecond), rollback.Window(12)), map[uint64]int{}
	p.script = func(player int, tick uint64) Pad {
		if player == 0 {
			return Pad{}
		}
		return remote(tick)
	}
	p.game.Step = func(w *biota.World, in []sim.Input[Pad]) {
		if w == p.machines[0].World() {
			runs[w.Tick()]++
		}
		emit(w, in[1].Value)
	}
	p.add(machineSpec{local: []int{0}, opts: opts})
	p.add(machineSpec{local: []int{1}})
	return p.begin(), runs
}

func everChanging(tick uint64) Pad { return Pad{Move: int8(tick)} }

type delivery struct {
	Hit
	rollback.Status
}

func wantHits(t *testing.T, m *machine, want ...delivery) {
	t.Helper()
	var got []delivery
	for _, e := range m.hits {
		got = append(got, delivery{e.Value, e.Status})
	}
	if !slices.Equal(got, want) {
		t.Errorf("deliveries are %v, want %v", got, want)
	}
}

func TestHitSimulatedFiveTimesSoundsOnce(t *testing.T) {
	p, runs := runTwoPlayers(t, everChanging, func(w *biota.World, _ Pad) {
		if w.Tick() == 100 {
			biota.Emit(w, Hit{By: 1})
		}
	})
	p.run(3 * time.Second)
	if runs[100] < 5 {
		t.Fatalf("the tick ran only %d times", runs[100])
	}
	wantHits(t, p.machines[0], delivery{Hit{By: 1}, rollback.Predicted}, delivery{Hit{By: 1}, rollback.Confirmed})
}

func TestCorrectionGivesOneLateEventAndOneCancellation(t *testing.T) {
	kept, guessed, actual := Hit{By: 1}, Hit{By: 2}, Hit{By: 3}
	p, _ := runTwoPlayers(t, func(tick uint64) Pad { return Pad{Fire: tick == 100} }, func(w *biota.World, in Pad) {
		if w.Tick() != 100 {
			return
		}
		if in.Fire {
			biota.Emit(w, actual)
		} else {
			biota.Emit(w, guessed)
		}
		biota.Emit(w, kept)
	})
	p.run(3 * time.Second)
	wantHits(t, p.machines[0],
		delivery{guessed, rollback.Predicted}, delivery{kept, rollback.Predicted}, delivery{actual, rollback.Predicted},
		delivery{actual, rollback.Confirmed}, delivery{kept, rollback.Confirmed}, delivery{guessed, rollback.Cancelled})
}

func TestEventThatVanishesAndReturnsIsDeliveredOnce(t *testing.T) {
	var emitted []bool
	var p *playtest
	p, _ = runTwoPlayers(t, everChanging, func(w *biota.World, in Pad) {
		if w.Tick() != 100 {
			return
		}
		if in.Move%2 == 0 {
			biota.Emit(w, Hit{})
		}
		if w == p.machines[0].World() {
			emitted = append(emitted, in.Move%2 == 0)
		}
	})
	p.run(3 * time.Second)
	if len(slices.Compact(emitted)) < 3 {
		t.Fatalf("the event did not come and go: %v", emitted)
	}
	wantHits(t, p.machines[0], delivery{Hit{}, rollback.Predicted}, delivery{Hit{}, rollback.Confirmed})
}

func TestEqualEventsInOneTickAreEachDelivered(t *testing.T) {
	p, _ := runTwoPlayers(t, everChanging, func(w *biota.World, _ Pad) {
		if w.Tick() == 100 {
			biota.Emit(w, Hit{})
			biota.Emit(w, Hit{})
		}
	})
	p.run(3 * time.Second)
	first, last := delivery{Hit{}, rollback.Predicted}, delivery{Hit{}, rollback.Confirmed}
	wantHits(t, p.machines[0], first, first, last, last)
}

func TestEventHoldingNaNIsDeliveredOnce(t *testing.T) {
	type splash struct{ Size float64 }
	p, _ := runTwoPlayers(t, everChanging, func(w *biota.World, _ Pad) {
		if w.Tick() == 100 {
			biota.Emit(w, splash{math.NaN()})
		}
	})
	var got []rollback.Status
	for range 180 {
		p.step()
		for e := range rollback.Events[splash](p.machines[0].Session) {
			got = append(got, e.Status)
		}
	}
	if want := []rollback.Status{rollback.Predicted, rollback.Confirmed}; !slices.Equal(got, want) {
		t.Errorf("deliveries are %v, want %v", got, want)
	}
}

func TestConfirmedEventsAreThoseOfTheConfirmedInputs(t *testing.T) {
	p := newPlaytest(t, 2, oneWay(100*time.Millisecond))
	m := p.player(0)
	p.player(1)
	var got, want []Shot
	for range 300 {
		p.step()
		got = slices.AppendSeq(got, rollback.ConfirmedEvents[Shot](m.Session))
	}
	for _, inputs := range p.confirmed[:m.Confirmed()] {
		for player, in := range inputs {
			if in.Value.Fire {
				want = append(want, Shot{int32(player)})
			}
		}
	}
	cancelled := slices.ContainsFunc(m.shots, func(e rollback.Event[Shot]) bool { return e.Status == rollback.Cancelled })
	if !slices.Equal(got, want) || !cancelled {
		t.Errorf("confirmed %v, want %v; some were cancelled: %v", got, want, cancelled)
	}
}
