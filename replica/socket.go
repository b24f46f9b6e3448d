package replica

import (
	"time"

	"github.com/biota/biota/transport"
)

// maxReceived is how many packets one Update reads. A server reads a few more for each seat.
const maxReceived = 8192

// socket is a transport whose traffic is counted, with memory for one packet at each stage.
type socket struct {
	transport transport.Transport
	traffic   Traffic

	opened, body, sealed []byte
}

func newSocket(t transport.Transport) socket {
	buffers := new([3][transport.MaxPacket]byte)
	return socket{transport: t, opened: buffers[0][:0], body: buffers[1][:0], sealed: buffers[2][:0]}
}

// send treats an error as it would a loss.
func (s *socket) send(to transport.Addr, packet []byte) {
	if s.transport.Send(to, packet) != nil {
		s.traffic.SendErrors++
		return
	}
	s.traffic.PacketsSent++
	s.traffic.BytesSent += uint64(len(packet))
}

// receive hands up to limit packets to take, and counts its errors as drops. With a limit, no
// flood can keep Update from returning.
func (s *socket) receive(limit int, take func(from transport.Addr, packet []byte) error) {
	for range limit {
		from, packet, ok := s.transport.Receive()
		if !ok {
			return
		}
		s.traffic.PacketsReceived++
		if s.traffic.BytesReceived += uint64(len(packet)); len(packet) > transport.MaxPacket {
			s.traffic.Dropped.Malformed++
		} else {
			s.traffic.Dropped.count(take(from, packet))
		}
	}
}

// stopwatch turns the times that Update is given into one that starts at 0 and never goes back.
type stopwatch struct {
	now     time.Duration
	last    time.Time
	started bool
}

// advance returns the time since the last call.
func (s *stopwatch) advance(to time.Time) (elapsed time.Duration) {
	elapsed = s.since(to)
	s.now, s.last, s.started = s.now+elapsed, to, true
	return elapsed
}

// since is advance for a time that is only looked at.
func (s *stopwatch) since(to time.Time) time.Duration {
	if !s.started {
		return 0
	}
	return min(max(to.Sub(s.last), 0), 24*time.Hour)
}
