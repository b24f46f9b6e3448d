package replica

// Bad input, from strangers, from clients and from servers.

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/mirror"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// growth returns by how many bytes f leaves the heap larger.
func growth(f func()) int64 {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	f()
	return heap() - before
}

// recordFrom returns a list that gets each packet that a client sends.
func recordFrom(p *player) *[][]byte {
	sent := new([][]byte)
	p.wire.onSend = func(_ transport.Addr, packet []byte) bool {
		*sent = append(*sent, bytes.Clone(packet))
		return true
	}
	return sent
}

// undisturbed runs f, and sees that a client's inputs are all used meanwhile and that it keeps its view.
func (r *rig) undisturbed(p *player, f func()) {
	r.t.Helper()
	r.run(2 * time.Second)
	used, ticks := r.connectionOf(p).inputs.Used, r.world().Tick()
	f()
	equal(r.t, r.connectionOf(p).inputs.Used-used, r.world().Tick()-ticks)
	r.eachFrame = nil
	r.settle(p)
}

func TestAStrangerCostsNoMemoryAndGetsNoMoreThanItSends(t *testing.T) {
	r := newRig(t)
	p := r.dial(r.game, ClientConfig{Token: r.tokenFor("ann")})
	recorded := recordFrom(p)
	r.run(time.Second)
	p.wire.onSend = nil
	door, rng := new(queuedPackets), rand.New(rand.NewPCG(1, 1))
	door.Transport, r.wire.Transport = r.wire.Transport, door
	sent, answered := 0, 0
	r.wire.onSend = func(to transport.Addr, packet []byte) bool {
		if to == "stranger" {
			answered += len(packet)
		}
		return to != "stranger"
	}
	flood := func() {
		for range 200 {
			packet := bytes.Clone(pick(rng, *recorded...))
			switch rng.IntN(4) {
			case 0:
				packet[rng.IntN(len(packet))] ^= 1 << rng.IntN(8)
			case 1:
				packet = packet[:rng.IntN(len(packet))]
			case 2:
				packet = append(packet, make([]byte, rng.IntN(transport.MaxPacket-len(packet)))...)
			}
			sent += len(packet)
			door.packets = append(door.packets, packet)
		}
	}
	r.undisturbed(p, func() {
		r.eachFrame = flood
		r.run(200 * time.Millisecond)
		if grown := growth(func() { r.run(2 * time.Second) }); grown > 200_000 {
			t.Errorf("the heap grew by %d bytes", grown)
		}
	})
	stats := r.server.Stats()
	if d := stats.Dropped; answered == 0 || answered > sent/20 || stats.Joined != 1 || min(d.Malformed, d.WrongKey, d.Replayed, d.Foreign) == 0 {
		t.Errorf("it answered %d bytes with %d, and counts %+v", sent, answered, stats)
	}
	door.packets = [][]byte{make([]byte, 60_000)}
	r.step()
	equal(t, r.server.Stats().Dropped.Malformed, stats.Dropped.Malformed+1)
}

// queuedPackets gives a stranger's packets before its transport's. Unlike a simulated network, it
// keeps no memory for them afterwards.
type queuedPackets struct {
	transport.Transport
	packets [][]byte
}

func (q *queuedPackets) Receive() (transport.Addr, []byte, bool) {
	if len(q.packets) == 0 {
		q.packets = nil
		return q.Transport.Receive()
	}
	packet := q.packets[0]
	q.packets = q.packets[1:]
	return "stranger", packet, true
}

func TestARecordedHandshakeSeatsNobodyOnARestartedServer(t *testing.T) {
	r := newRig(t)
	p := r.dial(r.game, ClientConfig{Token: r.tokenFor("a user's name")})
	recorded := recordFrom(p)
	r.run(time.Second)
	p.Leave()
	r.start()
	for _, packet := range *recorded {
		equal(t, bytes.Contains(packet, p.token.key[:8]) || bytes.Contains(packet, []byte("a user's name")), false)
		must(t, p.wire.Transport.Send("server", packet))
	}
	r.run(time.Second)
	equal(t, r.server.Stats().Joined, 0)
}

func TestCopiesOfAClientsPacketsDoNotTurnItsStatesElsewhere(t *testing.T) {
	r, p, _ := withThing(t)
	racer := r.net.Join("racer")
	sent, answered := 0, 0
	p.wire.onSend = func(_ transport.Addr, packet []byte) bool {
		sent += len(packet)
		must(t, racer.Send("server", packet))
		return true
	}
	r.undisturbed(p, func() { r.run(time.Second) })
	for _, packet, ok := racer.Receive(); ok; _, packet, ok = racer.Receive() {
		answered += len(packet)
	}
	if answered == 0 || answered > sent || r.connectionOf(p).addr != p.addr {
		t.Errorf("it answered %d bytes with %d, and sends to %s", sent, answered, r.connectionOf(p).addr)
	}
}

func TestAClientThatFloodsIsLimitedAndNobodyNotices(t *testing.T) {
	r := newRig(t)
	p, flooder := r.join("ann"), r.join("bob")
	first, inputs := uint64(1<<20), make([]byte, 0)
	r.undisturbed(p, func() {
		r.eachFrame = func() {
			for range 100 {
				first += wire.MaxInputs
				flooder.sendAs((&wire.Reply{Inputs: wire.Inputs{First: first, Count: wire.MaxInputs, Packed: inputs}}).Append(nil))
			}
		}
		r.run(200 * time.Millisecond)
		if grown := growth(func() { r.run(2 * time.Second) }); grown > 200_000 {
			t.Errorf("the heap grew by %d bytes", grown)
		}
	})
	if stats := r.server.Stats(); stats.Dropped.Excess < 10_000 || stats.SkippedInputs == 0 {
		t.Errorf("it counts %+v", stats)
	}
}

func TestAClientThatSendsMessagesWithoutEndIsHeldUpAlone(t *testing.T) {
	r := newRig(t)
	p, talker := r.join("ann"), r.join("bob")
	r.undisturbed(p, func() {
		r.eachFrame = func() {
			for talker.Send(note{}) == nil {
			}
		}
		r.run(5 * time.Second)
		if n := len(r.messages); n < 4*messagesPerSecond || n > 6*messagesPerSecond {
			t.Errorf("%d messages came in 5 s", n)
		}
	})
	must(t, talker.err)
}

func TestAServersClockThatStandsStillOrGoesBackLetsInOneSecondsMessages(t *testing.T) {
	for _, jump := range []time.Duration{0, -time.Hour} {
		r := newRig(t)
		p := r.join("ann")
		for range 3 * messagesPerSecond {
			must(t, p.Send(note{}))
		}
		now, step := r.now(), jump
		r.stalled, r.eachFrame = true, func() {
			now = now.Add(step)
			must(t, r.server.Update(now))
			r.messages = append(r.messages, r.server.Messages()...)
		}
		r.run(time.Second)
		equal(t, len(r.messages), messagesPerSecond)
		step = time.Second / 4
		r.step()
		equal(t, len(r.messages), messagesPerSecond+messagesPerSecond/4)
	}
}

func TestEachKiBOfAMessageCountsAsAnotherMessage(t *testing.T) {
	type lump struct { // nothing on the wire, and two seconds' worth in memory
		Padding [2 * messagesPerSecond << 10]byte `biota:"-"`
	}
	r := newRig(t, func(r *rig) {
		r.game.Schema = newSchema(tools)
		biota.RegisterValue[lump](r.game.Schema, "Lump")
	})
	p := r.join("ann")
	for range 10 {
		must(t, p.Send(lump{}))
	}
	r.run(6 * time.Second)
	equal(t, len(r.messages), 4) // at once, and after 1, 3 and 5 s
}

func TestAClientThatNeverAcknowledgesCostsBoundedMemoryAndIsRemoved(t *testing.T) {
	r := newRig(t, func(r *rig) { r.config.Timeout = 20 * time.Second })
	p, deaf, w := r.join("ann"), r.join("bob"), r.world()
	deaf.err = ErrClosed // the test speaks for it
	r.undisturbed(p, func() {
		ref, serial := biota.Create(w, thing{SeenBy: 2}), uint64(1000)
		r.eachFrame = func() {
			for _, _, ok := deaf.wire.Receive(); ok; _, _, ok = deaf.wire.Receive() {
			}
			ref.Write(w).Name = strings.Repeat("x", 500+int(serial%400))
			serial++
			deaf.sendAs((&wire.Reply{Inputs: wire.Inputs{First: serial, Count: 1}}).Append(nil))
		}
		r.run(5 * time.Second)
		var cost int
		if grown := growth(func() { cost = r.bytesTo(deaf, func() { r.run(10 * time.Second) }) }); grown > 100_000 || cost > 300*100 {
			t.Errorf("the heap grew by %d bytes, and it was sent %d", grown, cost)
		}
		r.run(5 * time.Second)
	})
	equal(t, r.server.Stats().TimedOut, 1)
}

func TestNonsenseUnderAClientsSealIsDroppedAndCounted(t *testing.T) {
	r, p, _ := withThing(t)
	badBool := packet.Pack(nil, append([]byte{0, 2}, make([]byte, 20)...), 22)
	bodies := [][]byte{
		nil, {0xff, 0},
		(&wire.Reply{Acks: wire.Acks{{First: 0, End: 1 << 40}}}).Append(nil),
		(&wire.Reply{Inputs: wire.Inputs{First: 1 << 30, Count: 1, Packed: badBool}}).Append(nil),
		(&wire.Reply{Messages: []byte{0, 0, 0, 2, 1, 99}}).Append(nil), // of no registered type
	}
	r.undisturbed(p, func() {
		for _, body := range bodies {
			p.sendAs(body)
		}
		r.run(time.Second)
	})
	equal(t, r.server.Stats().Dropped, Dropped{Malformed: uint64(len(bodies))})
}

// entryFor returns a state of one entry, for a frame that is yet to come.
func (r *rig) entryFor(number int, form wire.Form, slot uint32, delta ...byte) []byte {
	head := wire.Head{Context: wire.Context{Number: number, Form: form}, Slot: slot, Gen: 2}
	return (&wire.State{Frame: r.server.room.frame + 1, Objects: append(new(wire.Heads).Append(nil, &head), delta...)}).Append(nil)
}

func TestAClientChecksWhatAServerSends(t *testing.T) {
	const actors, items, weathers = 1, 2, 4
	r, p, _ := withThing(t)
	bodies := [][]byte{
		r.entryFor(9, wire.Whole, 0, 0),                // of no type
		r.entryFor(weathers, wire.Gone, 0),             // a singleton goes
		r.entryFor(weathers, wire.Whole, 1, 0),         // or comes
		r.entryFor(items, wire.Whole, 7, 0b1001),       // a handle that no world makes
		r.entryFor(items, wire.Whole, 7, 0b10, 99, 1),  // a string that is cut short
		r.entryFor(actors, wire.Whole, 7, 0b1000_0000), // padding
	}
	for _, body := range bodies {
		r.sendTo(p, body)
	}
	r.settle(p)
	equal(t, p.Stats().Dropped.Malformed, uint64(len(bodies)))

	grown := growth(func() {
		r.sendTo(p, r.entryFor(items, wire.Whole, plan.MaxSlots-1, 0))
		wantError(t, r.ending(p), nil, "raise the config's MaxMemory")
	})
	if grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestAClientsMemoryLimitCountsWhatItHoldsAndNotWhatHasPassed(t *testing.T) {
	r := newRig(t, budget(1<<20))
	p, w := r.dial(r.game, ClientConfig{Token: r.tokenFor("ann"), MaxMemory: 2 << 20}), r.world()
	ref := biota.Create(w, thing{SeenBy: everyone, Bytes: make([]byte, 50_000)})
	r.eachFrame = func() { ref.Write(w).Bytes[7]++ }
	r.run(10 * time.Second)
	must(t, p.err)
	r.eachFrame = func() { biota.Create(w, thing{SeenBy: everyone, Name: strings.Repeat("x", 10_000)}) }
	wantError(t, r.ending(p), nil, "more than 2097152 bytes")
	if size := biota.All[thing](p.World()).Len() * 10_000; size > 2<<20 {
		t.Errorf("it took %d bytes", size)
	}
}

// busyRoom returns a room in which much has been sent, with the opened bodies of the server's packets.
func busyRoom(t testing.TB) (*rig, *player, [][]byte) {
	s := &simulation{rig: newRig(t), rng: rand.New(rand.NewPCG(1, 1)), seen: map[string]int{}}
	p := s.dial(s.game, ClientConfig{Token: s.tokenFor("ann"), MaxMemory: 16 << 20})
	s.waitFor("a seat", p.isIn)
	var bodies [][]byte
	s.watch(p, func(_ *wire.State, body []byte) bool {
		bodies = append(bodies, body)
		return true
	})
	must(t, s.server.Send(0, note{Text: "hello"}))
	for range 20 {
		for range 5 {
			s.changeWorld()
		}
		s.tick()
	}
	s.wire.onSend = nil
	return s.rig, p, bodies
}

// The fuzzers' data is some packets, each after its length. They go in as they are, and under a seal.
func eachPacket(data []byte, f func(p []byte)) {
	for r := packet.NewReader(data); r.Len() > 0; {
		f(r.Sized(transport.MaxPacket - 100))
	}
}

func FuzzServer(f *testing.F) {
	p := newRig(f, func(r *rig) { r.net.SetLink(simnet.Link{}) }).join("ann")
	must(f, p.Send(note{Text: "hello"}))
	u := &p.core.uplink
	u.reply.Inputs = wire.Inputs{First: 2, Count: 3, Packed: []byte{0, 2, 1, 1}}
	f.Add(packet.AppendSized(nil, u.messages.Append(u.reply.Append(nil), 100, 0, 0)))
	f.Add(packet.AppendSized(nil, u.hello.Append(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := newRig(t, func(r *rig) { r.net.SetLink(simnet.Link{}) })
		p, token := r.join("ann"), r.tokenFor("bob")
		eachPacket(data, func(body []byte) {
			hello := packet.AppendSized(wire.AppendPrefix(nil, token.room, 0), token.ticket)
			_ = p.wire.Send("server", append(hello, helloCipher(&token.key, clientEnd).Seal(nil, body)...))
			_ = p.wire.Send("server", append(token.room[:], body...))
			p.sendAs(body)
			r.step()
		})
		r.run(200 * time.Millisecond)
		must(t, bridge.Store(r.world()).Validate())
	})
}

func FuzzClient(f *testing.F) {
	_, _, bodies := busyRoom(f)
	for _, body := range bodies {
		// A later frame, so that it is not taken for a repeat.
		f.Add(packet.AppendSized(nil, append([]byte{body[0] + 2}, body[1:]...)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, p, _ := busyRoom(t)
		p.core.prediction.predict = func([]byte) {} // the game's trusts the server to keep its rules
		dialling := r.dial(r.game, ClientConfig{Token: NewToken(NewSecret(), "", "", epoch)})
		dialling.core.prediction.predict, dialling.core.uplink.hello.Nonce = nil, wire.Nonce{}
		r.stalled = true
		eachPacket(data, func(body []byte) {
			_ = r.wire.Send(dialling.addr, helloCipher(&dialling.token.key, serverEnd).Seal(nil, body))
			_ = r.wire.Send(p.addr, body)
			r.sendTo(p, body)
			r.step()
		})
		r.run(200 * time.Millisecond)
		p.Draw(r.now(), func() {})
		must(t, bridge.Store(p.World()).Validate())
	})
}

// FuzzStates is FuzzClient without the network and the server, and so many times quicker.
func FuzzStates(f *testing.F) {
	_, _, bodies := busyRoom(f)
	var all []byte
	for _, body := range bodies {
		all = packet.AppendSized(all, body)
		f.Add(bytes.Clone(all))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := biota.NewWorld(schema)
		must(t, err)
		m := mirror.New(bridge.Store(w), 16<<20)
		m.Start(30)
		for r := packet.NewReader(data); r.Len() > 0; {
			var s wire.State
			if s.Decode(r.Sized(transport.MaxPacket)) == nil && errors.Is(m.Receive(&s), plan.ErrBudget) || m.Apply() != nil {
				return
			}
		}
		w.Predict(func() { m.Blend(&plan.Blender{Outside: func() {}}, true) })
		must(t, bridge.Store(w).Validate())
	})
}
