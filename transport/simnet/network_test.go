package simnet_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

const ms = time.Millisecond

var badLink = simnet.Link{Delay: 30 * ms, Jitter: 20 * ms, Loss: 0.25, Duplicate: 0.1, Reorder: 0.2}

func send(t testing.TB, from transport.Transport, to transport.Addr, text string) {
	t.Helper()
	if err := from.Send(to, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, at transport.Transport, want ...string) {
	t.Helper()
	var got []string
	for from, p, ok := at.Receive(); ok; from, p, ok = at.Receive() {
		got = append(got, fmt.Sprintf("%s:%s", from, p))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("received %q, want %q", got, want)
	}
}

type arrival struct{ sent, at int } // in milliseconds

// stream sends a packet each millisecond from a to b, and returns what arrives.
func stream(t *testing.T, n *simnet.Network, count int, meanwhile func()) (got []arrival) {
	a, b := n.Join("a"), n.Join("b")
	for now := range count + 200 {
		if now < count {
			send(t, a, "b", string(binary.LittleEndian.AppendUint32(nil, uint32(now))))
		}
		meanwhile()
		for _, p, ok := b.Receive(); ok; _, p, ok = b.Receive() {
			got = append(got, arrival{int(binary.LittleEndian.Uint32(p)), now})
		}
		n.Advance(ms)
	}
	return got
}

func network(seed uint64, l simnet.Link) *simnet.Network {
	n := simnet.New(seed)
	n.SetLink(l)
	return n
}

func TestDelayKeepsOrderAndIsExact(t *testing.T) {
	got := stream(t, network(1, simnet.Link{Delay: 40 * ms}), 500, func() {})
	if len(got) != 500 {
		t.Fatalf("%d of 500 arrived", len(got))
	}
	for i, a := range got {
		if a != (arrival{i, i + 40}) {
			t.Fatalf("arrival %d is %+v", i, a)
		}
	}
}

func TestJitterAndReorderingStayInTheirBounds(t *testing.T) {
	for link, longest := range map[simnet.Link]int{{Delay: 10 * ms, Jitter: 20 * ms}: 30, {Delay: 10 * ms, Reorder: 0.5}: 60} {
		got := stream(t, network(1, link), 3000, func() {})
		var delays []int
		for _, a := range got {
			delays = append(delays, a.at-a.sent)
		}
		if lo, hi := slices.Min(delays), slices.Max(delays); lo < 10 || lo > 11 || hi != longest {
			t.Errorf("%+v: delays from %d to %d ms, want 10 to %d", link, lo, hi, longest)
		}
		if slices.IsSortedFunc(got, func(a, b arrival) int { return a.sent - b.sent }) {
			t.Errorf("%+v reordered nothing", link)
		}
	}
}

func TestFaultsComeAtTheirRatesAndTheCountsAddUp(t *testing.T) {
	n := network(1, badLink)
	got := stream(t, n, 20000, func() {})
	s := n.Stats()
	for name, rate := range map[string][2]float64{
		"loss":        {float64(s.Lost) / float64(s.Sent), badLink.Loss},
		"duplication": {float64(s.Duplicated) / float64(s.Sent-s.Lost), badLink.Duplicate},
		"reordering":  {float64(s.Reordered) / float64(s.Delivered), badLink.Reorder},
	} {
		if math.Abs(rate[0]-rate[1]) > 0.01 {
			t.Errorf("%s is %.3f, want %.2f", name, rate[0], rate[1])
		}
	}
	if s.Sent != 20000 || s.Bytes != 80000 || s.Delivered != uint64(len(got)) || s.Sent+s.Duplicated != s.Delivered+s.Lost {
		t.Errorf("%+v does not add up to %d arrivals", s, len(got))
	}
}

func TestASeedGivesTheSameDeliveriesEverywhere(t *testing.T) {
	digest := func(seed uint64) uint64 {
		h := fnv.New64a()
		fmt.Fprint(h, stream(t, network(seed, badLink), 500, func() {}))
		return h.Sum64()
	}
	if got, want := digest(7), uint64(0xac52d77d1d2e69b8); got != want {
		t.Errorf("seed 7 gives %#x, want %#x", got, want)
	}
	if digest(7) == digest(8) {
		t.Error("seeds 7 and 8 give the same arrivals")
	}
}

func TestOtherTrafficDoesNotChangeARoute(t *testing.T) {
	n := network(1, badLink)
	c := n.Join("c")
	busy := stream(t, n, 500, func() { send(t, c, "a", "noise") })
	if !slices.Equal(busy, stream(t, network(1, badLink), 500, func() {})) {
		t.Error("packets from c to a changed those from a to b")
	}
}

func TestCutsAndRoutesHaveOneDirection(t *testing.T) {
	n := simnet.New(1)
	a, b := n.Join("a"), n.Join("b")
	for name, change := range map[string][2]func(){
		"Heal":       {func() { n.Cut("a", "b") }, func() { n.Heal("a", "b") }},
		"HealAll":    {func() { n.Cut("a", "b") }, n.HealAll},
		"ResetRoute": {func() { n.SetRoute("a", "b", simnet.Link{Loss: 1}) }, func() { n.ResetRoute("a", "b") }},
	} {
		send(t, a, "b", "before")
		change[0]()
		send(t, a, "b", "during")
		send(t, b, "a", name)
		change[1]()
		send(t, a, "b", "after")
		expect(t, b, "a:before", "a:after")
		expect(t, a, "b:"+name)
	}
	n.SetLink(simnet.Link{Loss: 1})
	send(t, a, "b", "a reset route follows the default")
	expect(t, b)
}

func TestJoiningAgainIsARestart(t *testing.T) {
	n := network(1, simnet.Link{Delay: 10 * ms})
	a, old := n.Join("a"), n.Join("b")
	send(t, a, "b", "unread")
	n.Advance(10 * ms)
	send(t, a, "b", "in flight")
	b := n.Join("b")
	n.Advance(10 * ms)
	if err := old.Send("a", nil); !errors.Is(err, transport.ErrClosed) {
		t.Errorf("the old endpoint's Send: %v", err)
	}
	old.Close()
	expect(t, old)
	expect(t, b, "a:in flight")

	b.Close()
	send(t, a, "b", "closed")
	send(t, a, "nobody", "absent")
	if s := n.Stats(); s.Blocked != 3 {
		t.Errorf("%+v, want 3 blocked", s)
	}
}

func TestQueuesAndPacketsAreBounded(t *testing.T) {
	n := simnet.New(1)
	a := n.Join("a")
	for range 5000 {
		send(t, a, "a", strings.Repeat("x", transport.MaxPacket))
	}
	if err := a.Send("a", make([]byte, transport.MaxPacket+1)); !errors.Is(err, transport.ErrTooLarge) {
		t.Errorf("an oversized packet: %v", err)
	}
	if s := n.Stats(); s.Overflowed != 5000-4096 || s.Oversized != 1 {
		t.Errorf("%+v", s)
	}
}

func TestAPacketIsCopiedAndLastsUntilTheNextReceive(t *testing.T) {
	a := simnet.New(1).Join("a")
	buf := []byte("one")
	if err := a.Send("a", buf); err != nil {
		t.Fatal(err)
	}
	clear(buf)
	_, p, _ := a.Receive()
	send(t, a, "a", "two")
	if string(p) != "one" {
		t.Errorf("the packet reads %q", p)
	}
}

// frame has each of eight players send to the others, and read its packets.
func frame(tb testing.TB) func() {
	n := network(1, badLink)
	var players []*simnet.Endpoint
	for i := range 8 {
		players = append(players, n.Join(transport.Addr(fmt.Sprint(i))))
	}
	packet := make([]byte, 64)
	return func() {
		for _, from := range players {
			for _, to := range players {
				if from != to && from.Send(to.Addr(), packet) != nil {
					tb.Fatal("Send failed")
				}
			}
			for _, _, ok := from.Receive(); ok; _, _, ok = from.Receive() {
			}
		}
		n.Advance(time.Second / 60)
	}
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	step := frame(t)
	for range 500 {
		step()
	}
	if n := testing.AllocsPerRun(100, step); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func BenchmarkEightPlayerFrame(b *testing.B) {
	step := frame(b)
	for b.Loop() {
		step()
	}
}
