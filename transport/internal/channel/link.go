package channel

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
	flushTimeout  = 300 * time.Millisecond
	routeInterval = time.Second // how often to look whether ICE has chosen another path

	// A link goes down after SilenceTimeout, and no fewer checks than silentChecks, so that
	// a process that was suspended first reads what has arrived.
	SilenceTimeout = time.Second
	silentChecks   = 3
)

// Link carries packets over a channel, and knows whether they get through.
type Link struct {
	Channel Channel
	Deliver func(packet []byte) // does not keep the slice

	routeAt time.Time // when check last looked at the route

	mu           sync.Mutex
	ours, theirs byte // the bits that each end last gave
	sentAt       time.Time
	heardAt      time.Time
	checks       int // since heardAt
	buf          []byte
}

// State reports whether the link is up, and whether either end is on a TURN server. l may be nil.
func (l *Link) State() (up, onTURN bool) {
	if l == nil {
		return false, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ours&l.theirs&hearsYou != 0, (l.ours|l.theirs)&viaTURN != 0
}

// Up is the first result of State.
func (l *Link) Up() bool {
	up, _ := l.State()
	return up
}

// Congested reports whether a packet would have to wait behind others.
func (l *Link) Congested() bool { return l.Channel.Buffered() >= congestedAt }

// Send reports whether the packet was queued.
func (l *Link) Send(packet []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.write(hasPacket, packet)
}

// write needs mu.
func (l *Link) write(bits byte, packet []byte) bool {
	l.sentAt = time.Now()
	l.buf = append(append(l.buf[:0], l.ours|bits), packet...)
	return l.Channel.Buffered() < MaxBuffered && l.Channel.Send(l.buf)
}

// Receive takes a message from the channel.
func (l *Link) Receive(message []byte) {
	if len(message) == 0 {
		return
	}
	if message[0]&hasPacket != 0 {
		l.Deliver(message[1:])
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.theirs, l.heardAt, l.checks = message[0], time.Now(), 0
	// A hidden tab runs its timers too seldom to ping, but still gets messages.
	if l.heardAt.Sub(l.sentAt) > 2*pingInterval {
		l.write(0, nil)
	}
}

// Check brings the link's state up to date, and pings. One goroutine calls it, each tick.
func (l *Link) Check(ctx context.Context) {
	l.mu.Lock()
	l.checks++
	hears := !l.heardAt.IsZero() && (l.checks < silentChecks || time.Since(l.heardAt) < SilenceTimeout)
	ours := l.ours &^ hearsYou
	l.mu.Unlock()
	if hears && time.Since(l.routeAt) >= routeInterval {
		l.routeAt, ours = time.Now(), 0
		if l.Channel.ViaTURN(ctx) { // which may wait, so it must not hold mu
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

// Flush tells the other end to use its WebSocket, and gives what is queued a moment to leave.
func (l *Link) Flush() {
	l.mu.Lock()
	l.ours = 0
	sent := l.write(0, nil)
	l.mu.Unlock()
	for deadline := time.Now().Add(flushTimeout); sent && l.Channel.Buffered() > 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}
