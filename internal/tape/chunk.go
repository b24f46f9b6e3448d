package tape

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
)

const (
	maxHead    = 3*10 + 16 // the fields before a chunk's data, at their longest
	maxPayload = MaxSave + MaxSave/8
)

// errTruncated says that the file ends inside a chunk.
var errTruncated = errors.New("the file ends inside a chunk")

// chunk describes a chunk, from its frame (kind, length and their CRC) and its
// head (the fields at the start of the payload).
type chunk struct {
	Keyframe // other kinds set only Offset, Position and Size
	kind     byte
	ticks    int
	end      int64 // of the chunk, or of its frame if that is damaged
	headSize int
}

// chunkAt reads the start of a chunk. The payload's CRC is left to [File.data].
func (f *File) chunkAt(offset int64) (c chunk, err error) {
	c.Offset, c.end = offset, offset+frameSize
	if c.end > f.size {
		return c, errTruncated
	}
	b := make([]byte, min(frameSize+maxHead, f.size-offset))
	if err := f.read(b, offset); err != nil {
		return c, err
	}
	length := int64(le.Uint32(b[1:]))
	if !endsInCRC(b[:frameSize]) || length > maxPayload {
		return c, damaged(offset, "a chunk's kind or length is wrong")
	}
	if c.kind, c.end = b[0], c.end+length+crcSize; c.end > f.size {
		return c, errTruncated
	}
	head := b[frameSize:][:min(length, maxHead)]
	r := fieldReader{rest: head}
	switch c.kind {
	case kindHeader:
	case kindKeyframe:
		c.Keyframe = r.keyframe()
		c.Offset = offset
	case kindTicks:
		c.Position, c.ticks, c.Size = r.uvarint(MaxTicks), r.uvarint(maxChunkTicks), r.uvarint(maxOps)
	case kindEnd:
		c.Position = r.uvarint(MaxTicks)
	default:
		return c, damaged(offset, "a chunk is of the unknown kind %#02x", c.kind)
	}
	if r.bad {
		return c, damaged(offset, "a chunk's numbers are missing or out of range")
	}
	c.headSize = len(head) - len(r.rest)
	return c, nil
}

// data reads a chunk's payload into buf, checks it, and returns the part after
// the fields that [File.chunkAt] read.
func (f *File) data(c chunk, buf *[]byte) ([]byte, error) {
	n := int(c.end - c.Offset - frameSize)
	*buf = slices.Grow((*buf)[:0], n+len(lastBlock))[:n]
	if err := f.read(*buf, c.Offset+frameSize); err != nil {
		return nil, err
	}
	if !endsInCRC(*buf) {
		return nil, damaged(c.Offset, "a chunk fails its CRC")
	}
	return (*buf)[c.headSize : n-crcSize], nil
}

func (f *File) read(b []byte, offset int64) error {
	n, err := f.src.ReadAt(b, offset)
	switch {
	case n == len(b):
		return nil
	case errors.Is(err, io.EOF):
		return damaged(offset+int64(n), "the file has shrunk since it was opened")
	}
	return err
}

// lastBlock is an empty final block, which ends a DEFLATE stream that was flushed.
var lastBlock = []byte{1, 0, 0, 0xff, 0xff}

// inflater decompresses the data of a chunk, and reuses its buffers for the next.
type inflater struct {
	chunk      chunk
	left       int // bytes still expected, going by the size that the chunk declares
	compressed []byte
	src        bytes.Reader
	flate      io.Reader
}

// open starts on a chunk. window is the decompressed data before it, which the
// DEFLATE stream may refer back to.
func (z *inflater) open(f *File, c chunk, window []byte) error {
	compressed, err := f.data(c, &z.compressed)
	if err != nil {
		return err
	}
	if c.kind == kindTicks {
		compressed = append(compressed, lastBlock...)
	}
	z.chunk, z.left = c, c.Size
	z.src.Reset(compressed)
	if z.flate == nil {
		z.flate = flate.NewReaderDict(&z.src, window)
		return nil
	}
	return z.flate.(flate.Resetter).Reset(&z.src, window)
}

func (z *inflater) Read(b []byte) (int, error) {
	n, err := z.flate.Read(b)
	z.left -= n
	if z.left < 0 || err != nil && (!errors.Is(err, io.EOF) || z.left > 0 || z.src.Len() > 0) {
		return 0, damaged(z.chunk.Offset, "a chunk does not unpack to its %d bytes", z.chunk.Size)
	}
	return n, err
}
