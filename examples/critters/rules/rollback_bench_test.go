package rules

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

const (
	frameTime     = time.Second/second + 1
	rollbackDepth = 8
	timedCrowd    = 1000

	// Both sides of the comparison go round the same ticks of the same game.
	firstTimed, lastTimed = 3 * second, 6 * second
)

var matchKey = sync.OnceValue(func() rollback.Key { return rollback.NewKey("benchmark") })

// lan is a match of real sessions on a simulated network.
type lan struct {
	net   *simnet.Network
	peers []*rollback.Session[Input]
}

func newLAN(b *testing.B, game sim.Game[Input], players int, link simnet.Link, opts ...rollback.Option) *lan {
	l := &lan{net: simnet.New(1)}
	l.net.SetLink(link)
	var others []transport.Addr
	for player := range players {
		addr := transport.Addr(strconv.Itoa(player))
		match := rollback.Match{Players: players, Local: []int{player}, Transport: l.net.Join(addr), Peers: others, Key: matchKey()}
		s, err := rollback.New(game, match, opts...)
		if err != nil {
			b.Fatal(err)
		}
		l.peers, others = append(l.peers, s), append(others, addr)
	}
	return l
}

func (l *lan) update(b *testing.B, player int, play func(*biota.World, int) Input) {
	s := l.peers[player]
	if err := s.Update(time.Unix(0, 0).Add(l.net.Now()), func(int) Input { return play(s.World(), player) }); err != nil {
		b.Fatal(err)
	}
}

func (l *lan) frame(b *testing.B, play func(*biota.World, int) Input) {
	l.net.Advance(frameTime)
	for player := range l.peers {
		l.update(b, player, play)
	}
}

// restless never repeats an input, so every guess at it is wrong.
func restless(w *biota.World, player int) Input {
	return Input{Move: Dir((w.Tick()+uint64(32*player))%Dirs + 1), Fire: true}
}

// newRollingLAN returns two players, each of whom rolls back in every frame.
func newRollingLAN(b *testing.B, game sim.Game[Input]) *lan {
	// A packet leaves after its tick has run, which adds one to the depth.
	l := newLAN(b, game, 2, simnet.Link{Delay: (rollbackDepth - 1) * frameTime}, rollback.Delay(0), rollback.Window(4*rollbackDepth))
	for l.peers[0].World().Tick() < firstTimed {
		l.frame(b, restless)
	}
	return l
}

// rollingFrame plays a frame, of which timed is handed the first player's part.
func (l *lan) rollingFrame(b *testing.B, timed func(update func())) {
	s := l.peers[0]
	l.net.Advance(frameTime)
	tick, undone := s.World().Tick(), s.Stats().Resimulated
	timed(func() { l.update(b, 0, restless) })
	if tick, undone = s.World().Tick()-tick, s.Stats().Resimulated-undone; tick != 1 || undone != rollbackDepth {
		b.Fatalf("the frame undid %d ticks and added %d, want %d and 1", undone, tick, rollbackDepth)
	}
	l.update(b, 1, restless)
}

// bareSteps plays the same game with no session and no snapshot.
func bareSteps(w *biota.World, n int) {
	game, inputs := Game(0), make([]sim.Input[Input], 2)
	for range n {
		for player := range inputs {
			inputs[player] = sim.Input[Input]{Value: restless(w, player), Present: true}
		}
		game.Advance(w, inputs)
	}
}

// freshWorld returns w, or a new world if w is nil or past the timed ticks.
func freshWorld(b *testing.B, w *biota.World) *biota.World {
	if w != nil && w.Tick() < lastTimed {
		return w
	}
	w, err := Game(timedCrowd).NewWorld(2)
	if err != nil {
		b.Fatal(err)
	}
	bareSteps(w, firstTimed)
	return w
}

// freshLAN is freshWorld for a match.
func freshLAN(b *testing.B, l *lan) *lan {
	if l != nil && l.peers[0].World().Tick() < lastTimed {
		return l
	}
	return newRollingLAN(b, Game(timedCrowd))
}

// addTo returns a function that adds the time of a call to total.
func addTo(total *time.Duration) func(func()) {
	return func(call func()) {
		start := time.Now()
		call()
		*total += time.Since(start)
	}
}

// BenchmarkRollbackFrame compares a session's whole frame, with its packets,
// restore, snapshots, events and checksums, to the nine steps in it.
func BenchmarkRollbackFrame(b *testing.B) {
	b.Run("baseline", func(b *testing.B) {
		var w *biota.World
		for b.Loop() {
			b.StopTimer()
			w = freshWorld(b, w)
			b.StartTimer()
			bareSteps(w, rollbackDepth+1)
		}
	})
	b.Run("biota", func(b *testing.B) {
		var l *lan
		for b.Loop() {
			b.StopTimer()
			l = freshLAN(b, l)
			l.rollingFrame(b, func(update func()) {
				b.StartTimer()
				update()
				b.StopTimer()
			})
			b.StartTimer()
		}
	})
}

// BenchmarkRollbackRatio takes the two sides of BenchmarkRollbackFrame in turns,
// for a ratio that holds on a machine whose speed wanders.
func BenchmarkRollbackRatio(b *testing.B) {
	var (
		w           *biota.World
		l           *lan
		bare, whole time.Duration
	)
	for b.Loop() {
		w, l = freshWorld(b, w), freshLAN(b, l)
		addTo(&bare)(func() { bareSteps(w, rollbackDepth+1) })
		l.rollingFrame(b, addTo(&whole))
	}
	b.ReportMetric(float64(whole)/float64(bare), "x-baseline")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkRollbackCrowd finds, to the nearest hundred, the greatest crowd whose
// mean frame with a rollback fits a sixtieth of a second.
func BenchmarkRollbackCrowd(b *testing.B) {
	const frames = 30 // one of them takes a checksum
	fits := func(crowd int) bool {
		// The crowd comes late, to spare its cost while the peers draw level.
		game := Game(0)
		game.Step = func(w *biota.World, inputs []sim.Input[Input]) {
			if w.Tick() == firstTimed-second {
				biota.Singleton[Match](w).Write(w).Crowd = int32(crowd)
			}
			step(w, inputs)
		}
		l, spent := newRollingLAN(b, game), time.Duration(0)
		for range frames {
			l.rollingFrame(b, addTo(&spent))
		}
		return spent <= frames*frameTime
	}
	var low int
	for b.Loop() {
		high := 1600
		for low = 0; fits(high) && high < MaxCrowd; high *= 2 {
			low = high
		}
		for high-low > 100 {
			if middle := (low + high) / 2; fits(middle) {
				low = middle
			} else {
				high = middle
			}
		}
	}
	b.ReportMetric(float64(low), "critters")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkBandwidth reports what a bot sends to each other peer in a second,
// without and with the headers of UDP and IPv4.
func BenchmarkBandwidth(b *testing.B) {
	const seconds, headers = 20, 28
	for _, c := range []struct {
		name    string
		players int
		link    simnet.Link
	}{
		{"players=2,rtt=60ms", 2, simnet.Link{Delay: 30 * time.Millisecond}},
		{"players=4,rtt=300ms,loss=25%", 4, simnet.Link{Delay: 150 * time.Millisecond, Loss: 0.25}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var before, after simnet.Stats
			for b.Loop() {
				l := newLAN(b, Game(DefaultCrowd), c.players, c.link, rollback.Window(16))
				for l.peers[0].World().Tick() < second {
					l.frame(b, Bot)
				}
				before = l.net.Stats()
				for range seconds * second {
					l.frame(b, Bot)
				}
				after = l.net.Stats()
			}
			each := float64(seconds * c.players * (c.players - 1))
			bytes, packets := after.Bytes-before.Bytes, after.Sent-before.Sent
			b.ReportMetric(float64(bytes)/each, "payload-B/s")
			b.ReportMetric(float64(bytes+headers*packets)/each, "wire-B/s")
			b.ReportMetric(0, "ns/op")
		})
	}
}
