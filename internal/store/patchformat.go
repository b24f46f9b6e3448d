package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/internal/fileerr"
)

// docs/patch-format.md specifies these bytes.
const (
	patchMagic  = "\x89BPT\r\n\x1a\n"
	patchFormat = 1

	patchHeaderSize = len(patchMagic) + 2 + 8 + 8 // with the format, the body's size and a hash
	maxPatchBytes   = 1 << 30                     // of a patch, and of the memory that one from bytes may take
)

func patchErrorf(kind error, format string, args ...any) error {
	return fileerr.Mark(kind, fmt.Errorf("the patch "+format, args...))
}

// Marshal returns the patch's bytes.
func (p Patch) Marshal() ([]byte, error) {
	size := 24 + len(p.changes)
	if p.changes == "" {
		return nil, errors.New("the patch is zero: get one from World.Patch")
	}
	if size > maxPatchBytes {
		return nil, patchErrorf(fileerr.ErrTooLarge, "is too large, at over 1 GiB: save the world instead")
	}
	le := binary.LittleEndian
	b := append(make([]byte, 0, patchHeaderSize+size+8), patchMagic...)
	b = le.AppendUint64(le.AppendUint16(b, patchFormat), uint64(size))
	b = le.AppendUint64(b, xxh3.Hash(b))
	b = append(le.AppendUint64(le.AppendUint64(le.AppendUint64(b, p.fingerprint), p.start), p.end), p.changes...)
	return le.AppendUint64(b, xxh3.Hash(b)), nil
}

// UnmarshalPatch checks all that can be checked without a world.
func UnmarshalPatch(data []byte) (Patch, error) {
	le := binary.LittleEndian
	endsInHash := func(b []byte) bool { return xxh3.Hash(b[:len(b)-8]) == le.Uint64(b[len(b)-8:]) }
	switch {
	case len(data) == 0:
		return Patch{}, patchErrorf(fileerr.ErrEmpty, "is empty")
	case !bytes.HasPrefix([]byte(patchMagic), data[:min(len(data), len(patchMagic))]):
		return Patch{}, fileerr.Mark(fileerr.ErrForeign, errors.New("these bytes are not a biota patch"))
	case len(data) < patchHeaderSize:
		return Patch{}, patchErrorf(fileerr.ErrCut, "is cut short, in its header")
	case !endsInHash(data[:patchHeaderSize]):
		return Patch{}, patchErrorf(fileerr.ErrDamaged, "is damaged: its header fails its checksum")
	}
	format, size, body := le.Uint16(data[len(patchMagic):]), le.Uint64(data[len(patchMagic)+2:]), data[patchHeaderSize:]
	switch {
	case format > patchFormat:
		return Patch{}, patchErrorf(fileerr.ErrNewer, "has format %d, and this program knows only up to %d: update it", format, patchFormat)
	case size > maxPatchBytes:
		return Patch{}, patchErrorf(fileerr.ErrTooLarge, "is too large: it claims %d bytes, and the limit is 1 GiB", size)
	case uint64(len(body)) < size+8:
		return Patch{}, patchErrorf(fileerr.ErrCut, "is cut short: %d bytes are missing", size+8-uint64(len(body)))
	case uint64(len(body)) > size+8:
		return Patch{}, patchErrorf(fileerr.ErrDamaged, "is damaged: %d bytes follow its end", uint64(len(body))-size-8)
	case format == 0 || size <= 24 || !endsInHash(data):
		return Patch{}, patchErrorf(fileerr.ErrDamaged, "is damaged: it fails its checksum")
	}
	return Patch{le.Uint64(body), le.Uint64(body[8:]), le.Uint64(body[16:]), string(body[24:size]), maxPatchBytes}, nil
}
