package frame

import "encoding/binary"

// A member talks to the relay itself in Packet frames, and not in frames of a new kind,
// which a relay that does not know them would answer by hanging up.
const (
	// RelayName stands for the relay in a Packet. No member can have it.
	RelayName = "\x00"

	// AskICE is the whole of a packet that asks the relay for its ICE server, and the
	// first byte of the answer.
	AskICE = 1
)

// ICE says where a member finds STUN and TURN.
type ICE struct {
	Host               string // empty for the host in the relay's URL
	Port               uint16 // 0 if there is no server
	Username, Password string // empty if there is only STUN
}

// Append appends the answer to AskICE. With a text of over 255 bytes, it names no server.
func (s ICE) Append(b []byte) []byte {
	if max(len(s.Host), len(s.Username), len(s.Password)) > 0xff {
		s = ICE{}
	}
	b = binary.LittleEndian.AppendUint16(append(b, AskICE), s.Port)
	return appendName(appendName(appendName(b, s.Host), s.Username), s.Password)
}

// DecodeICE parses the answer to AskICE. It ignores what a later version may add at the end.
func DecodeICE(b []byte) (s ICE, ok bool) {
	if len(b) < 3 || b[0] != AskICE {
		return ICE{}, false
	}
	s.Port, b = binary.LittleEndian.Uint16(b[1:]), b[3:]
	for _, text := range []*string{&s.Host, &s.Username, &s.Password} {
		if len(b) == 0 || int(b[0]) >= len(b) {
			return ICE{}, false
		}
		end := 1 + int(b[0])
		if *text, b = string(b[1:end]), b[end:]; !printable(*text) {
			return ICE{}, false
		}
	}
	return s, true
}
