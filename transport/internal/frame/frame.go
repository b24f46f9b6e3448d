// Package frame is the format of the messages between a relay and its members,
// which docs/transports.md specifies. One binary WebSocket message is one frame.
package frame

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/biota/biota/transport"
)

// Version is the protocol's version. The first two bytes of a Hello, and all
// of a Refusal, stay the same in every version.
const Version = 1

// Sizes in bytes.
const (
	MaxName = 64
	MaxSize = 2 + MaxName + transport.MaxPacket
)

// Kind is a frame's first byte.
type Kind byte

// The kinds of frame.
const (
	Hello     Kind = iota + 1 // a client asks to join a room
	Welcome                   // the relay accepts it
	Packet                    // to the relay, Name is the receiver; from it, the sender
	Heartbeat                 // the relay sends one each second or sooner, and the member answers with one
	Refusal                   // the relay's last frame, which says why
	Bye                       // a member's last frame
)

// Code is the reason in a Refusal.
type Code byte

// The reasons for a Refusal.
const (
	Retry    Code = iota + 1 // the connection ends, but another may succeed
	Full                     // a limit on rooms, members or connections is reached
	Replaced                 // another client has taken the name
	Invalid                  // the client speaks another protocol
)

// Frame is one message. The fields that its Kind does not use are zero.
type Frame struct {
	Kind    Kind
	Resume  bool     // Hello: this client has been welcomed before, and is reconnecting
	Client  [16]byte // Hello: the same on each of a client's connections
	Room    []byte   // Hello
	Name    []byte   // Hello, Packet
	Data    []byte   // Packet: its bytes. Refusal: the reason in words
	Code    Code     // Refusal
	Dropped uint64   // Heartbeat: the member's packets dropped so far by the rate limit
}

// Append appends the encoding of f to b.
func (f *Frame) Append(b []byte) []byte {
	b = append(b, byte(f.Kind))
	switch f.Kind {
	case Hello:
		resume := byte(0)
		if f.Resume {
			resume = 1
		}
		b = append(append(b, Version, resume), f.Client[:]...)
		b = appendName(appendName(b, f.Room), f.Name)
	case Packet:
		b = AppendPacket(b[:len(b)-1], f.Name, f.Data)
	case Heartbeat:
		b = binary.LittleEndian.AppendUint64(b, f.Dropped)
	case Refusal:
		b = append(append(b, byte(f.Code)), f.Data...)
	}
	return b
}

// AppendPacket appends a Packet frame to b.
func AppendPacket[N ~string | ~[]byte](b []byte, name N, packet []byte) []byte {
	return append(appendName(append(b, byte(Packet)), name), packet...)
}

func appendName[N ~string | ~[]byte](b []byte, name N) []byte {
	return append(append(b, byte(len(name))), name...)
}

// ErrMalformed is wrapped by every error of Decode.
var ErrMalformed = errors.New("not a frame of the relay's protocol")

// Decode parses a frame, whose slices point into b.
func Decode(b []byte) (Frame, error) {
	if len(b) == 0 || len(b) > MaxSize {
		return Frame{}, fmt.Errorf("%w: a message must have 1 to %d bytes", ErrMalformed, MaxSize)
	}
	f, body, ok := Frame{Kind: Kind(b[0])}, b[1:], false
	switch f.Kind {
	case Hello:
		if len(body) > 0 && body[0] != Version {
			return Frame{}, fmt.Errorf("%w: the client speaks version %d and the relay %d: update the older one", ErrMalformed, body[0], Version)
		}
		ok = f.decodeHello(body)
	case Welcome, Bye:
		ok = len(body) == 0
	case Packet:
		f.Name, f.Data = cutName(body)
		ok = f.Name != nil && len(f.Data) <= transport.MaxPacket
	case Heartbeat:
		if ok = len(body) == 8; ok {
			f.Dropped = binary.LittleEndian.Uint64(body)
		}
	case Refusal:
		if ok = len(body) > 0 && printable(string(body[1:])); ok {
			f.Code, f.Data = Code(body[0]), body[1:]
		}
	}
	if !ok {
		return Frame{}, fmt.Errorf("%w: kind %d, %d bytes", ErrMalformed, b[0], len(b))
	}
	return f, nil
}

func (f *Frame) decodeHello(b []byte) bool {
	if len(b) < 2+len(f.Client) || b[1] > 1 {
		return false
	}
	f.Resume = b[1] == 1
	b = b[2+copy(f.Client[:], b[2:]):]
	f.Room, b = cutName(b)
	f.Name, b = cutName(b)
	return len(b) == 0 && ValidName(string(f.Room)) && ValidName(string(f.Name))
}

// cutName returns nil if b does not start with a name.
func cutName(b []byte) (name, rest []byte) {
	if len(b) == 0 || b[0] == 0 || b[0] > MaxName || int(b[0]) >= len(b) {
		return nil, nil
	}
	return b[1 : 1+b[0]], b[1+b[0]:]
}

// ValidName reports whether s can name a room or a member.
func ValidName(s string) bool { return s != "" && len(s) <= MaxName && printable(s) }

// printable rejects control characters, which could drive the terminal that shows
// the text. unicode.IsPrint would not do: its answer changes with the Unicode release.
func printable(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl)
}
