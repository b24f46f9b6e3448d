package rollback_test

import (
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

var rough = simnet.Link{Delay: 40 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2, Duplicate: 0.05, Reorder: 0.1}

// chat has some machines send for a while, to all who are there.
func (p *playtest) chat(d time.Duration, from ...*machine) {
	p.t.Helper()
	for i := range int(d / (3 * p.frame)) {
		p.mustSend(from[i%len(from)], i*37%1001, p.live()...)
		p.run(3 * p.frame)
	}
}

func (p *playtest) wantArrivals(want int) {
	p.t.Helper()
	if got := p.awaitMessages(); got != want {
		p.t.Errorf("%d messages were owed, want %d", got, want)
	}
}

func TestMessagesReachEveryPeerOnceAndInOrderWhileTheWorldStandsStill(t *testing.T) {
	p := newPlaytest(t, 4, rough, rollback.StopAt(30))
	p.add(machineSpec{local: []int{3, 1}})
	p.spectator("watcher")
	p.begin().chat(3*time.Second, p.machines[0], p.machines[2], p.machines[3])
	p.wantArrivals(60 * 3)
	if tick := p.machines[0].World().Tick(); tick != 30 {
		t.Errorf("the world is at tick %d", tick)
	}
}

func TestSendNamesWhatIsWrong(t *testing.T) {
	p := playing(t, 2, near)
	watcher, m := p.spectator("watcher"), p.machines[0]
	wantError(t, watcher.Send(nil), nil, "a spectator cannot send")
	wantError(t, m.Send(make([]byte, 1001)), rollback.ErrTooLong, "has 1001 bytes: keep it to 1000")
	for range 256 {
		p.mustSend(m, 1000)
	}
	wantError(t, m.Send(nil), rollback.ErrTooFast, "256 are not yet acknowledged")
	p.wantArrivals(256)
	p.run(time.Second)
	p.mustSend(m, 4)
	m.Leave()
	wantError(t, m.Send(nil), nil, "has left")
}

func TestEmptyMessageArrivesAndIsReportedForOneUpdate(t *testing.T) {
	p := playing(t, 2, near)
	p.lies = true // the ledger cannot tell whose an empty message is
	if err := p.machines[1].Send(nil); err != nil {
		t.Fatal(err)
	}
	var got []rollback.Message
	for range 60 {
		p.step()
		got = slices.Concat(got, p.machines[0].Messages(), p.machines[1].Messages())
	}
	if len(got) != 1 || got[0].Player != 1 || len(got[0].Data) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestBurstOfMessagesDoesNotStallPlay(t *testing.T) {
	p := playing(t, 2, oneWay(50*time.Millisecond))
	p.run(time.Second)
	m, start := p.machines[0], p.net.Now()
	stalls := p.machines[1].Stats().Stalls
	for range 256 {
		p.mustSend(m, 1000)
	}
	p.wantArrivals(256)
	if took, stalled := p.net.Now()-start, p.machines[1].Stats().Stalls-stalls; took > 2*time.Second || stalled > 0 {
		t.Errorf("it took %v, with %d stalls", took, stalled)
	}
}

func TestMessagesFindRoomBesideInputsThatFillTheirPackets(t *testing.T) {
	p := playing(t, 2, rough)
	p.machines[0].SetBatchBytes(4)
	p.chat(time.Second, p.machines[0])
	p.wantArrivals(20)
	p.finish()
}

func TestMessageSentWhileGettingInReachesThoseThatItFinds(t *testing.T) {
	p := newPlaytest(t, 3, rough)
	first := p.seat(0, 2)
	p.mustSend(first, 10)
	p.run(time.Second)
	second := p.seat(1, 2)
	p.untilPresent(0, 1)
	third := p.add(machineSpec{local: []int{2}, peers: []transport.Addr{"p1"}})
	p.mustSend(third, 1000, first, second)
	p.untilPresent(0, 1, 2)
	if p.wantArrivals(2); len(second.received[first]) != 1 || len(third.received[first]) != 0 {
		t.Errorf("the first's message reached the second %v and the third %v", second.received[first], third.received[first])
	}
}

func TestMessagesOutlastVotesAndASplitWithNoQuorum(t *testing.T) {
	p := playing(t, 4, rough, shortTimeout)
	stay := p.machines[:3]
	p.machines[3].dead = true
	p.chat(4*time.Second, stay...)
	p.untilPresent(0, 1, 2)
	p.split(stay[0])
	p.split(stay[1])
	p.chat(4*time.Second, stay...)
	if !stay[0].is(rollback.CutOff) {
		t.Fatalf("it is %v", stay[0].State())
	}
	p.net.HealAll()
	p.wantArrivals(2 * 80 * 2)
}

func TestMemberThatIsSlowToLearnOfAJoinerStillOwesItMessages(t *testing.T) {
	p := newPlaytest(t, 3, near, shortTimeout)
	leader, slow := p.seat(0, 2), p.seat(1, 2)
	p.untilPresent(0, 1)
	joiner := p.seat(2)
	p.until("it has voted", 5*time.Second, slow.Voting)
	p.net.Cut("p0", "p1")
	p.net.Cut("p2", "p1")
	p.until("the joiner is seated", time.Second, joiner.isMember)
	p.split(leader) // so that no side can drop another
	p.run(4 * time.Second)
	p.mustSend(slow, 10)
	p.net.HealAll()
	p.wantArrivals(2)
}

// The others forget their links to a peer that they drop, while it keeps its own.
func TestPeerThatWasDroppedAndReturnsGetsNothingTwiceAndMissesNothingMore(t *testing.T) {
	p := playing(t, 3, near, shortTimeout)
	away := p.machines[2]
	p.everybodySends(500)
	p.net.Cut("p0", "p2") // so its next message arrives, and it never learns that
	p.net.Cut("p1", "p2")
	p.mustSend(away, 10)
	p.run(200 * time.Millisecond)
	p.split(away)
	p.mustSend(away, 1000)
	p.until("it is forgotten", 10*time.Second, func() bool { return len(p.machines[0].Stats().Peers) == 1 })
	p.net.HealAll()
	p.untilPresent(0, 1, 2)
	p.everybodySends(500)
	if got := p.machines[0].received[away]; !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("of its messages, %v arrived", got)
	}
}

func TestRestartedPeerBeginsItsOwnMessages(t *testing.T) {
	p := playing(t, 2, near, shortTimeout)
	p.everybodySends(10)
	again := p.player(1)
	p.until("it is back", 10*time.Second, p.allInMatch)
	if p.everybodySends(10); !slices.Equal(again.received[p.machines[0]], []int{1}) {
		t.Errorf("it got %v", again.received[p.machines[0]])
	}
}

func TestSpectatorHearsPlayersThatItCannotReachAndLosesNothingWithItsUpstream(t *testing.T) {
	p := newPlaytest(t, 4, rough, shortTimeout)
	for i := range 4 {
		p.player(i, rollback.MaxSpectators(1-i/2))
	}
	watcher := p.add(machineSpec{addr: "watcher", peers: []transport.Addr{"p1"}})
	p.begin().chat(3*time.Second, p.machines[2], p.machines[3])
	if peers := watcher.Stats().Peers; len(peers) != 2 {
		t.Fatalf("it has links %+v", peers)
	}
	p.machines[1].dead = true
	p.chat(3*time.Second, p.machines[2], p.machines[3])
	p.wantArrivals(2 * 60 * 3)
}

func TestNewLinkToASpectatorDoesNotOvertakeAnOldOne(t *testing.T) {
	p := playing(t, 2, near)
	p.net.Cut("p1", "watcher")
	p.net.Cut("watcher", "p1")
	watcher := p.spectator("watcher")
	p.until("it watches", 5*time.Second, p.allInMatch)
	p.net.HealAll()
	p.net.Cut("p0", "watcher")
	p.mustSend(p.machines[1], 10, watcher) // this can only come by way of player 0
	p.until("it reaches player 1", 2*time.Second, func() bool { return len(p.machines[1].Stats().Peers) == 2 })
	p.mustSend(p.machines[1], 10, watcher)
	p.run(500 * time.Millisecond)
	p.net.HealAll()
	p.wantArrivals(4)
}

func TestSilentSpectatorDoesNotHoldUpSend(t *testing.T) {
	p := playing(t, 2, near)
	watcher := p.spectator("watcher")
	p.until("it watches", 5*time.Second, p.allInMatch)
	watcher.asleep = true
	for range 150 {
		for range 4 {
			p.mustSend(p.machines[0], 10, watcher)
		}
		p.step()
	}
	watcher.asleep = false
	p.wantArrivals(2 * 600)
}

func TestLastWordsArriveBeforeASessionEnds(t *testing.T) {
	for _, leavers := range []int{1, 2} {
		p := playing(t, 2, rough)
		watcher := p.spectator("watcher")
		p.until("it watches", 5*time.Second, p.allInMatch)
		for range 100 {
			p.mustSend(p.machines[0], 1000)
		}
		for _, m := range p.machines[:leavers] {
			m.Leave()
		}
		p.until("it ends", 5*time.Second, func() bool { return p.machines[0].is(rollback.Ended) })
		for _, m := range p.machines[leavers:] {
			if got := len(m.received[p.machines[0]]); got != 100 {
				t.Errorf("with %d leaving, %s got %d", leavers, m.addr, got)
			}
		}
		if leavers == 2 {
			p.until("the spectator ends", 5*time.Second, func() bool { return watcher.is(rollback.Ended) })
		}
	}
}

func TestMessagesDoNotCrossBetweenSidesThatBothPlayedOn(t *testing.T) {
	p := playing(t, 2, near, shortTimeout)
	a, b := p.machines[0], p.machines[1]
	p.split(a)
	p.until("it is cut off", 5*time.Second, func() bool { return b.is(rollback.CutOff) })
	b.ownMatch = true
	b.PlayOn()
	p.net.HealAll()
	p.run(time.Second)
	for range 300 {
		p.mustSend(a, 10)
		p.mustSend(b, 10)
		p.step()
	}
	if len(a.received)+len(b.received) > 0 || len(a.Stats().Peers) != 1 {
		t.Errorf("they got %v and %v, with links %+v", a.received, b.received, a.Stats().Peers)
	}
}

func TestPeerCannotPassOffAMessageAsAnotherPlayers(t *testing.T) {
	p := playing(t, 3, near)
	before := p.machines[0].Stats().Dropped.Malformed
	p.machines[1].ForgeMessage(rollback.ForgedMessage(2, "I resign"))
	if p.run(time.Second); p.machines[0].Stats().Dropped.Malformed != before+1 {
		t.Errorf("it dropped %+v", p.machines[0].Stats().Dropped)
	}
	p.everybodySends(10)
}

// Whatever a peer with the key puts in its stream, the others play on and keep their bounds.
func FuzzAuthenticMessages(f *testing.F) {
	f.Add(rollback.ForgedMessage(0, "hello"), []byte{0, 0, 0, 3, 0xff, 0x7f, 0})
	f.Add([]byte{}, []byte{0, 1, 2, 2, 90, 1, 5})
	f.Fuzz(func(t *testing.T, message, part []byte) {
		p := newPlaytest(t, 2, oneWay(0), rollback.TickRate(10))
		p.frame, p.lies = 100*time.Millisecond, true
		p.spectator("watcher")
		liar := p.begin().machines[1]
		liar.ForgeMessage(message)
		for i := range 10 {
			if i == 3 {
				liar.ForgePart(part[:min(len(part), 1000)])
			}
			p.step()
			for _, m := range p.machines {
				for _, got := range m.Messages() {
					if got.Player < 0 || got.Player > 1 || len(got.Data) > 1000 {
						t.Fatalf("%s got %+v", m.addr, got)
					}
				}
			}
		}
		p.finish()
	})
}
