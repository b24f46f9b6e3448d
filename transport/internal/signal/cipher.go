package signal

import (
	"bytes"
	"fmt"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
)

// prefix tells a sealed message from the game's packets, beside which it travels.
const prefix = "\xffbiortc1"

// Is reports whether a packet claims to be a message.
func Is(packet []byte) bool { return bytes.HasPrefix(packet, []byte(prefix)) }

// Cipher seals the messages between two members. Each direction of each pair in each room
// has a key of its own, so the relay cannot pass a message off as anyone else's.
type Cipher struct{ out, in seal.HelloCipher }

// NewCipher returns self's end.
func NewCipher(key *seal.Key, room string, self, peer transport.Addr) Cipher {
	direction := func(from, to transport.Addr) seal.HelloCipher {
		// No name holds a zero byte.
		k := key.Derive(0, 0, fmt.Sprintf("rtc\x00%s\x00%s\x00%s", room, from, to))
		return seal.NewHelloCipher(&k)
	}
	return Cipher{out: direction(self, peer), in: direction(peer, self)}
}

// Seal returns the packet that carries m.
func (c Cipher) Seal(m *Message) []byte {
	return append([]byte(prefix), c.out.Seal(nil, m.Append(nil))...)
}

// Open returns the message in a packet, if it is authentic and well formed.
func (c Cipher) Open(packet []byte) (Message, bool) {
	sealed, ok := bytes.CutPrefix(packet, []byte(prefix))
	if !ok || len(sealed) == 0 || sealed[0] != seal.KindHello {
		return Message{}, false
	}
	body, err := c.in.Open(nil, sealed)
	if err != nil {
		return Message{}, false
	}
	return Decode(body)
}
