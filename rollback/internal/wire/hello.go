package wire

import (
	"fmt"

	"github.com/biota/biota/rollback/internal/member"
)

// Protocol is the version of this format.
const Protocol = 2

// MaxName is the longest game name, in bytes.
const MaxName = 255

// The steps of a handshake.
const (
	StepInit     = 1 // carries a cookie
	StepResponse = 2 // echoes it, and carries one in turn
	StepFinish   = 3 // echoes that
)

// Cookie is a challenge that only its maker can check.
type Cookie [16]byte

// Hello is a step of the handshake. The fields up to Params.Protocol keep their
// place in every version, so that any two can tell each other why they differ.
type Hello struct {
	Step          byte
	Peer          uint64 // the sender's id
	Serial        uint64 // rises with each hello that it sends
	Cookie, Echo  Cookie
	Params        Params
	FirstPacket   uint64     // its later data packets are numbered from here
	Players       member.Set // none for a spectator
	StartChecksum uint64     // the checksum of the world that it began with
	Waiting       bool       // it knows of no running match
	Full          bool       // it has no room for the receiver
}

// Params are what two peers must have in common.
type Params struct {
	Protocol      uint64
	Name          string
	Version       int64
	Schema, Input uint64 // fingerprints
	Players       uint64
	TickRate      uint64
	ChecksumEvery uint64
	Catalogs      []Catalog
}

// Mismatch says how a peer's params differ from t, or returns "".
func (t Params) Mismatch(peer Params) string {
	differs := func(what string, theirs, ours any, remedy string) string {
		return fmt.Sprintf("its %s is %v and ours is %v: %s", what, theirs, ours, remedy)
	}
	const build, setting = "run the same build on both", "give both the same"
	switch catalogs := catalogMismatch(t.Catalogs, peer.Catalogs); {
	case peer.Protocol != t.Protocol:
		return differs("netplay protocol", peer.Protocol, t.Protocol, build)
	case peer.Name != t.Name:
		return differs("game", fmt.Sprintf("%q", peer.Name), fmt.Sprintf("%q", t.Name), build)
	case peer.Version != t.Version:
		return differs("game version", peer.Version, t.Version, build)
	case catalogs != "":
		return catalogs + ": " + build
	case peer.Schema != t.Schema:
		return differs("schema", fmt.Sprintf("%016x", peer.Schema), fmt.Sprintf("%016x", t.Schema), build)
	case peer.Input != t.Input:
		return "its input type has other fields than ours: " + build
	case peer.Players != t.Players:
		return differs("player count", peer.Players, t.Players, setting)
	case peer.TickRate != t.TickRate:
		return differs("tick rate", peer.TickRate, t.TickRate, setting)
	case peer.ChecksumEvery != t.ChecksumEvery:
		return differs("checksum interval", peer.ChecksumEvery, t.ChecksumEvery, setting)
	}
	return ""
}

// Append encodes h.
func (h *Hello) Append(dst []byte) []byte {
	t := &h.Params
	dst = appendNumbers(little.AppendUint64(append(dst, h.Step), h.Peer), h.Serial)
	dst = append(append(dst, h.Cookie[:]...), h.Echo[:]...)
	dst = appendSized(appendNumbers(dst, t.Protocol), t.Name)
	for _, n := range []uint64{uint64(t.Version), t.Schema, t.Input, h.StartChecksum} {
		dst = little.AppendUint64(dst, n)
	}
	dst = appendNumbers(dst, t.Players, t.TickRate, t.ChecksumEvery, h.FirstPacket)
	return appendCatalogs(append(dst, byte(h.Players), packFlags(h.Waiting, h.Full)), t.Catalogs)
}

// Decode replaces h. Of another protocol's hello it reads the common part.
func (h *Hello) Decode(src []byte) error {
	r := reader{rest: src}
	*h = Hello{Step: r.byte(), Peer: r.fixed(8), Serial: r.number()}
	copy(h.Cookie[:], r.bytes(len(h.Cookie)))
	copy(h.Echo[:], r.bytes(len(h.Echo)))
	t := &h.Params
	t.Protocol = r.number()
	r.require(h.Step >= StepInit && h.Step <= StepFinish && h.Peer != 0)
	if t.Protocol != Protocol {
		r.rest = nil
		return r.end()
	}
	t.Name = string(r.sized(MaxName))
	t.Version, t.Schema, t.Input, h.StartChecksum = int64(r.fixed(8)), r.fixed(8), r.fixed(8), r.fixed(8)
	t.Players, t.TickRate, t.ChecksumEvery, h.FirstPacket = r.upTo(member.MaxPlayers), r.number(), r.number(), r.number()
	h.Players = member.Set(r.byte())
	r.flags(&h.Waiting, &h.Full)
	t.Catalogs = r.catalogs()
	r.require(member.First(int(t.Players)).Contains(h.Players))
	return r.end()
}
