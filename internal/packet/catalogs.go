package packet

// A hello must fit a packet however many catalogs a game has, and a refusal should
// name the one that differs. So each catalog is sent as one hash of its name and
// contents, which decides, and as much of its name as there is room for, which is only
// shown. Each side has its own names in full.

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/internal/plan"
)

// MaxCatalogs is how many catalogs are sent one by one.
const MaxCatalogs = 64

const (
	maxCatalogBytes = 640 // for all of them in a hello
	catalogOverhead = 10  // a hash, and the length of a name
)

// Catalog stands for one of the game's catalogs.
type Catalog struct {
	Name string // cut short if it came in a hello
	Hash uint64
}

// Catalogs converts a schema's hashes. The last that fits stands for the rest too.
func Catalogs(hashes []plan.CatalogHash) (list []Catalog) {
	for i, h := range hashes {
		hash := xxh3.HashStringSeed(h.Name, h.Contents)
		if i < MaxCatalogs {
			list = append(list, Catalog{h.Name, hash})
			continue
		}
		last := &list[MaxCatalogs-1]
		last.Name = hashes[MaxCatalogs-1].Name + " to " + h.Name
		last.Hash = xxh3.HashSeed(binary.LittleEndian.AppendUint64(nil, hash), last.Hash)
	}
	return list
}

// CatalogMismatch says how a peer's catalogs differ from ours, or returns "".
func CatalogMismatch(ours, theirs []Catalog) string {
	lacks := func(list []Catalog, c Catalog) bool {
		return !slices.ContainsFunc(list, func(other Catalog) bool { return other.Hash == c.Hash })
	}
	for _, c := range ours {
		if lacks(theirs, c) {
			return fmt.Sprintf("its catalog %q is missing, or has other names or contents than ours", c.Name)
		}
	}
	for _, c := range theirs {
		if lacks(ours, c) {
			return fmt.Sprintf("it has a catalog %q that we lack", c.Name)
		}
	}
	return ""
}

// AppendCatalogs appends at most 640 bytes, which must end the message.
func AppendCatalogs(dst []byte, list []Catalog) []byte {
	for _, c := range list {
		name := c.Name[:min(len(c.Name), maxCatalogBytes/len(list)-catalogOverhead)]
		dst = AppendSized(binary.LittleEndian.AppendUint64(dst, c.Hash), name)
	}
	return dst
}

// Catalogs reads the rest of a message.
func (r *Reader) Catalogs() (list []Catalog) {
	for r.Len() > 0 && len(list) < MaxCatalogs {
		list = append(list, Catalog{Hash: r.Fixed(8), Name: string(r.Sized(maxCatalogBytes))})
	}
	for _, c := range list {
		r.Require(len(c.Name) <= maxCatalogBytes/len(list)-catalogOverhead)
	}
	return list
}
