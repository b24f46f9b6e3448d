package savefile

// A save is streamed, and damage must be found before any byte is trusted. So a file
// is a header and then blocks of at most 1 MiB, each with one checksum for its
// lengths and one for its data. The checksums run on from block to block, which
// catches a block that is missing or out of place.
//
// A chunk is the data of one or more blocks, and is what the parsers see. The first
// chunk is the metadata, and the others hold the head and the objects. No object
// spans two chunks, so the decoder never runs out of input in the middle of one.

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
)

// Magic starts every binary save. Like PNG's, it does not survive a transfer
// that changes line ends or drops the eighth bit.
const Magic = "\x89BSV\r\n\x1a\n"

// Format is the version that is written, and the newest that is read.
const Format = 1

const (
	sumSize         = 4
	headerSize      = len(Magic) + 2 + sumSize
	blockHeaderSize = 1 + 4 + 4 + sumSize
	maxBlock        = 1 << 20
	chunkTarget     = 128 << 10 // fits a core's cache, and is zstd's own block
)

// A block's flags.
const (
	flagCompressed = 1 << iota
	flagContinued  // the chunk goes on in the next block
	flagLast
	knownFlags = flagCompressed | flagContinued | flagLast
)

var le = binary.LittleEndian

// castagnoli is lazy, since building the table takes longer than a small save.
var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// runningSum is the CRC-32C of the file so far, its stored sums aside, so that
// a block is right only in its own place.
type runningSum uint32

func (s *runningSum) add(b []byte) uint32 {
	*s = runningSum(crc32.Update(uint32(*s), castagnoli(), b))
	return uint32(*s)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// recycle returns buf to the pool in pooled, the pointer that the pool gave out. A
// buffer that one large object has grown is left to the collector.
func recycle(pooled *[]byte, buf []byte) {
	if cap(buf) <= 2*maxBlock {
		*pooled = buf[:0]
		buffers.Put(pooled)
	}
}
