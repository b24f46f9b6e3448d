package seal

import (
	"crypto/cipher"
	"encoding/binary"

	"golang.org/x/crypto/chacha20poly1305"
)

// Overhead is the most that a Channel adds to a body.
const Overhead = 1 + binary.MaxVarintLen64 + chacha20poly1305.Overhead

// replayWindow is how many packets may overtake one before it counts as replayed.
const replayWindow = 512

// Channel seals the packets between two sessions. Each direction has a key of
// its own, derived from both sessions' random ids, and numbers its packets. The
// number is the nonce, and each opens at most once.
type Channel struct {
	out, in cipher.AEAD
	next    uint64 // of the next packet sent
	first   uint64 // no lower number opens
	end     uint64 // one past the highest opened
	seen    [replayWindow / 64]uint64
	nonce   [chacha20poly1305.NonceSize]byte
	header  [1 + binary.MaxVarintLen64]byte
}

// NewChannel returns self's end of a channel. It numbers packets from next,
// which must be past all that self ever sent to peer, and opens those numbered
// first or higher.
func NewChannel(k *Key, self, peer, next, first uint64) *Channel {
	out, in := k.Derive(self, peer, "data"), k.Derive(peer, self, "data")
	return &Channel{
		out: must(chacha20poly1305.New(out[:])), in: must(chacha20poly1305.New(in[:])),
		next: next, first: first, end: first,
	}
}

// Next returns the number of the next packet to be sealed.
func (c *Channel) Next() uint64 { return c.next }

// Seal builds a data packet in buf's memory.
func (c *Channel) Seal(buf, body []byte) []byte {
	header := binary.AppendUvarint(append(c.header[:0], KindData), c.next)
	binary.LittleEndian.PutUint64(c.nonce[:], c.next)
	c.next++
	return c.out.Seal(append(buf[:0], header...), c.nonce[:], body, header)
}

// Open returns a data packet's body, in buf's memory, and its number.
func (c *Channel) Open(buf, packet []byte) (body []byte, number uint64, err error) {
	if len(packet) == 0 {
		return nil, 0, ErrMalformed
	}
	number, n := binary.Uvarint(packet[1:])
	if n <= 0 || number >= 1<<63 || len(packet) < 1+n+chacha20poly1305.Overhead {
		return nil, 0, ErrMalformed
	}
	binary.LittleEndian.PutUint64(c.nonce[:], number)
	body, err = c.in.Open(buf[:0], c.nonce[:], packet[1+n:], packet[:1+n])
	if err != nil {
		return nil, 0, ErrKey
	}
	if !c.admit(number) {
		return nil, 0, ErrReplayed
	}
	return body, number, nil
}

// admit reports whether a packet number is new, and marks it as seen in the
// sliding window.
func (c *Channel) admit(number uint64) bool {
	if number < c.first || number+replayWindow < c.end {
		return false
	}
	if number >= c.end {
		for n := c.end; n <= number && n < c.end+replayWindow; n++ {
			c.seen[n%replayWindow/64] &^= 1 << (n % 64)
		}
		c.end = number + 1
	}
	word, bit := &c.seen[number%replayWindow/64], uint64(1)<<(number%64)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}
