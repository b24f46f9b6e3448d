package simnet

import (
	"errors"
	"time"

	"github.com/biota/biota/transport"
)

// Wrapper is a [transport.Transport] that adds a link's faults to the packets
// that it sends through another. A delayed packet leaves in the first Send or
// Receive after it is due. One goroutine at a time calls its methods.
type Wrapper struct {
	inner  transport.Transport
	link   Link
	now    func() time.Duration
	rng    rng
	outbox queue
	stats  Stats
	err    error // from inner, until Send reports it
}

// Wrap returns t with the faults of l. now gives the time since any fixed
// moment. It is an error if a field of l is out of range.
func Wrap(t transport.Transport, l Link, seed uint64, now func() time.Duration) (*Wrapper, error) {
	if t == nil || now == nil {
		return nil, errors.New("simnet: Wrap needs a transport and a clock, and one is nil")
	}
	if err := l.check(); err != nil {
		return nil, err
	}
	w := &Wrapper{inner: t, link: l, now: now}
	w.rng.Seed(seed, 0)
	return w, nil
}

// SetLink changes the faults of later packets. It panics if a field of l is
// out of range.
func (w *Wrapper) SetLink(l Link) {
	l.mustCheck()
	w.link = l
}

// Send queues a packet and passes on those that are due. Its error may be
// that of an earlier, delayed packet.
func (w *Wrapper) Send(to transport.Addr, packet []byte) error {
	if err := w.stats.accept(packet); err != nil {
		return err
	}
	now := w.now()
	w.link.transmit(&w.outbox, &w.rng, now, datagram{to, packet}, &w.stats)
	w.sendDue(now)
	err := w.err
	w.err = nil
	return err
}

// Receive passes on the sent packets that are due, and returns what the inner
// transport has received, untouched.
func (w *Wrapper) Receive() (from transport.Addr, packet []byte, ok bool) {
	w.sendDue(w.now())
	return w.inner.Receive()
}

// Flush passes on every delayed packet at once. Call it before closing the
// inner transport, so that the last packets are not lost.
func (w *Wrapper) Flush() { w.sendDue(1<<63 - 1) }

// Stats returns the counts for the packets sent.
func (w *Wrapper) Stats() Stats { return w.stats }

func (w *Wrapper) sendDue(now time.Duration) {
	for p, ok := w.outbox.pop(now); ok; p, ok = w.outbox.pop(now) {
		w.stats.Delivered++
		if err := w.inner.Send(p.peer, p.data); err != nil {
			w.err = err
		}
	}
}
