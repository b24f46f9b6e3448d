package link

import (
	"encoding/binary"

	"github.com/biota/biota/internal/packet"
)

// MaxIntroduction is the most that a Greeter may put in a hello.
const MaxIntroduction = 1080

// The steps of a handshake.
const (
	stepInit     = 1 // carries a cookie
	stepResponse = 2 // echoes it, and carries one in turn
	stepFinish   = 3 // echoes that
)

// cookie is a challenge that only its maker can check.
type cookie [16]byte

// hello is a step of the handshake. The fields up to protocol keep their place in
// every version, so that any two can tell each other why they differ.
type hello struct {
	step         byte
	peer         uint64 // the sender's id
	serial       uint64 // rises with each hello that it sends
	cookie, echo cookie
	protocol     uint64
	firstPacket  uint64 // its later data packets are numbered from here
	full         bool   // it has no room for the receiver
	introduction []byte // from its Greeter
}

func (h *hello) append(dst []byte) []byte {
	dst = packet.AppendNumbers(binary.LittleEndian.AppendUint64(append(dst, h.step), h.peer), h.serial)
	dst = append(append(dst, h.cookie[:]...), h.echo[:]...)
	dst = append(packet.AppendNumbers(dst, h.protocol, h.firstPacket), packet.Flags(h.full))
	return append(dst, h.introduction...)
}

// decode replaces h. Of a hello that has another protocol it reads the common part.
func (h *hello) decode(src []byte, protocol uint64) error {
	r := packet.NewReader(src)
	*h = hello{step: r.Byte(), peer: r.Fixed(8), serial: r.Number()}
	copy(h.cookie[:], r.Bytes(len(h.cookie)))
	copy(h.echo[:], r.Bytes(len(h.echo)))
	h.protocol = r.Number()
	r.Require(h.step >= stepInit && h.step <= stepFinish && h.peer != 0)
	if h.protocol != protocol {
		r.Rest()
		return r.End()
	}
	h.firstPacket = r.Number()
	r.Flags(&h.full)
	h.introduction = r.Rest()
	return r.End()
}
