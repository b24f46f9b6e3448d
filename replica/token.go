package replica

// A token is a ticket and a key. The ticket names the user and the expiry, sealed under the
// secret and the room's name, and travels with each hello. The key is derived from the secret
// and the ticket, so the server can work it out, and it never travels.

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"log/slog"
	"slices"
	"time"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replica/internal/wire"
)

// Secret is shared by a game's backend and its servers, and by no client. Whoever has it
// can make tokens. The zero Secret is not valid.
type Secret struct{ key seal.Key }

// NewSecret returns a random secret.
func NewSecret() Secret { return Secret{seal.RandomKey()} }

// String hides the secret, so that printing a config does not give it away.
func (s Secret) String() string { return "replica.Secret(hidden)" }

// LogValue hides it from package slog, which would otherwise use MarshalText.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.String()) }

// MarshalText returns the secret as one word, for a file or an environment variable.
func (s Secret) MarshalText() ([]byte, error) { return toText(s.key[:]), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *Secret) UnmarshalText(text []byte) error {
	data, ok := fromText(text)
	if !ok || len(data) != len(s.key) {
		return errors.New("replica: the text is not a secret, or is cut short: copy all that Secret.MarshalText wrote")
	}
	s.key = seal.Key(data)
	return nil
}

// Token admits one client to one room, once in a server's life. It is a credential: hand it to
// its user alone, as you would a password. The zero Token is not valid.
type Token struct {
	room   wire.RoomTag
	key    seal.Key
	ticket string
}

// NewToken returns a token for a user, which is good until the given time by the server's clock.
// A client that is in by then stays in. The user's name reaches Join, and may have up to 256 bytes.
func NewToken(secret Secret, room, user string, expires time.Time) Token {
	keys := secret.forRoom(room)
	claims := append(binary.LittleEndian.AppendUint64(nil, uint64(expires.UnixMilli())), user...)
	ticket := string(keys.tickets.Seal(nil, claims))
	return Token{wire.TagOf(room), keys.keyOf(ticket), ticket}
}

// String hides the token, so that printing a config does not give it away.
func (t Token) String() string { return "replica.Token(hidden)" }

// LogValue hides it from package slog, which would otherwise use MarshalText.
func (t Token) LogValue() slog.Value { return slog.StringValue(t.String()) }

// MarshalText returns the token as one word, which may be part of a URL.
func (t Token) MarshalText() ([]byte, error) {
	return toText(slices.Concat(t.room[:], t.key[:], []byte(t.ticket))), nil
}

// UnmarshalText reads what MarshalText wrote.
func (t *Token) UnmarshalText(text []byte) error {
	const keyAt, ticketAt = len(wire.RoomTag{}), len(wire.RoomTag{}) + len(seal.Key{})
	data, ok := fromText(text)
	if !ok || len(data) < ticketAt {
		return errors.New("replica: the text is not a token, or is cut short: copy all that Token.MarshalText wrote")
	}
	*t = Token{wire.RoomTag(data), seal.Key(data[keyAt:]), string(data[ticketAt:])}
	return nil
}

// toText adds a checksum, so that a slip in copying is found before it costs a time-out.
func toText(data []byte) []byte {
	return base64.RawURLEncoding.AppendEncode(nil, binary.LittleEndian.AppendUint32(slices.Clip(data), crc32.ChecksumIEEE(data)))
}

func fromText(text []byte) ([]byte, bool) {
	data, err := base64.RawURLEncoding.AppendDecode(nil, text)
	end := len(data) - crc32.Size
	if err != nil || end < 0 {
		return nil, false
	}
	return data[:end], crc32.ChecksumIEEE(data[:end]) == binary.LittleEndian.Uint32(data[end:])
}

// roomKeys make and open the tickets of one room.
type roomKeys struct {
	key     seal.Key
	tickets seal.HelloCipher
}

func (s Secret) forRoom(room string) roomKeys {
	key := s.key.Derive(0, 0, "replica room "+room)
	return roomKeys{key, seal.NewHelloCipher(&key)}
}

func (k *roomKeys) keyOf(ticket string) seal.Key { return k.key.Derive(0, 0, "token "+ticket) }

// claims are what a ticket says.
type claims struct {
	user    string
	expires int64    // in Unix milliseconds
	key     seal.Key // the token's, which also tells it from all others
}

func (k *roomKeys) open(ticket []byte) (claims, error) {
	body, err := k.tickets.Open(nil, ticket)
	if err != nil || len(body) < 8 {
		return claims{}, seal.ErrKey
	}
	return claims{string(body[8:]), int64(binary.LittleEndian.Uint64(body)), k.keyOf(string(ticket))}, nil
}
