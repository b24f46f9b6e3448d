// Package signal is the format of the messages with which two peers set up a WebRTC
// connection. docs/transports.md specifies it.
//
// A message holds the few facts in which one data channel's SDP differs from another's,
// and the receiver writes the SDP itself. So a message fits in one packet, and text that
// a peer chose never reaches the SDP parser unchecked. Each message holds all that its
// sender has to say so far, so one that is lost or repeated does no harm.
package signal

import (
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"
)

// MaxCandidates is the most that a message holds.
const MaxCandidates = 16

// Message is what a peer says about its present attempt to connect.
type Message struct {
	Token       uint64 // the sender's: random, not 0, and new for each attempt
	Echo        uint64 // the receiver's token, or 0 if the sender has not seen it
	Description Description
	Candidates  []Candidate // only with a Description; later messages add to the end
}

// Description is an offer or an answer. The zero value is none.
type Description struct {
	Setup          Setup
	User, Password string            // for ICE
	Fingerprint    [sha256.Size]byte // of the DTLS certificate
}

// Setup says which end starts the DTLS handshake. It indexes setups.
type Setup byte

// EitherRole is the Setup of an offer.
const EitherRole Setup = 1

var setups = []string{"", "actpass", "active", "passive"}

// Candidate is a UDP address at which a peer may be reached.
type Candidate struct {
	Kind     Kind
	Priority uint32
	Port     uint16
	Address  string // an IP address, or the name under .local behind which a browser hides one
}

// Kind says how a candidate was found. It indexes kinds.
type Kind byte

// The kinds of candidate.
const (
	Host      Kind = iota // an address of the machine
	Reflexive             // its address as a STUN server saw it
	Relayed               // an address on a TURN server
)

var kinds = []string{"host", "srflx", "relay"}

// Append appends the encoding of m to b.
func (m *Message) Append(b []byte) []byte {
	b = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b, m.Token), m.Echo)
	d := &m.Description
	if *d == (Description{}) {
		return b
	}
	b = append(append(b, byte(d.Setup)), d.Fingerprint[:]...)
	b = appendText(appendText(b, d.User), d.Password)
	for _, c := range m.Candidates {
		b = binary.LittleEndian.AppendUint32(append(b, byte(c.Kind)), c.Priority)
		b = appendText(binary.LittleEndian.AppendUint16(b, c.Port), c.Address)
	}
	return b
}

func appendText(b []byte, text string) []byte { return append(append(b, byte(len(text))), text...) }

// Decode parses and checks a message.
func Decode(b []byte) (m Message, ok bool) {
	if len(b) < 16 {
		return Message{}, false
	}
	m.Token, m.Echo, b = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:]), b[16:]
	if len(b) == 0 {
		return m, m.Token != 0
	}
	d := &m.Description
	d.Setup, b = Setup(b[0]), b[1+copy(d.Fingerprint[:], b[1:]):]
	d.User, b = cutText(b)
	d.Password, b = cutText(b)
	for len(b) > 7 && len(m.Candidates) < MaxCandidates {
		c := Candidate{Kind: Kind(b[0]), Priority: binary.LittleEndian.Uint32(b[1:]), Port: binary.LittleEndian.Uint16(b[5:])}
		if c.Address, b = cutText(b[7:]); !c.valid() {
			return Message{}, false
		}
		m.Candidates = append(m.Candidates, c)
	}
	return m, m.Token != 0 && d.valid() && len(b) == 0
}

// cutText returns "", which no field may be, if b does not start with a text.
func cutText(b []byte) (text string, rest []byte) {
	if len(b) == 0 || int(b[0]) >= len(b) {
		return "", nil
	}
	end := 1 + int(b[0])
	return string(b[1:end]), b[end:]
}

// Add appends a candidate if it is new and there is room. The last places are kept
// for the kinds that are found last, since a machine can have many addresses.
func (m *Message) Add(c Candidate) {
	const keptForEachKind = 3
	if len(m.Candidates) < MaxCandidates-keptForEachKind*int(Relayed-c.Kind) && !slices.Contains(m.Candidates, c) {
		m.Candidates = append(m.Candidates, c)
	}
}

func (d *Description) valid() bool {
	return d.Setup > 0 && int(d.Setup) < len(setups) && isWord(d.User, 4, 64, "+/") && isWord(d.Password, 22, 64, "+/")
}

// valid refuses addresses at which no other machine can be, so that a peer cannot aim
// this machine's probes at its loopback or link-local services.
func (c *Candidate) valid() bool {
	const longestAddress = 45
	if c.Kind > Relayed || c.Port == 0 || len(c.Address) > longestAddress {
		return false
	}
	if name, ok := strings.CutSuffix(c.Address, ".local"); ok {
		return isWord(name, 1, longestAddress, "-")
	}
	ip, err := netip.ParseAddr(c.Address)
	return err == nil && ip.Zone() == "" && ip.IsGlobalUnicast() // which private addresses are
}

// isWord reports whether s has a length in the range, and only letters, digits and extra.
func isWord(s string, shortest, longest int, extra string) bool {
	return len(s) >= shortest && len(s) <= longest && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
	})
}
