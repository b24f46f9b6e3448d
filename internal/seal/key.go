// Package seal encrypts and authenticates packets under a shared key.
package seal

import (
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"

	"golang.org/x/crypto/chacha20poly1305"

	"github.com/biota/biota/internal/stretch"
)

// The first byte of a packet.
const (
	KindHello = 0xb1
	KindData  = 0xb2
)

// The reasons for which a packet does not open.
var (
	ErrMalformed = errors.New("packet is too short")
	ErrKey       = errors.New("packet fails authentication")
	ErrReplayed  = errors.New("packet was seen before")
)

// Key is a secret from which all others are derived.
type Key [32]byte

// Stretch turns typed text into a key, at a cost that slows guessing. Peers
// share nothing before they have the key, so the salt is fixed.
func Stretch(text string) Key {
	return Key(stretch.Key(text, "biota rollback key", len(Key{})))
}

// RandomKey returns a key that nobody else has.
func RandomKey() (k Key) {
	rand.Read(k[:])
	return k
}

// Derive returns HMAC-SHA256 of two numbers and a label under k.
func (k *Key) Derive(a, b uint64, label string) Key {
	mac := hmac.New(sha256.New, k[:])
	msg := binary.LittleEndian.AppendUint64(make([]byte, 0, 16+len(label)), a)
	mac.Write(append(binary.LittleEndian.AppendUint64(msg, b), label...))
	return Key(mac.Sum(nil))
}

func must(aead cipher.AEAD, err error) cipher.AEAD {
	if err != nil {
		panic(err) // the key's size is fixed
	}
	return aead
}

// HelloCipher seals hellos, which precede any key that is a pair's own. Their
// nonces are random, and long enough never to repeat.
type HelloCipher struct{ aead cipher.AEAD }

// NewHelloCipher returns the cipher for hellos under a match's key.
func NewHelloCipher(k *Key) HelloCipher {
	sub := k.Derive(0, 0, "hello")
	return HelloCipher{must(chacha20poly1305.NewX(sub[:]))}
}

const helloHeader = 1 + chacha20poly1305.NonceSizeX

// Seal builds a hello packet in buf's memory.
func (c HelloCipher) Seal(buf, body []byte) []byte {
	header := [helloHeader]byte{KindHello}
	rand.Read(header[1:])
	return c.aead.Seal(append(buf[:0], header[:]...), header[1:], body, nil)
}

// Open returns a hello packet's body, in buf's memory.
func (c HelloCipher) Open(buf, packet []byte) ([]byte, error) {
	if len(packet) < helloHeader+chacha20poly1305.Overhead {
		return nil, ErrMalformed
	}
	body, err := c.aead.Open(buf[:0], packet[1:helloHeader], packet[helloHeader:], nil)
	if err != nil {
		return nil, ErrKey
	}
	return body, nil
}
