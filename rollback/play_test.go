package rollback_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

func TestShortLivedBulletLeavesNoGhost(t *testing.T) {
	p := newPlaytest(t, 2, oneWay(8*time.Second/60), rollback.Window(12))
	p.script = func(player int, tick uint64) Pad { return Pad{Fire: player == 1 && tick == 100} }
	m := p.add(machineSpec{local: []int{0}})
	p.add(machineSpec{local: []int{1}})
	bullets, most := biota.All[Bullet](m.World()), 0
	p.wait(4*time.Second, func() bool { most = max(most, bullets.Len()); return false })
	// It guesses that the button is still held, so bullets appear that never were.
	if most == 0 || m.Stats().MaxDepth < 7 {
		t.Fatalf("at most %d bullets and a depth of %d: the case did not arise", most, m.Stats().MaxDepth)
	}
	if bullets.Len() != 0 {
		t.Errorf("%d bullets are left", bullets.Len())
	}
	p.finish()
}

func TestMatchAdvancesAtEveryDelay(t *testing.T) {
	for delay := range rollback.MaxDelay + 1 {
		for _, window := range []int{0, rollback.MaxWindow} {
			t.Run(fmt.Sprintf("delay=%d,window=%d", delay, window), func(t *testing.T) {
				p := newPlaytest(t, 2, oneWay(20*time.Millisecond), rollback.Window(window))
				p.add(machineSpec{local: []int{0}, delay: delay})
				p.add(machineSpec{local: []int{1}, delay: delay * (window / rollback.MaxWindow)})
				p.until("tick 80 is confirmed", 5*time.Second, func() bool { return len(p.confirmed) > 80 })
				p.finish()
				for tick := delay; tick < len(p.confirmed); tick++ {
					if got, want := p.confirmed[tick][0].Value, p.script(0, uint64(tick)); got != want {
						t.Fatalf("tick %d has %v, want %v", tick, got, want)
					}
				}
			})
		}
	}
}

func TestLockstepNeverRollsBack(t *testing.T) {
	p := playing(t, 3, simnet.Link{Delay: 40 * time.Millisecond, Loss: 0.2}, rollback.Window(0))
	p.run(3 * time.Second)
	p.finish()
	for _, m := range p.machines {
		if s := m.Stats(); s.Rollbacks != 0 || s.Stalls == 0 {
			t.Errorf("%s rolled back %d times and waited %d times", m.addr, s.Rollbacks, s.Stalls)
		}
	}
}

func TestWorldWaitsAtTheWindow(t *testing.T) {
	p := playing(t, 2, oneWay(0), rollback.Window(5))
	p.run(time.Second)
	a, b := p.machines[0], p.machines[1]
	b.asleep = true
	p.run(time.Second)
	if got, want := a.World().Tick(), b.World().Tick()+uint64(b.delay)+5; got != want {
		t.Errorf("the world ran to tick %d, want %d", got, want)
	}
}

func TestOnlyAWrongGuessRollsBack(t *testing.T) {
	p, _ := runTwoPlayers(t, func(tick uint64) Pad { return Pad{Move: int8(tick / 50)} }, func(*biota.World, Pad) {})
	p.until("tick 180 is confirmed", 5*time.Second, func() bool { return len(p.confirmed) > 180 })
	if a, b := p.machines[0].Stats().Rollbacks, p.machines[1].Stats().Rollbacks; a != 3 || b != 0 {
		t.Errorf("three changes of input and none gave %d and %d rollbacks", a, b)
	}
}

func TestGuessCanBeReplaced(t *testing.T) {
	counting := func(tick uint64) Pad { return Pad{Move: int8(tick + 1)} }
	p, _ := runTwoPlayers(t, counting, func(*biota.World, Pad) {}, rollback.Guess(func(player int, last Pad, ahead int) Pad {
		if player != 1 {
			t.Errorf("asked to guess for player %d", player)
		}
		return Pad{Move: last.Move + int8(ahead)}
	}))
	p.run(2 * time.Second)
	if m := p.machines[0]; m.Stats().Rollbacks != 0 || m.Confirmed() < 60 {
		t.Errorf("a perfect guess gave %d rollbacks in %d ticks", m.Stats().Rollbacks, m.Confirmed())
	}
}

func TestFastClockDoesNotPullAhead(t *testing.T) {
	p := playing(t, 2, simnet.Link{Delay: 50 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05})
	fast, slow := p.machines[0], p.machines[1]
	fast.drift = 0.02
	p.run(3 * time.Second)
	before, stalls, speed := slow.World().Tick(), fast.Stats().Stalls, fast.Stats().Speed
	for range 3600 { // unchecked, the lead would grow to 72 ticks
		p.step()
		if lead := int(fast.World().Tick() - slow.World().Tick()); lead < -1 || lead > 3 {
			t.Fatalf("the lead is %d ticks", lead)
		}
		next := fast.Stats().Speed
		if math.Abs(next-speed) > 0.01 || next < 0.95 {
			t.Fatalf("the speed went from %.3f to %.3f", speed, next)
		}
		speed = next
	}
	if ran := slow.World().Tick() - before; ran < 3590 || fast.Stats().Stalls != stalls {
		t.Errorf("the slower peer ran %d of 3600 ticks, and the faster waited %d times", ran, fast.Stats().Stalls-stalls)
	}
}

func TestBlendSpansTheLastCorrectedTick(t *testing.T) {
	p := newPlaytest(t, 2, oneWay(100*time.Millisecond))
	p.script = func(player int, tick uint64) Pad { return Pad{Move: int8(player) * int8(1+tick/7%3)} }
	p.begin().run(time.Second)
	m := p.machines[0]
	w, rollbacks := m.World(), m.Stats().Rollbacks
	ship := biota.Singleton[Board](w).Read(w).Ships[1]
	for range 60 {
		p.step()
		from, alpha := m.Blend(m.clock)
		if _, later := m.Blend(m.clock.Add(time.Millisecond)); later <= alpha && later < 1 {
			t.Fatalf("alpha went from %v to %v", alpha, later)
		}
		was, is := ship.At(from).X, ship.Read(w).X
		if is-was < 1 || is-was > 3 {
			t.Fatalf("the blend from %v to %v is not one tick's move", was, is)
		}
		w.Interpolate(from, alpha, func() {
			if got, want := ship.Read(w).X, was+(is-was)*alpha; math.Abs(got-want) > 1e-9 {
				t.Fatalf("drawn at %v, want %v", got, want)
			}
		})
	}
	if m.Stats().Rollbacks == rollbacks {
		t.Error("no rollback happened")
	}
	p.finish()
}

func TestLargestInputsCrossALossyNetworkAtFullSpeed(t *testing.T) {
	type noise [8]uint64
	game := sim.Game[noise]{Name: "noise", Schema: arena.Schema, Step: func(w *biota.World, inputs []sim.Input[noise]) {
		for _, in := range inputs {
			biota.Singleton[Board](w).Write(w).History += in.Value[7]
		}
	}}
	net, rng := simnet.New(1), rand.New(rand.NewPCG(1, 1))
	net.SetLink(simnet.Link{Delay: 80 * time.Millisecond, Loss: 0.1})
	var sessions []*rollback.Session[noise]
	for i, local := range [][]int{{0, 2, 4, 6}, {1, 3, 5, 7}, nil} {
		s, err := rollback.New(game, rollback.Match{
			Players: 8, Local: local, Key: testKey(), Transport: net.Join(address(i)), Peers: []transport.Addr{"p0", "p1"},
		}, rollback.StopAt(200), rollback.Window(12))
		if err != nil {
			t.Fatal(err)
		}
		sessions = append(sessions, s)
	}
	for range 330 {
		net.Advance(time.Second / 60)
		for _, s := range sessions {
			if err := s.Update(time.Unix(1, 0).Add(net.Now()), func(int) (n noise) {
				for i := range n {
					n[i] = rng.Uint64()
				}
				return n
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
	for i, s := range sessions {
		if s.Confirmed() != 200 || s.World().Checksum() != sessions[0].World().Checksum() || s.Stats().SendErrors > 0 {
			t.Errorf("peer %d confirmed tick %d with %016x: %+v", i, s.Confirmed(), s.World().Checksum(), s.Stats())
		}
	}
}

func TestHistoryStaysBounded(t *testing.T) {
	p := playing(t, 2, oneWay(50*time.Millisecond))
	most := 0
	p.wait(20*time.Second, func() bool { most = max(most, p.machines[0].World().Stats().Snapshots); return false })
	if most > 16 {
		t.Errorf("the world held %d snapshots", most)
	}
}

// A silent spectator pins the oldest checkpoints while a cut lets the world run
// as far as it may. The frame that ends the wait then needs more room than both.
func TestRollbackWorksWithHistoryAtItsLimit(t *testing.T) {
	for ahead := range uint64(6) {
		p := newPlaytest(t, 2, near, rollback.TickRate(18), rollback.Window(rollback.MaxWindow),
			rollback.ChecksumEvery(1), rollback.Timeout(time.Minute))
		p.frame, p.script = 250*time.Millisecond, func(int, uint64) Pad { return Pad{} }
		m := p.player(0)
		p.add(machineSpec{local: []int{1}, delay: rollback.MaxDelay})
		watcher := p.spectator("watcher")
		p.net.Cut("p1", "watcher")
		p.begin().run(3 * time.Second)
		watcher.dead = true
		p.run(6 * time.Second)
		p.net.Cut("p0", "p1")
		p.run(10 * time.Second)
		if held := m.World().Stats().Snapshots; held < 180 {
			t.Fatalf("only %d snapshots are held: the case did not arise", held)
		}
		surprise := m.World().Tick() + ahead
		p.script = func(player int, tick uint64) Pad { return Pad{Fire: player == 1 && tick >= surprise} }
		p.net.HealAll()
		p.run(20 * time.Second)
		p.finish()
	}
}
