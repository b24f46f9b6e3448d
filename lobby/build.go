package lobby

import (
	"encoding/binary"
	"fmt"

	"github.com/biota/biota/internal/packet"
)

const (
	protocol    = 1   // the version of what lobbies send
	maxGameName = 255 // bytes, as in a rollback match
)

// build is what a host and its guests must have in common. A rollback session would
// refuse most of the differences too, but only after everybody had got ready.
type build struct {
	name                            string
	version                         int64
	schema, input, settings, choice uint64 // fingerprints
	catalogs                        []packet.Catalog
}

// appendIntroduction appends what a member says of itself in a handshake.
func appendIntroduction(dst []byte, isHost bool, b *build) []byte {
	dst = packet.AppendSized(append(dst, packet.Flags(isHost)), b.name)
	for _, n := range []uint64{uint64(b.version), b.schema, b.input, b.settings, b.choice} {
		dst = binary.LittleEndian.AppendUint64(dst, n)
	}
	return packet.AppendCatalogs(dst, b.catalogs)
}

func decodeIntroduction(src []byte) (isHost bool, b build, err error) {
	r := packet.NewReader(src)
	r.Flags(&isHost)
	b = build{
		name: string(r.Sized(maxGameName)), version: int64(r.Fixed(8)),
		schema: r.Fixed(8), input: r.Fixed(8), settings: r.Fixed(8), choice: r.Fixed(8), catalogs: r.Catalogs(),
	}
	return isHost, b, r.End()
}

// mismatch says how another build differs from b, or returns "".
func (b *build) mismatch(theirs *build) string {
	switch catalogs := packet.CatalogMismatch(b.catalogs, theirs.catalogs); {
	case theirs.name != b.name:
		return fmt.Sprintf("it plays %q, and this is %q", theirs.name, b.name)
	case theirs.version != b.version:
		return fmt.Sprintf("it has version %d, and this is version %d", theirs.version, b.version)
	case catalogs != "":
		return catalogs
	case theirs.schema != b.schema:
		return "its objects have other types or fields"
	case theirs.input != b.input:
		return "its input has other fields"
	case theirs.settings != b.settings || theirs.choice != b.choice:
		return "its lobby has other settings or choices"
	}
	return ""
}
