// Package udp carries a session's packets over UDP, on IPv4 and IPv6.
package udp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/queue"
)

const (
	queueBytes   = 512 << 10
	flushTimeout = time.Second
)

// socket is what Conn needs of *net.UDPConn.
type socket interface {
	ReadFromUDPAddrPort([]byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort([]byte, netip.AddrPort) (int, error)
	Close() error
}

// Conn is a [transport.Transport] on one UDP socket. Two goroutines of its own
// wait on the socket, so that its callers never do. Stats and Close may be
// called from any goroutine.
type Conn struct {
	socket        socket
	local         netip.AddrPort
	inbox, outbox *queue.Queue
	writeErr      atomic.Pointer[error] // the last failed write, until Send reports it

	close                  func() error
	closing, flushed, done chan struct{}

	mu    sync.Mutex
	stats Stats
}

// Stats counts packets.
type Stats struct {
	Sent       uint64 // handed to the operating system
	Received   uint64 // queued for Receive
	Oversized  uint64 // larger than transport.MaxPacket, in either direction
	Overflowed uint64 // dropped at a full queue, in either direction
	Errors     uint64 // failed reads and writes
}

// Listen opens a socket at "host:port". An empty host means every address of
// this machine, IPv4 and IPv6; port 0 picks a free port.
func Listen(addr string) (*Conn, error) {
	s, err := open(addr, queueBytes)
	if err != nil {
		return nil, err
	}
	return start(s, s.LocalAddr().(*net.UDPAddr).AddrPort(), queueBytes), nil
}

func open(addr string, queueBytes int) (*net.UDPConn, error) {
	if runtime.GOOS == "js" {
		return nil, errors.New("udp: a browser has no UDP: play through a relay, with package transport/ws")
	}
	local, err := net.ResolveUDPAddr("udp", addr)
	if err != nil {
		return nil, fmt.Errorf(`udp: cannot listen on %q: %w: give an address such as ":7000" or "127.0.0.1:7000"`, addr, err)
	}
	s, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, fmt.Errorf("udp: %w: give a free port, and an address of this machine", err)
	}
	// Room for a burst while the reader is not scheduled. The system's default also works.
	_ = s.SetReadBuffer(queueBytes)
	return s, nil
}

func start(s socket, local netip.AddrPort, queueBytes int) *Conn {
	c := &Conn{
		socket:  s,
		local:   unmap(local),
		inbox:   queue.New(queueBytes),
		outbox:  queue.New(queueBytes),
		closing: make(chan struct{}),
		flushed: make(chan struct{}),
		done:    make(chan struct{}),
	}
	c.close = sync.OnceValue(c.shutdown)
	go c.read()
	go c.write()
	return c
}

// Addr returns the address that the socket is bound to, with the port it got.
func (c *Conn) Addr() transport.Addr { return transport.Addr(c.local.String()) }

// Send queues a packet for an address that came from Resolve or Receive. An
// error from the operating system is returned by a later Send.
func (c *Conn) Send(to transport.Addr, packet []byte) error {
	select {
	case <-c.closing:
		return fmt.Errorf("udp: %w", transport.ErrClosed)
	default:
	}
	if len(packet) > transport.MaxPacket {
		c.count(&c.stats.Oversized)
		return fmt.Errorf("udp: %d bytes: %w", len(packet), transport.ErrTooLarge)
	}
	if !canonical(to) {
		return fmt.Errorf("udp: replies would not come from %q: pass it through Conn.Resolve first", to)
	}
	if !queue.Push(c.outbox, to, packet) {
		c.count(&c.stats.Overflowed)
		return errors.New("udp: the packet was dropped: packets are sent faster than the network takes them")
	}
	if err := c.writeErr.Swap(nil); err != nil {
		return fmt.Errorf("udp: an earlier packet was not sent: %w", *err)
	}
	return nil
}

// Receive returns the next packet that has arrived, from anyone.
func (c *Conn) Receive() (from transport.Addr, packet []byte, ok bool) { return c.inbox.Pop() }

// Stats returns the counts so far.
func (c *Conn) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stats
}

// Close sends what is queued, waiting at most a second, and frees the port.
// Call it before the program exits, or the last packets may be lost.
func (c *Conn) Close() error { return c.close() }

func (c *Conn) shutdown() error {
	close(c.closing)
	select {
	case <-c.flushed:
	case <-time.After(flushTimeout):
	}
	err := c.socket.Close()
	<-c.flushed
	<-c.done
	return err
}

func (c *Conn) count(n *uint64) {
	c.mu.Lock()
	*n++
	c.mu.Unlock()
}

func (c *Conn) read() {
	defer close(c.done)
	// Any datagram fits: systems disagree on how they report one that was cut short.
	buf := make([]byte, 1<<16)
	var name []byte
	for failures := 0; ; {
		n, from, err := c.socket.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			// Windows can fail a read for an ICMP reply to an earlier send, and
			// the socket is still good. The pause keeps a persistent error from spinning the CPU.
			c.count(&c.stats.Errors)
			if failures++; failures > 100 {
				time.Sleep(10 * time.Millisecond)
			}
			continue
		}
		failures = 0
		name = unmap(from).AppendTo(name[:0])
		switch {
		case n > transport.MaxPacket:
			c.count(&c.stats.Oversized)
		case queue.Push(c.inbox, name, buf[:n]):
			c.count(&c.stats.Received)
		default:
			c.count(&c.stats.Overflowed)
		}
	}
}

func (c *Conn) write() {
	defer close(c.flushed)
	for open := true; open; {
		select {
		case <-c.outbox.Ready():
		case <-c.closing:
			open = false
		}
		for to, packet, ok := c.outbox.Pop(); ok; to, packet, ok = c.outbox.Pop() {
			peer := netip.MustParseAddrPort(string(to)) // Send has checked it
			if _, err := c.socket.WriteToUDPAddrPort(packet, peer); err != nil {
				c.writeErr.Store(new(err))
				c.count(&c.stats.Errors)
			} else {
				c.count(&c.stats.Sent)
			}
		}
	}
}
