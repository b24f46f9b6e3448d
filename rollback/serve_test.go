package rollback_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// uplink is a transport that sends so many bytes a second. It queues the excess for
// up to its buffer's time, and drops the rest. A policer passes what it has room for at once.
type uplink struct {
	transport.Transport
	net     *simnet.Network
	rate    int
	buffer  time.Duration
	policer bool

	freeAt        time.Duration
	queue         []queued
	sent, dropped int
}

type queued struct {
	at   time.Duration
	to   transport.Addr
	data []byte
}

func (u *uplink) wrap(inner transport.Transport) transport.Transport {
	u.Transport = inner
	return u
}

func (u *uplink) Send(to transport.Addr, data []byte) error {
	now := u.net.Now()
	if u.sent++; u.freeAt-now > u.buffer {
		u.dropped++
		return nil
	}
	u.freeAt = max(u.freeAt, now) + time.Duration(len(data))*time.Second/time.Duration(u.rate)
	if u.policer {
		return u.Transport.Send(to, data)
	}
	u.queue = append(u.queue, queued{u.freeAt, to, bytes.Clone(data)})
	return nil
}

func (u *uplink) Receive() (transport.Addr, []byte, bool) {
	for ; len(u.queue) > 0 && u.queue[0].at <= u.net.Now(); u.queue = u.queue[1:] {
		_ = u.Transport.Send(u.queue[0].to, u.queue[0].data)
	}
	return u.Transport.Receive()
}

func TestSaveUsesTheBandwidthThatThereIsAndLeavesRoomForPlay(t *testing.T) {
	for name, c := range map[string]struct {
		uplink
		loss   float64
		size   int
		within time.Duration
	}{
		"fast":                {uplink{rate: 100e6, buffer: time.Second}, 0, 8 << 20, 5 * time.Second},
		"fast and lossy":      {uplink{rate: 100e6, buffer: time.Second}, 0.15, 4 << 20, 8 * time.Second},
		"with a long queue":   {uplink{rate: 1e6, buffer: 2 * time.Second}, 0, 6 << 20, 10 * time.Second},
		"slow":                {uplink{rate: 100e3, buffer: 2 * time.Second}, 0, 1 << 20, 20 * time.Second},
		"that drops the rest": {uplink{rate: 1e6, buffer: 50 * time.Millisecond, policer: true}, 0, 6 << 20, 10 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlaytest(t, 2, simnet.Link{Delay: 30 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: c.loss})
			p.game.Setup, c.net = incompressibleState(c.size), p.net
			host := p.add(machineSpec{local: []int{0}, delay: 2, wrap: c.wrap})
			p.begin().run(time.Second)
			began, tick := p.net.Now(), host.World().Tick()
			watcher := p.spectator("watcher")
			p.net.Cut("watcher", "p1")
			p.until("it has the state", 3*c.within, watcher.hasNotice(rollback.StateLoaded))
			took := p.net.Now() - began
			ran, due := host.World().Tick()-tick, uint64(took/p.frame)
			if took > c.within || ran < due*90/100 || c.dropped > c.sent/8 {
				t.Errorf("it took %v, play ran %d of %d ticks, and %d of %d packets were too many", took, ran, due, c.dropped, c.sent)
			}
		})
	}
}

func TestRowsOutlastADownloadAtAHighTickRate(t *testing.T) {
	p := newPlaytest(t, 1, near, rollback.TickRate(240))
	p.game.Setup = incompressibleState(1500 << 10)
	p.add(machineSpec{local: []int{0}, wrap: (&uplink{net: p.net, rate: 100e3, buffer: time.Second}).wrap})
	watcher := p.begin().spectator("watcher")
	p.until("it has the state", time.Minute, watcher.hasNotice(rollback.StateLoaded))
	if len(p.confirmed) < 3600 {
		t.Fatalf("the download took only %d ticks: the case did not arise", len(p.confirmed))
	}
	p.until("it has caught up", longWait, func() bool { return int(watcher.Confirmed())+240 > len(p.confirmed) })
	if loads := watcher.noticesOf(rollback.StateLoaded); len(loads) != 1 {
		t.Errorf("told %v", loads)
	}
}

func TestStateThatArrivesTooSlowlyIsNotFetchedForEver(t *testing.T) {
	p := newPlaytest(t, 2, near, shortTimeout)
	p.mayFail, p.game.Setup = true, incompressibleState(2<<20)
	p.add(machineSpec{local: []int{0}, wrap: (&uplink{net: p.net, rate: 30e3, buffer: 200 * time.Millisecond}).wrap})
	p.begin().run(time.Second)
	m := p.player(1, rollback.ConnectTimeout(0))
	p.until("it gives up", 5*time.Minute, func() bool { return m.err != nil })
	wantError(t, m.err, rollback.ErrTimeout, "loaded 2 times", "kept for 1m0s", "faster connection")
}

func TestPlayerWhoCannotBeSentTheStateAfterASleepIsToldWhy(t *testing.T) {
	p := newPlaytest(t, 2, near, shortTimeout, rollback.ConnectTimeout(500*time.Millisecond))
	p.mayFail, p.game.Setup = true, incompressibleState(17<<20)
	m := p.begin().machines[1]
	m.asleep = true
	p.run(7 * time.Second)
	m.asleep = false
	p.until("it gives up", longWait, func() bool { return m.err != nil })
	wantError(t, m.err, rollback.ErrTimeout, "p0 says", "at most 16777216")
}
