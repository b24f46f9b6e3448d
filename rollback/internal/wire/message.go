package wire

import (
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/member"
)

// Bounds on a Message, in bytes.
const (
	MaxMessageData = 1000
	MaxMessage     = 8 + 9 + 1 + MaxMessageData // encoded
)

// Message is one of the game's messages, as it lies in a link's reliable stream.
type Message struct {
	Sender uint64 // the id of the session that it began at
	Number uint64 // how many that session had sent before
	Player int    // that session's lowest
	Data   []byte
}

// Append encodes m.
func (m *Message) Append(dst []byte) []byte {
	dst = packet.AppendNumbers(little.AppendUint64(dst, m.Sender), m.Number, uint64(m.Player))
	return append(dst, m.Data...)
}

// Decode replaces m. Data points into src.
func (m *Message) Decode(src []byte) error {
	r := packet.NewReader(src)
	*m = Message{Sender: r.Fixed(8), Number: r.Number(), Player: int(r.UpTo(member.MaxPlayers - 1)), Data: r.Rest()}
	r.Require(len(m.Data) <= MaxMessageData)
	return r.End()
}
