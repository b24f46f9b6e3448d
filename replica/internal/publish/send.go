package publish

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/reliable"
	"github.com/biota/biota/replica/internal/wire"
)

var errTooLarge = errors.New("a client would have to be sent over 1 GiB at once: split the object")

// Tick is what a stream needs to know of the tick that has ended.
type Tick struct {
	Now       time.Duration
	WorldTick uint64
	Used      uint64 // the number of the client's last input that a tick has used
	Report    wire.Report
	Silent    bool // the client has not answered for a while, so it gets the report alone
}

// sendScratch is what a source's streams share for sending.
type sendScratch struct {
	state  wire.State // the packet that is being filled
	flight *flight    // and what it holds
	room   int        // how many bytes it has left
	heads  wire.Heads
	now    time.Duration

	bundle, entries, messages, objects []byte
	chunk                              [wire.ChunkSize]byte
	chosen                             []encoded
	ranking                            ranking
	spare                              []*flight
}

func (x *sendScratch) recycle(f *flight) {
	clear(f.items)
	if len(x.spare) < maxSpare {
		*f = flight{items: f.items[:0]}
		x.spare = append(x.spare, f)
	}
}

// Send sends this frame's packets, of which there is at least one.
func (s *Stream) Send(tick *Tick) {
	s.expire()
	s.budget.refill()
	x := &s.source.sending
	s.beginPacket()
	x.now, x.state.Report = tick.Now, tick.Report
	if !tick.Silent {
		s.sendBundle(tick)
		s.sendMessages()
		s.sendObjects()
	}
	s.endPacket()
}

func (s *Stream) beginPacket() {
	x := &s.source.sending
	x.state, x.room, x.heads, x.objects = wire.State{Frame: s.source.frame}, wire.MaxPayload, wire.Heads{}, x.objects[:0]
	if last := len(x.spare) - 1; last >= 0 {
		x.flight, x.spare = x.spare[last], x.spare[:last]
	} else {
		x.flight = new(flight)
	}
}

func (s *Stream) endPacket() {
	x := &s.source.sending
	if s.source.err != nil {
		return
	}
	x.state.Objects = x.objects
	number, size := s.link.Transmit(&x.state)
	x.flight.number, x.flight.frame, x.flight.sentAt = number, s.source.frame, x.now
	s.flights = append(s.flights, x.flight)
	s.budget.headers += size
}

// nextPacket sends the packet that is being filled, and begins another.
func (s *Stream) nextPacket() {
	s.endPacket()
	s.beginPacket()
}

func (s *Stream) sendBundle(tick *Tick) {
	if s.transfers.lanes[wire.BundleLane] == nil && s.budget.balance[forBundle] > 0 {
		s.startBundle(tick)
	}
	for t := s.transfers.lanes[wire.BundleLane]; t != nil && s.budget.balance[forBundle] > 0; {
		if !s.sendChunk(t, forBundle) {
			break
		}
	}
}

// startBundle puts every bundled entry that is not settled in this packet, or else in one transfer.
func (s *Stream) startBundle(tick *Tick) {
	x := &s.source.sending
	s.bundle = slices.DeleteFunc(s.bundle, s.leavesBundle)
	slices.SortFunc(s.bundle, func(a, b *entry) int { return cmp.Compare(a.slot, b.slot) })
	var heads wire.Heads
	var out encoded
	x.entries = x.entries[:0]
	for _, e := range s.bundle {
		if !e.settled() {
			s.encode(e, &out)
			x.entries = append(heads.Append(x.entries, &out.head), out.delta...)
			x.flight.items = append(x.flight.items, s.markSent(&out))
		}
	}
	bundle := wire.Bundle{Frame: s.source.frame, Used: tick.Used, Tick: tick.WorldTick, Entries: x.entries}
	x.bundle = bundle.Append(x.bundle[:0])
	if len(x.bundle) <= wire.ChunkSize {
		x.state.Bundle, x.room = x.bundle, x.room-len(x.bundle)
		s.budget.pay(forBundle, len(x.bundle))
		return
	}
	s.checkSize(x.bundle, s.bundle[0])
	s.startTransfer(wire.BundleLane, packet.AppendNumbers(nil, s.source.frame), x.bundle, x.flight.items)
	x.bundle, x.entries, x.flight.items = nil, nil, nil
}

// leavesBundle reports whether the client knows that it does not control an entry, which it then
// hands to the queue.
func (s *Stream) leavesBundle(e *entry) bool {
	if e.controlled || e.controlledAt != 0 && e.acked <= e.controlledAt {
		return false
	}
	e.bundled = false
	s.enqueue(e)
	return true
}

func (s *Stream) checkSize(body []byte, e *entry) {
	if len(body) > wire.MaxTransfer-wire.ChunkSize {
		s.source.fail(e.slot, errTooLarge)
	}
}

// sendChunk sends a transfer's next chunk, or returns false if none is due.
func (s *Stream) sendChunk(t *transfer, payer account) bool {
	i, ok := t.nextDue()
	if !ok {
		return false
	}
	x := &s.source.sending
	size := min(wire.ChunkSize, len(t.head)+len(t.body)-i*wire.ChunkSize)
	if x.room < size || x.flight.transfer != nil { // a packet has at most one chunk
		s.nextPacket()
	}
	x.state.Chunk, x.flight.transfer, x.flight.chunk, t.chunks[i] = t.chunk(i, &x.chunk), t, i, chunkOnItsWay
	x.room -= len(x.state.Chunk.Data)
	s.budget.pay(payer, len(x.state.Chunk.Data))
	return true
}

func (s *Stream) sendMessages() {
	x := &s.source.sending
	for s.budget.balance[forMessages] > 0 {
		room := min(x.room, max(s.budget.balance[forMessages], reliable.MinRoom))
		part := s.link.AppendMessages(x.messages[:0], room)
		x.state.Messages, x.messages, x.room = part, part, x.room-len(part)
		s.budget.pay(forMessages, len(part))
		if x.room >= reliable.MinRoom { // so it has no more to send, or cannot pay for more
			return
		}
		s.nextPacket()
	}
}

// sendObjects sends the entries in the queue, or those that matter most if it cannot pay for all.
func (s *Stream) sendObjects() {
	x := &s.source.sending
	x.chosen = x.chosen[:0]
	expected, anyLarge := 0, false
	s.queue = slices.DeleteFunc(s.queue, func(e *entry) bool {
		e.queued = !e.bundled && !s.dropIfDone(e) && !e.settled()
		if e.queued {
			expected += int(e.size)
			anyLarge = anyLarge || e.size >= wire.ChunkSize
		}
		return !e.queued
	})
	start := s.budget.balance[forObjects]
	// Large entries compete for lanes, however many bytes there are.
	if expected <= start && !anyLarge {
		for _, e := range s.queue {
			if !s.choose(e, start) {
				break
			}
		}
	} else if start > 0 {
		x.ranking.fill(s.queue, s.source.frame)
		for len(x.ranking) > 0 {
			if !s.choose(x.ranking.pop(), start) {
				break
			}
		}
	}
	s.queue = slices.DeleteFunc(s.queue, func(e *entry) bool { return !e.queued })
	s.sendChosen()

	// What is left goes to the transfers, in turns.
	for more := s.transfers.serial != 0; more; {
		more = false
		for _, t := range s.transfers.lanes[wire.BundleLane+1:] {
			if t != nil && s.budget.balance[forObjects] >= wire.ChunkSize && s.sendChunk(t, forObjects) {
				more = true
			}
		}
	}
}

// choose pays for an entry, or for one chunk of it, and reports whether others may follow. start is
// the balance before the first, which alone may overdraw it.
func (s *Stream) choose(e *entry, start int) bool {
	x, balance := &s.source.sending, s.budget.balance[forObjects]
	affordable := func(cost int) bool { return cost <= balance || balance == start && start > 0 }
	if e.transfer == nil {
		lane, free := s.transfers.freeLane()
		if !free && e.size >= wire.ChunkSize && e.record != nil {
			return true // encoding it would be in vain
		}
		x.chosen = append(x.chosen, encoded{})
		out := &x.chosen[len(x.chosen)-1]
		s.encode(e, out)
		small := len(out.delta) <= wire.ChunkSize
		e.size = uint16(min(len(out.delta)+1, wire.ChunkSize))
		if small && affordable(int(e.size)) {
			s.budget.pay(forObjects, int(e.size))
			e.queued = false
			return true
		}
		x.chosen = x.chosen[:len(x.chosen)-1]
		if small || !free {
			return !small
		}
		s.checkSize(out.delta, e)
		head := new(wire.Heads).Append(packet.AppendNumbers(nil, s.source.frame), &out.head)
		s.startTransfer(lane, head, out.delta, []sent{s.markSent(out)})
	}
	if _, due := e.transfer.nextDue(); !due {
		return true
	}
	if !affordable(wire.ChunkSize) {
		return false
	}
	e.queuedAt = s.source.frame
	return s.sendChunk(e.transfer, forObjects)
}

// sendChosen packs the chosen entries in the order of their slots.
func (s *Stream) sendChosen() {
	x := &s.source.sending
	order := x.ranking[:0] // only its memory is reused: each score here is a slot
	for i := range x.chosen {
		order = append(order, ranked{uint64(x.chosen[i].entry.slot), i, nil})
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Compare(a.score, b.score) })
	for _, next := range order {
		out := &x.chosen[next.index]
		if x.room < wire.MaxHead+len(out.delta) {
			s.nextPacket()
		}
		before := len(x.objects)
		x.objects = append(x.heads.Append(x.objects, &out.head), out.delta...)
		x.room -= len(x.objects) - before
		x.flight.items = append(x.flight.items, s.markSent(out))
	}
	x.ranking = order
}
