package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// netPad is a gamepad's stick and buttons.
type netPad struct {
	X, Y    int8
	Buttons uint16
}

type netTally struct{ Sum int64 }

// netMatch is a machine for each player, on a simulated network.
type netMatch struct {
	net      *simnet.Network
	sessions []*rollback.Session[netPad]
	input    func(player int) netPad
}

// netStart returns a match that has run for three seconds. In each tick, each
// player changes the whole input with the given chance.
func netStart(b *testing.B, players int, link simnet.Link, change float64) *netMatch {
	schema := biota.NewSchema()
	biota.RegisterSingleton[netTally](schema, "Tally")
	game := sim.Game[netPad]{Name: "tally", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[netPad]) {
		tally := biota.Singleton[netTally](w).Write(w)
		for _, in := range inputs {
			tally.Sum += int64(in.Value.X) + int64(in.Value.Y) + int64(in.Value.Buttons)
		}
	}}
	rng, pads := rand.New(rand.NewPCG(1, 1)), make([]netPad, players)
	m := &netMatch{net: simnet.New(1), input: func(p int) netPad {
		if n := rng.Uint32(); rng.Float64() < change {
			pads[p] = netPad{int8(n), int8(n >> 8), uint16(n >> 16)}
		}
		return pads[p]
	}}
	m.net.SetLink(link)
	key, earlier := rollback.NewKey("bench"), []transport.Addr{}
	for p := range players {
		addr := transport.Addr(fmt.Sprint(p))
		match := rollback.Match{Players: players, Local: []int{p}, Transport: m.net.Join(addr), Peers: earlier, Key: key}
		s, err := rollback.New(game, match, rollback.Window(16))
		if err != nil {
			b.Fatal(err)
		}
		m.sessions, earlier = append(m.sessions, s), append(earlier, addr)
	}
	m.run(b, 3*60)
	return m
}

func (m *netMatch) run(b *testing.B, frames int) {
	for range frames {
		m.net.Advance(time.Second / 60)
		for _, s := range m.sessions {
			if err := s.Update(time.Unix(1, 0).Add(m.net.Now()), m.input); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkNetplayBandwidth reports what a peer sends to each other peer at 60
// ticks a second, which should be under 8,000 B/s. "held" changes its input six
// times a second; "noise" is the worst case, four random bytes in every tick.
// An operation is ten seconds of play.
func BenchmarkNetplayBandwidth(b *testing.B) {
	near := simnet.Link{Delay: 30 * time.Millisecond}
	far := simnet.Link{Delay: 150 * time.Millisecond, Loss: 0.25}
	for _, c := range []struct {
		name    string
		players int
		link    simnet.Link
		change  float64
	}{
		{"2-players-60ms-held", 2, near, 0.1},
		{"2-players-60ms-noise", 2, near, 1},
		{"8-players-300ms-lossy-held", 8, far, 0.1},
		{"8-players-300ms-lossy-noise", 8, far, 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := netStart(b, c.players, c.link, c.change)
			before, began, tick := m.net.Stats(), m.net.Now(), m.sessions[0].Confirmed()
			for b.Loop() {
				m.run(b, 10*60)
			}
			after, seconds := m.net.Stats(), (m.net.Now() - began).Seconds()
			const headers = 28 // of IPv4 and UDP
			links := float64(c.players * (c.players - 1))
			bytes, packets := float64(after.Bytes-before.Bytes), float64(after.Sent-before.Sent)
			b.ReportMetric(bytes/seconds/links, "B/s/peer")
			b.ReportMetric((bytes+headers*packets)/seconds/links, "with-UDP-B/s/peer")
			b.ReportMetric(float64(m.sessions[0].Confirmed()-tick)/seconds, "ticks/s")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/(seconds*60*float64(c.players)), "ns/update")
		})
	}
}
