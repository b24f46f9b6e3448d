package rtc

import (
	"fmt"

	"github.com/biota/biota/transport/internal/channel"
)

// Path is a way that packets travel to a member.
type Path uint8

// The paths.
const (
	Relay  Path = iota // over WebSocket, through the relay
	Direct             // over WebRTC, from one machine to the other
	TURN               // over WebRTC, through a TURN server
)

// pathOf returns Relay unless the link is up. l may be nil.
func pathOf(l *channel.Link) Path {
	switch up, onTURN := l.State(); {
	case !up:
		return Relay
	case onTURN:
		return TURN
	}
	return Direct
}

// String returns "relay", "direct" or "TURN".
func (p Path) String() string {
	switch p {
	case Relay:
		return "relay"
	case Direct:
		return "direct"
	case TURN:
		return "TURN"
	}
	return fmt.Sprintf("Path(%d)", uint8(p))
}
