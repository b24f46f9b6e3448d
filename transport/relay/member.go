package relay

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/hubaccess"
	"github.com/biota/biota/transport/internal/queue"
)

const (
	queueBytes           = 128 << 10
	maxHeartbeatInterval = time.Second
	closeGrace           = time.Second // for a member to read its refusal before the socket closes

	// Dropping a packet still costs a read, so a member that sends this many
	// times its rate is disconnected.
	floodFactor = 10
)

// member is one connection. One goroutine reads it and one writes it, and
// neither waits for another member.
type member struct {
	relay  *Relay
	conn   *websocket.Conn
	socket *socket
	outbox *queue.Queue

	id     uint64
	remote string
	from   netip.Prefix // see addressGroup
	name   string
	client [16]byte
	room   *room           // nil until it has joined
	guest  hubaccess.Guest // in place of room, if the relay is diverted

	throttled atomic.Uint64

	once    sync.Once
	ended   chan struct{}
	refusal *frame.Frame // set before ended is closed; nil if the member left
}

var lastMemberID atomic.Uint64

func newMember(r *Relay, conn *websocket.Conn, s *socket, remote string) *member {
	return &member{
		relay: r, conn: conn, socket: s, outbox: queue.New(queueBytes),
		id: lastMemberID.Add(1), remote: remote, from: addressGroup(remote), ended: make(chan struct{}),
	}
}

func refusal(code frame.Code, format string, args ...any) *frame.Frame {
	return &frame.Frame{Kind: frame.Refusal, Code: code, Data: fmt.Appendf(nil, format, args...)}
}

// end starts to close the connection, and does not wait.
func (m *member) end(why *frame.Frame) {
	m.once.Do(func() {
		if m.refusal = why; why != nil {
			m.relay.refused.Add(1)
		}
		close(m.ended)
		time.AfterFunc(closeGrace, func() { _ = m.socket.Close() })
	})
}

func (m *member) serve() {
	defer m.relay.release(m)
	var writer sync.WaitGroup
	defer writer.Wait()

	in := &frame.Reader{Conn: m.conn}
	if why := m.handshake(in); m.room == nil && m.guest == nil {
		m.end(why)
		m.write()
		return
	}
	writer.Go(func() {
		m.send(&frame.Frame{Kind: frame.Welcome})
		m.write()
	})
	why := m.read(in)
	if m.guest != nil {
		m.guest.Leave()
	} else {
		m.relay.leave(m)
	}
	m.end(why)
}

// handshake reads the Hello and joins its room, or returns the refusal to send.
func (m *member) handshake(in *frame.Reader) *frame.Frame {
	f, err := m.next(in, time.Now())
	switch {
	case err != nil:
		return m.refusalFor(err)
	case f.Kind != frame.Hello:
		return refusal(frame.Invalid, "the first frame must be a hello")
	case m.relay.divert != nil:
		return m.relay.divert.admit(m, &f)
	}
	return m.relay.join(m, &f)
}

// read forwards packets until the connection must end, and returns the refusal to
// send, or nil if the member left.
func (m *member) read(in *frame.Reader) *frame.Frame {
	config := &m.relay.config
	packets := newLimiter(float64(config.PacketRate))
	bytes := newLimiter(float64(config.ByteRate))
	frames := newLimiter(floodFactor * (float64(config.PacketRate) + 4)) // heartbeats count too
	for now := time.Now(); ; {
		f, err := m.next(in, now)
		now = time.Now()
		switch {
		case err != nil:
			return m.refusalFor(err)
		case f.Kind == frame.Bye:
			return nil
		case !frames.AllowN(now, 1):
			return m.refusalFor(errFlood)
		case f.Kind == frame.Heartbeat:
		case f.Kind != frame.Packet:
			return refusal(frame.Invalid, "a member cannot send a frame of kind %d", f.Kind)
		case len(f.Data) > config.PacketSize:
			return refusal(frame.Retry, "a packet of %d bytes is over the relay's limit of %d", len(f.Data), config.PacketSize)
		case !packets.AllowN(now, 1) || !bytes.AllowN(now, len(f.Data)):
			m.throttled.Add(1)
			m.relay.throttled.Add(1)
		case m.guest != nil:
			m.guest.Take(f.Name, f.Data)
		case string(f.Name) == frame.RelayName:
			m.answer(f.Data)
		default:
			m.relay.forward(m, f.Name, f.Data)
		}
	}
}

// next reads a frame. It times out by a deadline, because a context would
// allocate for every frame.
func (m *member) next(in *frame.Reader, now time.Time) (frame.Frame, error) {
	if err := m.socket.SetReadDeadline(now.Add(m.relay.config.Timeout)); err != nil {
		return frame.Frame{}, err
	}
	return in.Read(context.Background())
}

// refusalFor turns a read error into a refusal, or nil if the connection is gone.
func (m *member) refusalFor(err error) *frame.Frame {
	config := &m.relay.config
	switch {
	case errors.Is(err, frame.ErrMalformed):
		return refusal(frame.Invalid, "%v", err)
	case errors.Is(err, errFlood):
		return refusal(frame.Retry, "you sent far more than the relay's limit of %d packets and %d bytes a second", config.PacketRate, config.ByteRate)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refusal(frame.Retry, "the relay heard nothing from you for %v", config.Timeout)
	}
	return nil
}

// write sends packets and heartbeats until the member has ended, and closes the connection.
func (m *member) write() {
	heartbeat := time.NewTicker(min(maxHeartbeatInterval, m.relay.config.Timeout/4))
	defer heartbeat.Stop()
	var buf []byte
	for open := true; open; {
		select {
		case <-m.outbox.Ready():
		case <-m.ended:
			open = false
		case <-heartbeat.C:
			m.sendHeartbeat()
		}
		for from, packet, ok := m.outbox.Pop(); ok; from, packet, ok = m.outbox.Pop() {
			buf = frame.AppendPacket(buf[:0], from, packet)
			m.sendBytes(buf)
			// A queue that never empties must not delay the heartbeat.
			select {
			case <-heartbeat.C:
				m.sendHeartbeat()
			default:
			}
		}
	}
	if m.refusal != nil {
		m.send(m.refusal)
	}
	_ = m.conn.Close(websocket.StatusNormalClosure, "") // the socket is closed even on an error
}

func (m *member) sendHeartbeat() {
	m.send(&frame.Frame{Kind: frame.Heartbeat, Dropped: m.throttled.Load()})
}

func (m *member) send(f *frame.Frame) { m.sendBytes(f.Append(nil)) }

// sendBytes needs no deadline: while it waits, only this member's queue fills,
// and a member that is also silent is timed out by the reader.
func (m *member) sendBytes(b []byte) {
	if m.conn.Write(context.Background(), websocket.MessageBinary, b) != nil {
		m.end(nil)
	}
}
