package replica

import "github.com/biota/biota/transport"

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
		s.traffic.BytesReceived += uint64(len(packet))
		if len(packet) > transport.MaxPacket {
			s.traffic.Dropped.Malformed++
		} else {
			s.traffic.Dropped.count(take(from, packet))
		}
	}
}
