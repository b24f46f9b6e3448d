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

// Mismatch says how a peer's params differ from p, or returns "".
func (p Params) Mismatch(peer Params) string {
	differs := func(what string, theirs, ours any, remedy string) string {
		return fmt.Sprintf("its %s is %v and ours is %v: %s", what, theirs, ours, remedy)
	}
	const build, setting = "run the same build on both", "give both the same"
	switch catalogs := packet.CatalogMismatch(p.Catalogs, peer.Catalogs); {
	case peer.Protocol != p.Protocol:
		return differs("netplay protocol", peer.Protocol, p.Protocol, build)
	case peer.Name != p.Name:
		return differs("game", fmt.Sprintf("%q", peer.Name), fmt.Sprintf("%q", p.Name), build)
	case peer.Version != p.Version:
		return differs("game version", peer.Version, p.Version, build)
	case catalogs != "":
		return catalogs + ": " + build
	case peer.Schema != p.Schema:
		return differs("schema", fmt.Sprintf("%016x", peer.Schema), fmt.Sprintf("%016x", p.Schema), build)
	case peer.Input != p.Input:
		return "its input type has other fields than ours: " + build
	case peer.Players != p.Players:
		return differs("player count", peer.Players, p.Players, setting)
	case peer.TickRate != p.TickRate:
		return differs("tick rate", peer.TickRate, p.TickRate, setting)
	case peer.ChecksumEvery != p.ChecksumEvery:
		return differs("checksum interval", peer.ChecksumEvery, p.ChecksumEvery, setting)
	}
	return ""
}

// Append encodes h.
func (h *Hello) Append(dst []byte) []byte {
	p := &h.Params
	dst = packet.AppendSized(dst, p.Name)
	for _, n := range []uint64{uint64(p.Version), p.Schema, p.Input, h.StartChecksum} {
		dst = little.AppendUint64(dst, n)
	}
	dst = packet.AppendNumbers(dst, p.Players, p.TickRate, p.ChecksumEvery)
	return packet.AppendCatalogs(append(dst, byte(h.Players), byte(h.Vacant), packet.Flags(h.Waiting)), p.Catalogs)
}

// Decode replaces h.
func (h *Hello) Decode(src []byte) error {
	r := packet.NewReader(src)
	*h = Hello{Params: Params{Protocol: Protocol}}
	p := &h.Params
	p.Name = string(r.Sized(MaxName))
	p.Version, p.Schema, p.Input, h.StartChecksum = int64(r.Fixed(8)), r.Fixed(8), r.Fixed(8), r.Fixed(8)
	p.Players, p.TickRate, p.ChecksumEvery = r.UpTo(member.MaxPlayers), r.Number(), r.Number()
	h.Players, h.Vacant = member.Set(r.Byte()), member.Set(r.Byte())
	r.Flags(&h.Waiting)
	p.Catalogs = r.Catalogs()
	r.Require(member.First(int(p.Players)).Contains(h.Players | h.Vacant))
	return r.End()
}
