//go:build !js

package hub

import (
	"fmt"
	"net"
	"net/netip"
)

// DefaultAddr is where a [Listener] takes UDP unless told otherwise. Only this machine can reach it.
const DefaultAddr = "127.0.0.1:7777"

// ListenConfig sets up a [Listener]. The zero value serves this machine alone.
type ListenConfig struct {
	// Addr is the one UDP socket of native clients and WebRTC: [DefaultAddr] if empty, ":7777" to
	// let other machines in. Port 0 picks a free port.
	Addr string

	// PublicAddr is the "host:port" at which WebRTC reaches that socket from outside, as through
	// a port that Kubernetes maps. Listen looks a name up once. An empty or loopback host means the one in a
	// client's URL, and an empty PublicAddr that with the socket's own port.
	PublicAddr string

	// NoWebRTC keeps browsers on WebSocket.
	NoWebRTC bool

	// Connections limits the WebSockets in all, 4,096 if zero. PerAddress limits those from one
	// IPv4 address or IPv6 /64, 64 if zero. Loopback is exempt; raise it behind a proxy on another machine.
	Connections, PerAddress int

	// PacketRate is the packets a second that a client may send over WebSocket, 1,000 if zero.
	// WebRTC, which also acknowledges, may send twice as many datagrams. The rest are dropped.
	PacketRate int

	// Origins lists the hosts whose pages may connect, such as "*.example.com", as in
	// relay.Config. Empty allows every page.
	Origins []string
}

// public returns what to tell clients of PublicAddr. The parts that it leaves open are zero.
func (c *ListenConfig) public() (ip netip.Addr, port uint16, err error) {
	if c.PublicAddr == "" {
		return ip, 0, nil
	}
	addr, err := net.ResolveUDPAddr("udp", c.PublicAddr)
	if err != nil {
		return ip, 0, fmt.Errorf(`hub: PublicAddr: %w: give one such as "203.0.113.7:7777" or ":7777"`, err)
	}
	ip = addr.AddrPort().Addr().Unmap()
	if ip.IsLoopback() {
		ip = netip.Addr{} // a client goes there only by its own URL
	} else if ip.IsValid() && !ip.IsGlobalUnicast() {
		return ip, 0, fmt.Errorf("hub: PublicAddr is %q, at which no other machine can be: give another, or leave the host out", c.PublicAddr)
	}
	return ip, addr.AddrPort().Port(), nil
}
