package rtc

// Each member that the game sends to has a goroutine, which greets it, makes an attempt to
// connect, pauses and starts again.
//
// For each round, each side draws a random token. They greet each other until each has seen
// its own token echoed, and from then on they heed only messages with that pair of tokens.
// So a recorded message is of no use in a later round, and no message can end a connection.
// Only silence does, which is also how a peer that restarted is noticed.

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"sync/atomic"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/queue"
	"github.com/biota/biota/transport/internal/signal"
)

// maxUnread is each peer's share of the inbox, in bytes.
const maxUnread = 256 << 10

// peer is a member that the game sends to.
type peer struct {
	conn    *Conn
	name    transport.Addr
	stop    context.CancelFunc
	signals chan []byte   // sealed, from Receive
	cipher  signal.Cipher // for the peer's goroutine alone

	link   atomic.Pointer[channel.Link] // nil between attempts
	idle   atomic.Int32                 // sweeps since the last Send
	unread queue.Share                  // of the inbox
}

func startPeer(c *Conn, name transport.Addr) *peer {
	ctx, stop := context.WithCancel(c.running)
	p := &peer{conn: c, name: name, stop: stop, signals: make(chan []byte, 8)}
	c.goroutines.Go(func() { p.run(ctx) })
	return p
}

func (p *peer) run(ctx context.Context) {
	p.cipher = p.conn.signaller.cipher(p.name)
	for pause := channel.MinPause; ; pause = min(2*pause, channel.MaxPause) {
		reply, ok := p.greet(ctx)
		if !ok {
			return
		}
		if cameUp := runAttempt(ctx, p, reply); cameUp {
			pause = channel.MinPause
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

// greet returns the first message that echoes a new token, or false if ctx ends first.
// A member that has no rtc never answers, and sees a greeting as a packet of junk.
func (p *peer) greet(ctx context.Context) (signal.Message, bool) {
	var random [8]byte
	rand.Read(random[:])
	token := binary.LittleEndian.Uint64(random[:]) | 1
	again := time.NewTimer(0)
	defer again.Stop()
	for pause := channel.MinPause; ; {
		select {
		case <-ctx.Done():
			return signal.Message{}, false
		case <-again.C:
			if !p.signal(&signal.Message{Token: token}) {
				again.Reset(channel.CheckInterval) // the relay is out of reach
				continue
			}
			again.Reset(pause)
			pause = min(2*pause, channel.MaxPause)
		case packet := <-p.signals:
			switch m, ok := p.open(packet); {
			case ok && m.Echo == token:
				return m, true
			case ok:
				p.signal(&signal.Message{Token: token, Echo: m.Token})
			}
		}
	}
}

func (p *peer) signal(m *signal.Message) bool {
	return p.conn.signaller.send(p.name, p.cipher.Seal(m))
}

func (p *peer) open(packet []byte) (signal.Message, bool) {
	m, ok := p.cipher.Open(packet)
	if !ok {
		p.conn.counts.rejected.Add(1)
	}
	return m, ok
}

// deliver queues a packet that came over WebRTC.
func (p *peer) deliver(packet []byte) {
	if p.unread.Push(p.conn.inbox, maxUnread, p.name, packet) {
		p.conn.counts.received.Add(1)
	} else {
		p.conn.counts.dropped.Add(1)
	}
}
