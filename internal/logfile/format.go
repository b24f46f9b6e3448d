package logfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota/internal/savefile"
)

// Magic starts every log.
const Magic = "\x89BLG\r\n\x1a\n"

// Format is the version that is written, and the newest that is read.
const Format = 1

const (
	sumSize         = 8
	headerSize      = len(Magic) + 2 + 4*8 + sumSize
	batchHeaderSize = 8 + sumSize
	maxSize         = 1 << 48 // of a state or a batch
)

// The kinds of record in a batch.
const (
	commitRecord = 1
	metaRecord   = 2
)

var le = binary.LittleEndian

// header is what a log says before its state.
type header struct {
	fingerprint uint64 // of the schema

	// salt is new for each file, and goes into each batch's checksums with its offset. So
	// nothing else passes for a batch: not an earlier file's block, nor a player's text.
	salt uint64

	stateSize int64
	plainSize int64 // about what stateSize would be without compression
}

func (h header) bytes() []byte {
	b := le.AppendUint16([]byte(Magic), Format)
	for _, n := range [...]uint64{h.fingerprint, h.salt, uint64(h.stateSize), uint64(h.plainSize)} {
		b = le.AppendUint64(b, n)
	}
	return le.AppendUint64(b, xxh3.Hash(b))
}

// stateEnd is the offset of the first batch.
func (h header) stateEnd() int64 { return int64(headerSize) + h.stateSize }

func readHeader(src io.Reader) (header, error) {
	b := make([]byte, headerSize)
	if n, err := io.ReadFull(src, b); isEnd(err) {
		return header{}, fmt.Errorf("%w: it ends after %d bytes", savefile.ErrCut, n)
	} else if err != nil {
		return header{}, err
	}
	format, numbers := le.Uint16(b[len(Magic):]), b[len(Magic)+2:]
	stateSize, plainSize := le.Uint64(numbers[16:]), le.Uint64(numbers[24:])
	switch {
	case string(b[:len(Magic)]) != Magic:
		return header{}, savefile.Damagedf("its first bytes are wrong: if it was copied or checked out as text, get it again as binary")
	case xxh3.Hash(b[:headerSize-sumSize]) != le.Uint64(b[headerSize-sumSize:]):
		return header{}, savefile.Damagedf("the log's header fails its checksum")
	case format > Format:
		return header{}, fmt.Errorf("%w: it is a log of format %d, and this program reads up to %d: update the program", savefile.ErrNewer, format, Format)
	case format == 0 || stateSize >= maxSize || plainSize >= maxSize:
		return header{}, savefile.Damagedf("the log's header holds an impossible format or size")
	}
	return header{le.Uint64(numbers), le.Uint64(numbers[8:]), int64(stateSize), int64(plainSize)}, nil
}

// sum is the checksum of a part of the batch at offset.
func (h header) sum(offset int64, part []byte) uint64 {
	return xxh3.HashSeed(part, h.salt+uint64(offset))
}

// appendBatch adds the batch that holds records at offset.
func (h header) appendBatch(b []byte, offset int64, records []byte) []byte {
	b = le.AppendUint64(b, uint64(len(records)))
	b = le.AppendUint64(b, h.sum(offset, b[len(b)-8:]))
	return le.AppendUint64(append(b, records...), h.sum(offset, records))
}

// batchSize returns the length of the records of the batch at offset, given its header, or
// 0 if that is not a batch's header.
func (h header) batchSize(offset int64, b []byte) int64 {
	if size := le.Uint64(b); size > 0 && size < maxSize && h.sum(offset, b[:8]) == le.Uint64(b[8:]) {
		return int64(size)
	}
	return 0
}

func appendRecord(b []byte, kind byte, data []byte) []byte {
	return savefile.AppendText(append(b, kind), data)
}

// cutRecord splits records, which is not empty, after its first.
func cutRecord(records []byte) (kind byte, data, rest []byte, ok bool) {
	n, size := binary.Uvarint(records[1:])
	if rest = records[1+max(size, 0):]; size <= 0 || n > uint64(len(rest)) {
		return 0, nil, nil, false
	}
	return records[0], rest[:n], rest[n:], true
}

// Is reports whether a file with these first bytes is a log, or would be but for one damaged
// byte or changed line ends.
func Is(start []byte) bool {
	start = start[:min(len(start), len(Magic))]
	wrong := 0
	for i := range start {
		if start[i] != Magic[i] {
			wrong++
		}
	}
	return wrong == 0 && len(start) > 2 || wrong == 1 && len(start) == len(Magic) || bytes.HasPrefix(start, []byte(Magic[:4]))
}

// Sniff is [Is] for a stream. The reader that it returns yields all of src.
func Sniff(src io.Reader) (isLog bool, whole io.Reader, err error) {
	start := make([]byte, len(Magic))
	n, err := io.ReadFull(src, start)
	if isEnd(err) {
		err = nil
	}
	return Is(start[:n]), io.MultiReader(bytes.NewReader(start[:n]), src), err
}
