package wire

import (
	"fmt"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/member"
)

// Protocol is the version of this format.
const Protocol = 2

// MaxName is the longest game name, in bytes.
const MaxName = 255

// Hello is what a session says of itself in a handshake.
type Hello struct {
	Params        Params
	Players       member.Set // none for a spectator
	Vacant        member.Set // the seats that it expects to start empty
	StartChecksum uint64     // the checksum of the world that it began with
	Waiting       bool       // it knows of no running match
}

// Params are what two peers must have in common.
type Params struct {
	Protocol      uint64 // sent by the link's own part of the hello
	Name          string
	Version       int64
	Schema, Input uint64 // fingerprints
	Players       uint64
	TickRate      uint64
	ChecksumEvery uint64
	Catalogs      []packet.Catalog
}

// Mismatch says how a peer's params differ from t, or returns "".
func (t Params) Mismatch(peer Params) string {
	differs := func(what string, theirs, ours any, remedy string) string {
		return fmt.Sprintf("its %s is %v and ours is %v: %s", what, theirs, ours, remedy)
	}
	const build, setting = "run the same build on both", "give both the same"
	switch catalogs := packet.CatalogMismatch(t.Catalogs, peer.Catalogs); {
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
	dst = packet.AppendSized(dst, t.Name)
	for _, n := range []uint64{uint64(t.Version), t.Schema, t.Input, h.StartChecksum} {
		dst = little.AppendUint64(dst, n)
	}
	dst = packet.AppendNumbers(dst, t.Players, t.TickRate, t.ChecksumEvery)
	return packet.AppendCatalogs(append(dst, byte(h.Players), byte(h.Vacant), packet.Flags(h.Waiting)), t.Catalogs)
}

// Decode replaces h.
func (h *Hello) Decode(src []byte) error {
	r := packet.NewReader(src)
	*h = Hello{Params: Params{Protocol: Protocol}}
	t := &h.Params
	t.Name = string(r.Sized(MaxName))
	t.Version, t.Schema, t.Input, h.StartChecksum = int64(r.Fixed(8)), r.Fixed(8), r.Fixed(8), r.Fixed(8)
	t.Players, t.TickRate, t.ChecksumEvery = r.UpTo(member.MaxPlayers), r.Number(), r.Number()
	h.Players, h.Vacant = member.Set(r.Byte()), member.Set(r.Byte())
	r.Flags(&h.Waiting)
	t.Catalogs = r.Catalogs()
	r.Require(member.First(int(t.Players)).Contains(h.Players | h.Vacant))
	return r.End()
}
