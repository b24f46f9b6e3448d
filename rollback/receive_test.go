package rollback_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport"
)

var otherKey = sync.OnceValue(func() rollback.Key { return rollback.NewKey("not the key for tests") })

type packet struct {
	from transport.Addr
	data []byte
}

// tap keeps what a machine receives, and hands it extra packets first.
type tap struct {
	transport.Transport
	seen, extra []packet
}

func (t *tap) wrap(inner transport.Transport) transport.Transport {
	t.Transport = inner
	return t
}

func (t *tap) Receive() (transport.Addr, []byte, bool) {
	if len(t.extra) > 0 {
		p := t.extra[0]
		t.extra = t.extra[1:]
		return p.from, p.data, true
	}
	from, data, ok := t.Transport.Receive()
	if ok {
		t.seen = append(t.seen, packet{from, bytes.Clone(data)})
	}
	return from, data, ok
}

// tapped returns a match of two that has run for a while, with a tap on player 0.
func tapped(t *testing.T) (*playtest, *machine, *tap) {
	p, tap := newPlaytest(t, 2, near, shortTimeout), &tap{}
	m := p.add(machineSpec{local: []int{0}, wrap: tap.wrap})
	p.begin().run(2 * time.Second)
	return p, m, tap
}

// dropsOf returns what the machine drops of some packets.
func dropsOf(p *playtest, m *machine, tap *tap, packets ...packet) rollback.Dropped {
	a := m.Stats().Dropped
	for tap.extra = packets; len(tap.extra) > 0; {
		p.step()
	}
	b := m.Stats().Dropped
	return rollback.Dropped{
		Malformed: b.Malformed - a.Malformed, Oversized: b.Oversized - a.Oversized, Replayed: b.Replayed - a.Replayed,
		Foreign: b.Foreign - a.Foreign, WrongKey: b.WrongKey - a.WrongKey,
	}
}

func TestReplayedPacketsAreDroppedAndCounted(t *testing.T) {
	p, m, tap := tapped(t)
	for _, after := range []time.Duration{0, 15 * time.Second} { // inside the window of numbers, and past it
		old := tap.seen
		p.run(after)
		if got, want := dropsOf(p, m, tap, old...), (rollback.Dropped{Replayed: uint64(len(old))}); got != want {
			t.Errorf("dropped %+v, want %+v", got, want)
		}
	}
	p.finish()
}

func TestRecordingCannotBringBackAPeerThatLeft(t *testing.T) {
	p, m, tap := tapped(t)
	p.machines[1].dead = true
	p.run(3 * time.Second)
	old := tap.seen
	got := dropsOf(p, m, tap, old...)
	if peers := m.Stats().Peers; len(peers) != 0 || got.Replayed == 0 || got.Foreign < 100 {
		t.Errorf("it has links %+v, and dropped %+v", peers, got)
	}
}

func TestRecordingIsUselessInAnotherMatchWithTheSameKey(t *testing.T) {
	_, _, recording := tapped(t)

	p, fresh := newPlaytest(t, 2, near), &tap{}
	m := p.add(machineSpec{local: []int{0}, wrap: fresh.wrap})
	if dropsOf(p, m, fresh, recording.seen...); len(m.Stats().Peers) != 0 || !m.is(rollback.Connecting) {
		t.Errorf("while waiting, it became %v with links %+v", m.State(), m.Stats().Peers)
	}
	p.begin().run(time.Second)
	if got := dropsOf(p, m, fresh, recording.seen...); got.WrongKey < 100 {
		t.Errorf("in play, it dropped %+v", got)
	}
	p.finish()
	if len(m.notices) > 0 {
		t.Errorf("told %v", m.notices)
	}
}

func TestWronglyKeyedPeerIsDroppedAndCounted(t *testing.T) {
	p := playing(t, 2, near)
	p.run(time.Second)
	before := p.machines[0].Stats().Dropped.WrongKey
	stranger := p.add(machineSpec{addr: "stranger", key: otherKey()})
	p.run(2 * time.Second)
	if s := p.machines[0].Stats(); s.Dropped.WrongKey-before < 10 || len(s.Peers) != 1 || stranger.Stats().BytesReceived != 0 {
		t.Errorf("the match has %+v, and the stranger got %d bytes", s, stranger.Stats().BytesReceived)
	}
	stranger.dead = true
	p.finish()
}

func TestEveryDamagedPacketIsDropped(t *testing.T) {
	p, m, tap := tapped(t)
	var bad []packet
	for _, good := range []packet{tap.seen[0], tap.seen[len(tap.seen)-1]} { // a hello, and data
		for i := range good.data {
			flipped := bytes.Clone(good.data)
			flipped[i] ^= 1 << (i % 8)
			bad = append(bad, packet{good.from, flipped}, packet{good.from, good.data[:i]})
		}
	}
	bad = append(bad, packet{"p1", make([]byte, transport.MaxPacket+1)})
	got := dropsOf(p, m, tap, bad...)
	if got.Oversized != 1 || got.Replayed != 0 || got.Malformed+got.Foreign+got.WrongKey != uint64(len(bad)-1) {
		t.Errorf("of %d packets it dropped %+v", len(bad), got)
	}
	p.finish()
}

func TestAuthenticPacketThatMakesNoSenseIsDropped(t *testing.T) {
	p, m, _ := tapped(t)
	liar := p.machines[1]
	honest := liar.HonestStatus()
	for _, body := range [][]byte{liar.NextInput([]byte{0, 2}), {}, {99}, honest[:len(honest)-1]} { // 2 is no bool
		before := m.Stats().Dropped.Malformed
		liar.Forge(body)
		if p.run(100 * time.Millisecond); m.Stats().Dropped.Malformed != before+1 {
			t.Errorf("%x was not counted: %+v", body, m.Stats().Dropped)
		}
	}
	p.finish()
}

func TestJunkFromManyAddressesTakesNoMemory(t *testing.T) {
	_, _, recording := tapped(t)
	p, m, tap := tapped(t)
	rng := rand.NewChaCha8([32]byte{})
	junk := func(round int) int64 {
		var packets []packet
		for i := range 6000 {
			data := recording.seen[0].data // a hello under the right key
			if i%3 > 0 {
				data = make([]byte, 1+i%300)
				_, _ = rng.Read(data)
				data[0] = byte(0xb0 + i%4)
			}
			packets = append(packets, packet{transport.Addr(fmt.Sprint(round, "-", i)), data})
		}
		dropsOf(p, m, tap, packets...)
		tap.extra, tap.seen = nil, nil
		p.run(time.Second)
		return heapInUse()
	}
	before := junk(0)
	if grown := junk(1) - before; grown > 64<<10 || len(m.Stats().Peers) != 1 {
		t.Errorf("the heap grew by %d bytes, with links %+v", grown, m.Stats().Peers)
	}
	p.finish()
}

func TestPacketsShowNothingOfTheGame(t *testing.T) {
	_, _, tap := tapped(t)
	for _, p := range tap.seen {
		if bytes.Contains(p.data, []byte(arena.Name)) {
			t.Fatalf("%q has the game's name", p.data)
		}
	}
}

// A peer with the key can spoil a match, but nothing that it sends may panic or
// hang another. Each pair of bytes in edits changes or adds a byte of a true status.
func FuzzAuthenticGarbage(f *testing.F) {
	rng := rand.NewChaCha8([32]byte{})
	for i := range 30 {
		edits := make([]byte, 2+i%3*2)
		_, _ = rng.Read(edits)
		f.Add(edits, uint8(i))
	}
	f.Fuzz(func(t *testing.T, edits []byte, liar uint8) {
		p := newPlaytest(t, 2, oneWay(0), shortTimeout, rollback.TickRate(10), rollback.ChecksumEvery(2))
		p.frame, p.mayFail, p.lies, p.forged = 100*time.Millisecond, true, true, true
		p.spectator("watcher")
		p.begin()
		for _, m := range p.machines {
			m.ownMatch = true
		}
		m := p.machines[int(liar)%len(p.machines)]
		body := m.HonestStatus()
		for ; len(edits) >= 2 && len(body) < 1000; edits = edits[2:] {
			if at := int(edits[0]) % (len(body) + 1); at < len(body) {
				body[at] = edits[1]
			} else {
				body = append(body, edits[1])
			}
		}
		m.asleep = liar&0x80 != 0 // so that its honest packets do not take the lie back
		for range 20 {
			m.Forge(body)
			p.step()
		}
		for _, m := range p.machines {
			if m.err == nil && m.Confirmed() > m.World().Tick() {
				t.Errorf("%s confirmed tick %d at tick %d", m.addr, m.Confirmed(), m.World().Tick())
			}
		}
	})
}
