package rollback_test

import (
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

func TestGoodbyeNeedsNoTimeoutAndKeepsTheQuorum(t *testing.T) {
	p := playing(t, 2, near, rollback.Timeout(time.Minute))
	p.run(time.Second)
	p.machines[0].Leave() // player 1 alone would be no quorum
	p.machines[0].dead = true
	m := p.machines[1]
	p.until("it is told", 200*time.Millisecond, m.hasNotice(rollback.PlayerLeft))
	p.finish()
	if m.hasNotice(rollback.WasCutOff)() || !m.hasNotice(rollback.LeftAlone)() {
		t.Errorf("told %v", m.notices)
	}
}

func TestPeersThatExitWhenEndedAllConfirmTheLastTick(t *testing.T) {
	for seed := range uint64(12) {
		p := newPlaytest(t, 2+int(seed%2), simnet.Link{}, rollback.StopAt(150))
		p.net = simnet.New(seed)
		p.net.SetLink(simnet.Link{Delay: 60 * time.Millisecond, Loss: 0.3})
		p.spectator("watcher")
		p.begin().until("all have exited", 20*time.Second, func() bool {
			for _, m := range p.live() {
				if m.Confirmed() == 150 {
					m.Leave()
				}
				m.dead = m.is(rollback.Ended)
			}
			return len(p.live()) == 0
		})
		for _, m := range p.machines {
			if m.Confirmed() != 150 || m.World().Checksum() != p.machines[0].World().Checksum() {
				t.Errorf("seed %d: %s ended at tick %d with %016x", seed, m.addr, m.Confirmed(), m.World().Checksum())
			}
		}
	}
}

func TestSpectatorEndsWhenAllPlayersHaveLeft(t *testing.T) {
	p := playing(t, 2, near)
	watcher := p.spectator("watcher")
	p.run(2 * time.Second)
	p.machines[0].Leave()
	p.machines[1].Leave()
	p.until("all have ended", 2*time.Second, func() bool { return p.all(func(m *machine) bool { return m.is(rollback.Ended) }) })
	if !p.all(func(m *machine) bool { return m.World().Stats().Snapshots == 0 }) {
		t.Error("a session that has ended holds snapshots")
	}
	if watcher.Confirmed() < uint64(len(p.confirmed)) {
		t.Errorf("it saw %d of %d ticks", watcher.Confirmed(), len(p.confirmed))
	}
}

func TestGoodbyeThatReachesOneReachesAll(t *testing.T) {
	p := newPlaytest(t, 5, near, rollback.Timeout(time.Minute))
	many := p.add(machineSpec{local: []int{0, 1, 2}})
	p.begin().run(time.Second)
	p.net.Cut("p0", "p3")
	many.Leave()
	many.dead = true
	p.until("it is told", time.Second, p.machines[1].hasNotice(rollback.PlayerLeft))
	p.finish()
}

// bomb panics when it is swept.
type bomb struct{ N int32 }

func (*bomb) OnDestroy(*biota.World, biota.ID) { panic(errPlanted) }

func TestPanicEndsTheSessionWithItsCauseAndTheOthersGoOn(t *testing.T) {
	for _, where := range []string{"Step", "a loop", "a hook", "input", "Guess", "OnConfirm"} {
		t.Run(where, func(t *testing.T) {
			p, armed := newPlaytest(t, 3, oneWay(80*time.Millisecond), rollback.Timeout(time.Minute), rollback.ChecksumEvery(1)), false
			p.game.Schema = arenaSchema()
			biota.Register[bomb](p.game.Schema, "Bomb")
			trip := func(at string) {
				if armed && at == where {
					panic(errPlanted)
				}
			}
			game, script := p.game, p.script
			game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
				arena.Step(w, inputs)
				if armed && where == "a hook" {
					biota.Create(w, bomb{}).Destroy(w)
				}
				if armed && (where == "Step" || where == "a loop") {
					biota.Create(w, Cargo{})
				}
				for range biota.All[Ship](w).Write() {
					trip("a loop")
				}
				trip("Step")
			}
			p.script = func(player int, tick uint64) Pad {
				if player == 0 {
					trip("input")
				}
				return script(player, tick)
			}
			m := p.add(machineSpec{local: []int{0}, game: &game, opts: []rollback.Option{
				rollback.Guess(func(_ int, last Pad, _ int) Pad { trip("Guess"); return last }),
				rollback.OnConfirm(func(uint64, []sim.Input[Pad]) { trip("OnConfirm") }),
			}})
			p.begin().run(time.Second)
			armed = true
			p.until("it has ended", time.Second, func() bool { return m.is(rollback.Ended) })
			wantError(t, m.err, errPlanted, "panicked")
			if w := m.World(); m.panics != 1 || biota.All[Cargo](w).Len() != 0 || w.Stats().Snapshots != 0 {
				t.Errorf("after %d panics the world has %d objects from half a tick, and %d snapshots",
					m.panics, biota.All[Cargo](w).Len(), w.Stats().Snapshots)
			}
			m.dead = true
			p.until("the others are told", time.Second, p.machines[1].hasNotice(rollback.PlayerLeft))
			p.finish()
		})
	}
}
