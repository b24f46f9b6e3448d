// Package tape reads and writes the replay file, which docs/replays.md specifies.
// It knows nothing of worlds: it treats inputs and saves as bytes.
//
// A file is a sequence of chunks, each with a CRC, and is only ever appended to, so
// a crash leaves a valid prefix. A keyframe chunk holds a save. A ticks chunk holds
// ops: changes to the players' inputs, runs of ticks with no change, and checksums.
// The ops between two keyframes share one DEFLATE stream, so reading can start at
// any keyframe and nowhere else.
package tape

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/biota/biota/internal/plan"
)

// Magic starts every replay.
const Magic = "\x89BIOREP\n"

// Is reports whether a file that starts so is a replay. It also accepts one that was cut inside
// its magic, past the part that a save's has in common with it.
func Is(start []byte) bool {
	const shared = 2
	return len(start) > shared && strings.HasPrefix(Magic, string(start[:min(len(start), len(Magic))]))
}

// Version is the newest format that this package reads. It writes the oldest that can
// hold the header: see [Header.Format].
const Version = 2

// The limits of the format. They bound what a forged file can make a reader do.
const (
	MaxName     = 1 << 10
	MaxCatalogs = 1 << 12
	MaxTickRate = 1_000_000
	MaxInputs   = 1 << 18 // bytes in one tick, for all players together
	MaxSave     = 1 << 30
	MaxTicks    = math.MaxInt32

	maxChunkTicks = 1 << 16
	maxOps        = 1 << 21
	windowSize    = 1 << 15
)

const (
	preambleSize = len(Magic) + 8
	frameSize    = 9 // kind, length and their CRC
	crcSize      = 4
)

// The kinds of chunk.
const (
	kindHeader   = 'H'
	kindKeyframe = 'K'
	kindTicks    = 'T'
	kindEnd      = 'E'
)

// An op in a ticks chunk is a uvarint: one of these codes in the low opBits bits,
// and an operand in the rest.
const (
	opPlay = iota
	opPresent
	opAbsent
	opChecksum
	opBits = 2
)

func appendOp(b []byte, code, operand int) []byte { return appendUvarints(b, operand<<opBits|code) }

// What can be wrong with a file, as package replay describes it.
var (
	ErrForeign = errors.New("not a replay")
	ErrNewer   = errors.New("the replay is in a newer format")
	ErrDamaged = errors.New("the replay is damaged")
	ErrCut     = errors.New("the replay is cut short")
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func damaged(offset int64, format string, args ...any) error {
	return fmt.Errorf("%w at byte %d: %s: use another copy", ErrDamaged, offset, fmt.Sprintf(format, args...))
}

// Header says which game a replay is of.
type Header struct {
	Game        string
	GameVersion int64
	Players     int
	TickRate    int
	InputSize   int
	InputShape  uint64
	Fingerprint uint64
	Catalogs    []plan.CatalogHash // by name
}

// Format returns the number of the format that has h: 2 if there are catalogs, and
// otherwise 1.
func (h Header) Format() uint32 {
	if len(h.Catalogs) > 0 {
		return 2
	}
	return 1
}

// EntrySize is the length of an entry, which is one player's part of one tick: a
// byte that is 1 if the player is present, then the encoded input.
func (h Header) EntrySize() int { return 1 + h.InputSize }

// Check returns an error if the format cannot hold h.
func (h Header) Check() error {
	switch {
	case len(h.Game) > MaxName:
		return fmt.Errorf("the game's name has %d bytes, and may have %d", len(h.Game), MaxName)
	case h.TickRate < 1 || h.TickRate > MaxTickRate:
		return fmt.Errorf("the tick rate is %d, and must be from 1 to %d", h.TickRate, MaxTickRate)
	case h.Players < 0 || h.InputSize >= MaxInputs || h.Players > MaxInputs/h.EntrySize():
		return fmt.Errorf("%d players with inputs of %d bytes do not fit the %d bytes of a tick", h.Players, h.InputSize, MaxInputs)
	case len(h.Catalogs) > MaxCatalogs:
		return fmt.Errorf("the game has %d catalogs, and may have %d", len(h.Catalogs), MaxCatalogs)
	}
	for i, c := range h.Catalogs {
		if len(c.Name) > MaxName {
			return fmt.Errorf("the name of the catalog %.20q... has %d bytes, and may have %d", c.Name, len(c.Name), MaxName)
		}
		if c.Name == "" || i > 0 && c.Name <= h.Catalogs[i-1].Name {
			return errors.New("the catalogs' names are not in order")
		}
	}
	return nil
}

func (h Header) append(b []byte) []byte {
	b = append(appendUvarints(b, len(h.Game)), h.Game...)
	b = le.AppendUint64(b, uint64(h.GameVersion))
	b = appendUvarints(b, h.Players, h.TickRate, h.InputSize)
	b = le.AppendUint64(le.AppendUint64(b, h.InputShape), h.Fingerprint)
	for _, c := range h.Catalogs {
		b = append(appendUvarints(b, len(c.Name)), c.Name...)
		b = le.AppendUint64(le.AppendUint64(b, c.Names), c.Contents)
	}
	return b
}

func (r *fieldReader) header() (h Header) {
	h.Game = string(r.take(r.uvarint(MaxName)))
	h.GameVersion = int64(r.u64())
	h.Players, h.TickRate, h.InputSize = r.uvarint(MaxInputs), r.uvarint(MaxTickRate), r.uvarint(MaxInputs)
	h.InputShape, h.Fingerprint = r.u64(), r.u64()
	for len(r.rest) > 0 && len(h.Catalogs) < MaxCatalogs {
		h.Catalogs = append(h.Catalogs, plan.CatalogHash{Name: string(r.take(r.uvarint(MaxName))), Names: r.u64(), Contents: r.u64()})
	}
	return h
}

// Keyframe describes a saved state of the world.
type Keyframe struct {
	Position int
	Tick     uint64
	Checksum uint64
	Jump     bool  // it is not the result of the ticks before it: the start, a rewind, a load or an edit
	Size     int   // of the save
	Offset   int64 // of its chunk; set when read
}

func (k Keyframe) append(b []byte) []byte {
	jump := 0
	if k.Jump {
		jump = 1
	}
	return le.AppendUint64(le.AppendUint64(appendUvarints(b, k.Position, jump, k.Size), k.Tick), k.Checksum)
}

func (r *fieldReader) keyframe() Keyframe {
	return Keyframe{Position: r.uvarint(MaxTicks), Jump: r.uvarint(1) == 1, Size: r.uvarint(MaxSave), Tick: r.u64(), Checksum: r.u64()}
}

func appendUvarints(b []byte, values ...int) []byte {
	for _, n := range values {
		b = binary.AppendUvarint(b, uint64(n))
	}
	return b
}

// appendCRC adds the CRC of b[from:].
func appendCRC(b []byte, from int) []byte {
	return le.AppendUint32(b, crc32.Checksum(b[from:], castagnoli))
}

// endsInCRC reports whether b ends in the CRC of the rest of it.
func endsInCRC(b []byte) bool {
	n := len(b) - crcSize
	return crc32.Checksum(b[:n], castagnoli) == le.Uint32(b[n:])
}

func appendChunk(b []byte, kind byte, payload []byte) []byte {
	start := len(b)
	b = appendCRC(le.AppendUint32(append(b, kind), uint32(len(payload))), start)
	return appendCRC(append(b, payload...), start+frameSize)
}

// fieldReader reads numbers from bytes. After one is missing or too large, bad is set
// and the rest read as zero.
type fieldReader struct {
	rest []byte
	bad  bool
}

func (r *fieldReader) take(n int) (b []byte) {
	if n > len(r.rest) {
		*r = fieldReader{bad: true}
		return nil
	}
	b, r.rest = r.rest[:n], r.rest[n:]
	return b
}

func (r *fieldReader) uvarint(limit int) int {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || v > uint64(limit) {
		*r = fieldReader{bad: true}
		return 0
	}
	r.rest = r.rest[n:]
	return int(v)
}

func (r *fieldReader) u64() uint64 {
	if b := r.take(8); b != nil {
		return le.Uint64(b)
	}
	return 0
}
