package rtc

import "fmt"

// Path is a way that packets travel to a member.
type Path uint8

// The paths.
const (
	Relay  Path = iota // over WebSocket, through the relay
	Direct             // over WebRTC, from one machine to the other
	TURN               // over WebRTC, through a TURN server
)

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
