package wire

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
)

// Protocol is the version of this format.
const Protocol = 1

// DefaultTickRate is that of a server whose config gives none.
const DefaultTickRate = 30

// The limits on what a handshake carries.
const (
	MaxUser     = 256          // in bytes
	MaxTicket   = MaxUser + 49 // with its expiry, when sealed
	MaxSeats    = 1 << 16
	MaxTickRate = 1000

	shownName = 64              // how much of a game's name is sent beside its hash
	minHello  = MaxReason + 100 // so that no answer is longer
)

var little = binary.LittleEndian

// RoomTag stands for a room's name. Each packet from a client starts with one.
type RoomTag [8]byte

// TagOf returns the tag of a room.
func TagOf(room string) RoomTag {
	sum := sha256.Sum256([]byte(room))
	return RoomTag(sum[:])
}

// PrefixSize is the length of what [AppendPrefix] appends.
const PrefixSize = 12

// AppendPrefix appends what comes before the sealed part of a client's packet. The
// connection is 0 in a hello, whose ticket comes next.
func AppendPrefix(dst []byte, room RoomTag, connection uint32) []byte {
	return little.AppendUint32(append(dst, room[:]...), connection)
}

// CutPrefix is the inverse of [AppendPrefix].
func CutPrefix(p []byte) (room RoomTag, connection uint32, rest []byte, ok bool) {
	if len(p) < PrefixSize {
		return room, 0, nil, false
	}
	return RoomTag(p), little.Uint32(p[len(room):]), p[PrefixSize:], true
}

// Nonce is random, or cannot be told from random.
type Nonce [16]byte

func readNonce(r *packet.Reader) (n Nonce) {
	copy(n[:], r.Bytes(len(n)))
	return n
}

// Params are what a server and a client must have in common.
type Params struct {
	Protocol                      uint64
	Name                          string // cut short
	Version                       int64
	NameHash, Schema, Input, Tags uint64
	Catalogs                      []packet.Catalog
}

// ParamsOf returns the params of a game.
func ParamsOf(name string, version int, s *plan.Schema, input *plan.Type) Params {
	return Params{
		Protocol, name[:min(len(name), shownName)], int64(version),
		xxh3.HashString(name), s.Fingerprint, input.Shape(), s.WireHash(), packet.Catalogs(s.CatalogHashes),
	}
}

// Mismatch says how a client's params differ from the server's, or returns "".
func (p *Params) Mismatch(client *Params) string {
	switch catalogs := packet.CatalogMismatch(p.Catalogs, client.Catalogs); {
	case client.Protocol != p.Protocol:
		return fmt.Sprintf("its protocol is %d and ours is %d", client.Protocol, p.Protocol)
	case client.NameHash != p.NameHash:
		return fmt.Sprintf("its game is %q and ours is %q", client.Name, p.Name)
	case client.Version != p.Version:
		return fmt.Sprintf("its game version is %d and ours is %d", client.Version, p.Version)
	case catalogs != "":
		return catalogs
	case client.Schema != p.Schema:
		return fmt.Sprintf("its schema is %016x and ours is %016x", client.Schema, p.Schema)
	case client.Input != p.Input:
		return "its input type has other fields than ours"
	case client.Tags != p.Tags:
		return "its fields have other server, private or quantize tags than ours"
	}
	return ""
}

// Hello asks for a seat. The fields up to Params.Protocol keep their place in every
// version, and so do an Answer's challenge and refusal.
type Hello struct {
	Nonce  Nonce // the client's
	Cookie Nonce // from the server's challenge; zero before that
	Params Params
}

// Append encodes h.
func (h *Hello) Append(dst []byte) []byte {
	p, start := &h.Params, len(dst)
	dst = packet.AppendNumbers(append(append(dst, h.Nonce[:]...), h.Cookie[:]...), p.Protocol)
	dst = packet.AppendSized(dst, p.Name)
	for _, n := range []uint64{uint64(p.Version), p.NameHash, p.Schema, p.Input, p.Tags} {
		dst = little.AppendUint64(dst, n)
	}
	catalogs := packet.AppendCatalogs(nil, p.Catalogs)
	padding := make([]byte, max(minHello-(len(dst)-start)-len(catalogs), 0))
	return append(packet.AppendSized(dst, padding), catalogs...)
}

// Decode replaces h. Of another protocol's hello it reads the common part.
func (h *Hello) Decode(src []byte) error {
	r := packet.NewReader(src)
	*h = Hello{readNonce(&r), readNonce(&r), Params{Protocol: r.Number()}}
	p := &h.Params
	if p.Protocol != Protocol {
		r.Rest()
		return r.End()
	}
	p.Name = string(r.Sized(shownName))
	p.Version, p.NameHash, p.Schema, p.Input, p.Tags = int64(r.Fixed(8)), r.Fixed(8), r.Fixed(8), r.Fixed(8), r.Fixed(8)
	r.Sized(minHello)
	p.Catalogs = r.Catalogs()
	return r.End()
}

// Verdict is the kind of an Answer.
type Verdict byte

// The verdicts.
const (
	Challenge Verdict = iota
	Refusal
	Welcome
)

// Answer is the server's to a Hello.
type Answer struct {
	Verdict Verdict
	Echo    Nonce   // the client's
	Nonce   Nonce   // a Challenge's cookie, or the server's part of a Welcome's keys
	Goodbye Goodbye // of a Refusal

	// Of a Welcome.
	Connection     uint32
	Seat, TickRate int
	Timeout        uint64 // in milliseconds
}

// Append encodes a.
func (a *Answer) Append(dst []byte) []byte {
	dst = append(append(dst, byte(a.Verdict)), a.Echo[:]...)
	if a.Verdict == Refusal {
		return a.Goodbye.append(dst)
	}
	dst = append(dst, a.Nonce[:]...)
	if a.Verdict == Welcome {
		dst = packet.AppendNumbers(little.AppendUint32(dst, a.Connection), uint64(a.Seat), uint64(a.TickRate), a.Timeout)
	}
	return dst
}

// Decode replaces a.
func (a *Answer) Decode(src []byte) error {
	r := packet.NewReader(src)
	*a = Answer{Verdict: Verdict(r.UpTo(uint64(Welcome))), Echo: readNonce(&r)}
	if a.Verdict == Refusal {
		a.Goodbye = readGoodbye(&r)
	} else {
		a.Nonce = readNonce(&r)
	}
	if a.Verdict == Welcome {
		a.Connection, a.Seat, a.TickRate = uint32(r.Fixed(4)), int(r.UpTo(MaxSeats-1)), int(r.UpTo(MaxTickRate))
		a.Timeout = r.UpTo(1<<63/1_000_000 - 1)
		r.Require(a.Connection != 0 && a.TickRate > 0 && a.Timeout > 0)
	}
	return r.End()
}
