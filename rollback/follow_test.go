package rollback_test

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// incompressibleState adds state that does not compress.
func incompressibleState(size int) func(*biota.World, int) {
	return func(w *biota.World, _ int) {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		biota.Create(w, Cargo{data})
	}
}

func TestSpectatorDownloadsALargeStateWhilePlayGoesOn(t *testing.T) {
	p := newPlaytest(t, 2, simnet.Link{Delay: 40 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.15})
	p.game.Setup = incompressibleState(1 << 20)
	p.begin().run(2 * time.Second)
	began, tick := p.net.Now(), p.machines[0].World().Tick()
	watcher := p.add(machineSpec{addr: "watcher", peers: []transport.Addr{"p1"}})
	p.until("it watches", 15*time.Second, p.allInMatch)
	p.run(2 * time.Second)
	if ran, due := p.machines[0].World().Tick()-tick, uint64((p.net.Now()-began)/p.frame); ran < due*98/100 {
		t.Errorf("play ran %d of %d ticks", ran, due)
	}
	if lag := p.machines[0].World().Tick() - watcher.World().Tick(); lag > 40 || len(watcher.noticesOf(rollback.StateLoaded)) != 1 {
		t.Errorf("it lags by %d ticks, and was told %v", lag, watcher.notices)
	}
	p.finish()
}

func TestSpectatorMovesAtASteadyPace(t *testing.T) {
	p := playing(t, 2, simnet.Link{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.1})
	watcher := p.spectator("watcher")
	p.run(5 * time.Second)
	uneven := 0
	for range 600 {
		before := watcher.World().Tick()
		if p.step(); watcher.World().Tick() != before+1 {
			uneven++
		}
	}
	if uneven > 30 || watcher.Stats().Rollbacks > 0 {
		t.Errorf("%d of 600 frames were uneven, with %d rollbacks", uneven, watcher.Stats().Rollbacks)
	}
}

func heapInUse() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestSilentSpectatorCostsNoTimeOrMemory(t *testing.T) {
	p := playing(t, 2, near)
	watcher := p.spectator("watcher")
	p.run(2 * time.Second)
	if !watcher.is(rollback.Watching) {
		t.Fatalf("it is %v", watcher.State())
	}
	watcher.dead = true
	measure := func() int64 {
		p.run(time.Minute)
		p.confirmed = nil
		for _, m := range p.machines {
			m.ownMatch, m.ticks, m.hits, m.shots = true, nil, nil, nil
		}
		return heapInUse()
	}
	before, m := measure(), p.machines[0]
	if grown := measure() - before; grown > 128<<10 {
		t.Errorf("the heap grew by %d bytes in a minute", grown)
	}
	if m.Confirmed() < 120*60 || len(m.Stats().Peers) != 1 {
		t.Errorf("play reached tick %d, with links %+v", m.Confirmed(), m.Stats().Peers)
	}
}

func TestPlayerThatStallsForThirtySecondsRejoinsFromASave(t *testing.T) {
	for _, sleeper := range []int{0, 2} {
		p := playing(t, 3, near)
		p.run(time.Second)
		m, other := p.machines[sleeper], p.machines[1]
		m.asleep = true
		p.run(30 * time.Second)
		m.asleep = false
		p.until("it is back", 4*time.Second, other.hasNotice(rollback.PlayerJoined))
		p.finish()
		loads := m.noticesOf(rollback.StateLoaded)
		if len(loads) != 1 || loads[0].Tick < 25*60 || !m.hasNotice(rollback.WasCutOff)() || !m.hasNotice(rollback.Resumed)() {
			t.Errorf("told %v", m.notices)
		}
	}
}

func TestPlayerRejoinsFromANewAddressKnowingOnePeer(t *testing.T) {
	p := playing(t, 4, oneWay(75*time.Millisecond), shortTimeout)
	p.run(time.Second)
	p.machines[0].dead = true
	host := p.machines[2]
	p.until("it is gone", longWait, host.hasNotice(rollback.PlayerLeft))
	p.run(time.Second)
	stalls := host.Stats().Stalls
	p.add(machineSpec{addr: "elsewhere", local: []int{0}, delay: 2, peers: []transport.Addr{"p2"}})
	p.until("it is back", longWait, host.hasNotice(rollback.PlayerJoined))
	p.run(time.Second)
	if waited := host.Stats().Stalls - stalls; waited > 0 {
		t.Errorf("the join held play up for %d frames", waited)
	}
	p.finish()
}

func TestFollowerDownloadsTheStateIfItsNewUpstreamLacksTheRows(t *testing.T) {
	p := playing(t, 2, near, shortTimeout)
	watcher := p.spectator("watcher")
	p.run(time.Second)
	watcher.asleep = true
	p.run(time.Second)
	p.net.Cut("p0", "watcher")
	rejoiner := p.player(1) // its rows start after the spectator's end
	p.until("it is back", longWait, func() bool { return rejoiner.is(rollback.Playing) })
	stop := p.machines[0].World().Tick() + 20
	for _, m := range p.live() {
		m.SetStop(stop)
	}
	watcher.asleep = false
	p.until("the spectator gets there", longWait, func() bool { return watcher.Confirmed() == stop })
	if loads := watcher.noticesOf(rollback.StateLoaded); len(loads) != 2 {
		t.Errorf("told %v", watcher.notices)
	}
}

func TestStateThatCannotBeSentIsExplained(t *testing.T) {
	p := newPlaytest(t, 1, near)
	p.game.Setup, p.mayFail = incompressibleState(17<<20), true
	host := p.begin().machines[0]
	watcher := p.spectator("watcher", rollback.ConnectTimeout(time.Second))
	p.until("it gives up", longWait, func() bool { return watcher.err != nil })
	notices := host.noticesOf(rollback.SaveFailed)
	if len(notices) != 1 || !strings.Contains(notices[0].String(), "at most 16777216") || host.err != nil {
		t.Errorf("the host was told %v, and has the error %v", notices, host.err)
	}
	wantError(t, watcher.err, rollback.ErrTimeout, "after 1s: the match's state did not arrive: p0 says", "at most 16777216")
}
