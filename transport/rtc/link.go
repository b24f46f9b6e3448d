package rtc

// WebRTC takes many seconds to report a dead path, and a match cannot wait for that. So each
// message starts with a byte that says whether its sender hears the other end, and an end
// with nothing to send sends that byte alone. A link is up while each end hears the other.

import (
	"context"
	"sync"
	"time"
)

// The bits of a message's first byte.
const (
	hasPacket = 1 << iota // a packet follows, which may be empty
	hearsYou
	viaTURN // the sender's end of the path is on a TURN server
)

const (
	pingInterval  = 200 * time.Millisecond
	routeInterval = time.Second // how often to look whether ICE has chosen another path

	// A link goes down after silenceTimeout, and no fewer checks than silentChecks, so that
	// a process that was suspended first reads what has arrived.
	silenceTimeout = time.Second
	silentChecks   = 3
)

// link carries packets over a channel, and knows whether they get through.
type link struct {
	channel channel
	deliver func(packet []byte)
	routeAt time.Time // when check last looked at the route

	mu           sync.Mutex
	ours, theirs byte // the bits that each end last gave
	sentAt       time.Time
	heardAt      time.Time
	checks       int // since heardAt
	buf          []byte
}

// path returns Relay unless the link is up. l may be nil.
func (l *link) path() Path {
	if l == nil {
		return Relay
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.ours&l.theirs&hearsYou == 0:
		return Relay
	case (l.ours|l.theirs)&viaTURN != 0:
		return TURN
	}
	return Direct
}

// send reports whether the packet was queued.
func (l *link) send(packet []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.write(hasPacket, packet)
}

// write needs mu.
func (l *link) write(bits byte, packet []byte) bool {
	l.sentAt = time.Now()
	l.buf = append(append(l.buf[:0], l.ours|bits), packet...)
	return l.channel.buffered() < maxBuffered && l.channel.send(l.buf)
}

func (l *link) receive(message []byte) {
	if len(message) == 0 {
		return
	}
	if message[0]&hasPacket != 0 {
		l.deliver(message[1:])
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.theirs, l.heardAt, l.checks = message[0], time.Now(), 0
	// A hidden tab runs its timers too seldom to ping, but still gets messages.
	if l.heardAt.Sub(l.sentAt) > 2*pingInterval {
		l.write(0, nil)
	}
}

// check brings the link's state up to date, and pings. One goroutine calls it, each tick.
func (l *link) check(ctx context.Context) {
	l.mu.Lock()
	l.checks++
	hears := !l.heardAt.IsZero() && (l.checks < silentChecks || time.Since(l.heardAt) < silenceTimeout)
	ours := l.ours &^ hearsYou
	l.mu.Unlock()
	if hears && time.Since(l.routeAt) >= routeInterval {
		l.routeAt, ours = time.Now(), 0
		if l.channel.viaTURN(ctx) { // which may wait, so it must not hold mu
			ours = viaTURN
		}
	}
	if hears {
		ours |= hearsYou
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if ours != l.ours || time.Since(l.sentAt) >= pingInterval {
		l.ours = ours
		l.write(0, nil)
	}
}

// flush tells the other end to use the relay, and gives what is queued a moment to leave.
func (l *link) flush() {
	l.mu.Lock()
	l.ours = 0
	sent := l.write(0, nil)
	l.mu.Unlock()
	for deadline := time.Now().Add(flushTimeout); sent && l.channel.buffered() > 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}
