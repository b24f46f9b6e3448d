package publish

import (
	"slices"
	"time"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/wire"
)

// Link is a stream's way to its client.
type Link interface {
	// Transmit sends a packet, and returns its number and its size when sealed.
	Transmit(s *wire.State) (number uint64, size int)
	// AppendMessages appends at most room bytes of the reliable stream, or none if none are due.
	AppendMessages(dst []byte, room int) []byte
}

// Stream is what one client has been sent, and is yet to be.
type Stream struct {
	source *Source
	link   Link
	window uint64 // see [wire.Window]

	view    view
	entries map[plan.ID]*entry // by slot
	queue   []*entry           // those that may need sending, outside the bundle
	bundle  []*entry           // those that are sent together, until each is settled

	budget    budget
	flights   []*flight // the packets whose fate is open, oldest first
	transfers transfers
}

// NewStream returns a stream that has sent nothing, and may send so many bytes a second.
func (s *Source) NewStream(link Link, tickRate, bytesPerSecond int) *Stream {
	return &Stream{
		source: s, link: link, window: wire.Window(tickRate), view: view{stale: true},
		entries: map[plan.ID]*entry{}, budget: budget{perTick: bytesPerSecond / tickRate},
	}
}

// Close empties the view. The stream is not used again.
func (s *Stream) Close() {
	for _, item := range s.view.seen {
		s.source.unwatch(item.entry)
	}
	*s = Stream{}
}

// Counts returns how many objects are in the view, and how many slots wait to be sent.
func (s *Stream) Counts() (seen, waiting int) { return len(s.view.seen), len(s.queue) }

// A packet counts as lost once one that left well after it is acknowledged. No timer is
// involved, so neither a slow client nor a stall on the server makes anything go twice.

// flight is a packet that is neither acknowledged nor given up.
type flight struct {
	number, frame uint64
	sentAt        time.Duration
	items         []sent
	transfer      *transfer // of its chunk, or nil
	chunk         int
	lost          bool // its contents are queued again, but an acknowledgement would still count
}

// Acknowledge takes a client's list of the packets that it has. If the newest of those is news,
// it returns when that was sent.
func (s *Stream) Acknowledge(acks wire.Acks) (sentAt time.Duration, isNews bool) {
	end, newest := acks.End(), uint64(0)
	passed := 0
	for ; passed < len(s.flights) && s.flights[passed].number < end; passed++ {
		if f := s.flights[passed]; f.number == end-1 {
			sentAt, isNews, newest = f.sentAt, true, f.frame
		}
	}
	loseAfter, abandonAfter := max(s.window/64, 1)+1, s.window/8 // in frames: about 60 ms and half a second
	kept := 0
	for _, f := range s.flights[:passed] {
		if acks.Has(f.number) {
			s.confirm(f)
			continue
		}
		if f.frame+loseAfter <= newest {
			s.lose(f)
		}
		if f.lost && f.frame+abandonAfter <= newest {
			s.abandon(f)
			continue
		}
		s.flights[kept] = f
		kept++
	}
	s.flights = slices.Delete(s.flights, kept, passed)
	return sentAt, isNews
}

// expire gives up the packets that are too old to be acknowledged.
func (s *Stream) expire() {
	n := 0
	for ; n < len(s.flights) && s.flights[n].frame+s.window <= s.source.frame; n++ {
		s.lose(s.flights[n])
		s.abandon(s.flights[n])
	}
	s.flights = slices.Delete(s.flights, 0, n)
}

// confirm ends a flight that was acknowledged.
func (s *Stream) confirm(f *flight) {
	for _, item := range f.items {
		s.arrived(item, f.frame)
	}
	if f.transfer != nil {
		s.chunkArrived(f.transfer, f.chunk)
	}
	s.source.sending.recycle(f)
}

// lose queues a flight's contents again, once.
func (s *Stream) lose(f *flight) {
	if f.lost {
		return
	}
	f.lost = true
	for _, item := range f.items {
		s.lost(item, f.frame)
	}
	if f.transfer != nil {
		f.transfer.chunkLost(f.chunk)
	}
}

// abandon ends a lost flight, whose acknowledgement then no longer counts.
func (s *Stream) abandon(f *flight) {
	for _, item := range f.items {
		s.source.versions.release(item.version)
	}
	s.source.sending.recycle(f)
}
