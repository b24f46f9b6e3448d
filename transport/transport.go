// Package transport defines how a netplay session's packets travel.
//
// Its sub-packages carry them over UDP, over WebSocket through a relay, over
// WebRTC, and over a simulated network for tests.
package transport

// MaxPacket is the size in bytes of the largest packet that a session sends.
// With its headers it fits the minimum MTU of IPv6.
const MaxPacket = 1200

// Addr names a peer on a transport. A packet's sender has the Addr that a
// reply must be sent to.
type Addr string

// Transport carries packets, which it may lose, repeat or reorder. Neither
// method blocks, and one goroutine at a time calls them.
type Transport interface {
	// Send queues a packet, and does not keep the slice. An error does not
	// mean that later packets will fail.
	Send(to Addr, packet []byte) error

	// Receive returns the next packet that has arrived, or false if there is
	// none. The slice is valid until the next call of Receive.
	Receive() (from Addr, packet []byte, ok bool)
}
