package hub

import "fmt"

// Path is a way that packets travel between a client and the server.
type Path uint8

// The paths.
const (
	UDP       Path = iota
	WebSocket      // over TCP, where one lost segment delays the packets behind it
	WebRTC         // over UDP, on a data channel that neither resends nor orders
)

// String returns "UDP", "WebSocket" or "WebRTC".
func (p Path) String() string {
	if p > WebRTC {
		return fmt.Sprintf("Path(%d)", uint8(p))
	}
	return [...]string{"UDP", "WebSocket", "WebRTC"}[p]
}
