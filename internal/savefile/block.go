package savefile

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

// A file is a header and blocks. Blocks join into chunks: the first holds the
// metadata, and the rest the head and whole objects.
const (
	sumSize       = 4
	headerSize    = len(Magic) + 2 + sumSize
	blockHeadSize = 1 + 4 + 4 + sumSize
	maxBlock      = 1 << 20
	chunkGoal     = 128 << 10 // fits a core's cache, and is zstd's own block
)

// A block's flags.
const (
	compressed = 1 << iota
	continued  // the chunk goes on in the next block
	last
	knownFlags = compressed | continued | last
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

// recycle returns a buffer to the pool, unless one large object has bloated it.
func recycle(home *[]byte, buf []byte) {
	if cap(buf) <= 2*maxBlock {
		*home = buf[:0]
		buffers.Put(home)
	}
}
