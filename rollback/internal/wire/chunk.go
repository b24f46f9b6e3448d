package wire

import "github.com/biota/biota/internal/packet"

// ChunkSize is the length of every chunk of a save but the last.
const ChunkSize = 1024

// MaxSave is the size of the largest save that can be sent.
const MaxSave = 16 << 20

// Chunk is a part of a saved world.
type Chunk struct {
	Tick  uint64
	Size  int // of the whole save
	Index int
	Data  []byte
}

// Chunks returns the number of chunks in a save of the given size.
func Chunks(size int) int { return (size + ChunkSize - 1) / ChunkSize }

// Append encodes c.
func (c *Chunk) Append(dst []byte) []byte {
	return append(packet.AppendNumbers(append(dst, KindChunk), c.Tick, uint64(c.Size), uint64(c.Index)), c.Data...)
}

// Decode replaces c. Data points into src.
func (c *Chunk) Decode(src []byte) error {
	r := packet.NewReader(src)
	r.Require(r.Byte() == KindChunk)
	*c = Chunk{Tick: r.Number(), Size: int(r.UpTo(MaxSave)), Index: int(r.UpTo(MaxSave / ChunkSize))}
	r.Require(c.Index < Chunks(c.Size))
	c.Data = r.Bytes(min(ChunkSize, c.Size-c.Index*ChunkSize))
	return r.End()
}
