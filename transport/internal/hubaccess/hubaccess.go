// Package hubaccess gives package hub the parts of packages relay and udp that are not in their APIs.
package hubaccess

import (
	"net"
	"net/http"
	"net/netip"

	"github.com/biota/biota/transport"
)

// Member is one connection to a relay.
type Member struct {
	ID     uint64 // no other connection in this process has it
	Remote string // as in an http.Request

	// Send queues a packet that appears to come from the name, and reports whether there was room.
	Send func(name string, packet []byte) bool
	// End starts to close the connection, and tells its client why.
	End func(reason string)
}

// Guest is told what a [Member] does, by one goroutine, and does not wait.
type Guest interface {
	Take(name, packet []byte) // does not keep the slices
	Leave()                   // comes last
}

// Divert makes a new *relay.Relay hand to join each member that asks for the room, and refuse
// any other. It then has no rooms, heeds no member's name, and forwards nothing. Package relay sets it.
var Divert func(relay http.Handler, room string, join func(Member) Guest)

// Filter sees each datagram first, from one goroutine, and returns true to keep it from the transport.
type Filter func(from netip.AddrPort, datagram []byte) bool

// ListenUDP is udp.Listen for a socket that has a second use: share is given the socket before it
// is read, and returns a filter or nil. The result is a *udp.Conn. Package udp sets it.
var ListenUDP func(addr string, queueBytes int, share func(*net.UDPConn) Filter) (transport.Transport, error)
