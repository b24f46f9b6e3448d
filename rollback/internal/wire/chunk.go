package wire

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

// Append encodes p.
func (p *Chunk) Append(dst []byte) []byte {
	return append(appendNumbers(append(dst, KindChunk), p.Tick, uint64(p.Size), uint64(p.Index)), p.Data...)
}

// Decode replaces p. Data points into src.
func (p *Chunk) Decode(src []byte) error {
	r := reader{rest: src}
	r.require(r.byte() == KindChunk)
	*p = Chunk{Tick: r.number(), Size: int(r.upTo(MaxSave)), Index: int(r.upTo(MaxSave / ChunkSize))}
	r.require(p.Index < Chunks(p.Size))
	p.Data = r.bytes(min(ChunkSize, p.Size-p.Index*ChunkSize))
	return r.end()
}
