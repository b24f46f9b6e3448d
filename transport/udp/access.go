package udp

import (
	"net"
	"net/netip"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/hubaccess"
)

func init() {
	hubaccess.ListenUDP = func(addr string, queueBytes int, share func(*net.UDPConn) hubaccess.Filter) (transport.Transport, error) {
		s, err := open(addr, queueBytes)
		if err != nil {
			return nil, err
		}
		return start(filtered{s, share(s)}, s.LocalAddr().(*net.UDPAddr).AddrPort(), queueBytes), nil
	}
}

// filtered is a socket that reads only what its filter leaves.
type filtered struct {
	socket
	take hubaccess.Filter // may be nil
}

func (f filtered) ReadFromUDPAddrPort(buf []byte) (int, netip.AddrPort, error) {
	for {
		n, from, err := f.socket.ReadFromUDPAddrPort(buf)
		if err != nil || f.take == nil || !f.take(unmap(from), buf[:n]) {
			return n, from, err
		}
	}
}
