package tape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
)

// File is a replay whose chunks have passed their CRCs and have consecutive positions.
// It never changes, so goroutines share it.
type File struct {
	Header
	Ticks         int
	Keyframes     int
	KeyframeBytes int64 // how much of the file the keyframes take
	First, Last   Keyframe
	Cut           error // nil if the recording was closed

	src      io.ReaderAt
	size     int64
	version  uint32 // in the preamble
	validEnd int64  // where the last complete chunk ends
	index    index
}

// Open reads a replay through once, to check its chunks and index its keyframes.
func Open(src io.ReaderAt, size int64) (*File, error) {
	f := &File{src: src, size: size, validEnd: int64(preambleSize)}
	if err := f.readPreamble(); err != nil {
		return nil, err
	}
	var buf []byte
	for {
		c, err := f.chunkAt(f.validEnd)
		var data []byte
		if err == nil {
			data, err = f.data(c, &buf)
		}
		if errors.Is(err, errTruncated) || errors.Is(err, ErrDamaged) && f.zerosFrom(min(c.end-1, size-crcSize)) {
			return f.cutShort()
		}
		if err == nil {
			err = f.add(c, data)
		}
		if err != nil {
			return nil, err
		}
		if f.validEnd = c.end; c.kind == kindEnd {
			return f, nil
		}
	}
}

func (f *File) readPreamble() error {
	b := make([]byte, max(0, min(int64(preambleSize), f.size)))
	if err := f.read(b, 0); err != nil {
		return err
	}
	switch {
	case !strings.HasPrefix(Magic, string(b[:min(len(b), len(Magic))])):
		return fmt.Errorf("%w: it does not start as one does", ErrForeign)
	case len(b) < preambleSize:
		_, err := f.cutShort()
		return err
	}
	switch f.version = le.Uint32(b[len(Magic):]); {
	case !endsInCRC(b) || f.version == 0:
		return damaged(int64(len(Magic)), "the format's number is wrong")
	case f.version > Version:
		return fmt.Errorf("%w, %d, and this build reads up to %d: update biota", ErrNewer, f.version, Version)
	}
	return nil
}

// zerosFrom reports whether the file holds only zeros from offset on, as it does
// where a power cut let a file's length reach the disk before its data.
func (f *File) zerosFrom(offset int64) bool {
	buf := make([]byte, 1<<12)
	for ; offset < f.size; offset += int64(len(buf)) {
		b := buf[:min(int64(len(buf)), f.size-offset)]
		if f.read(b, offset) != nil || len(bytes.TrimLeft(b, "\x00")) > 0 {
			return false
		}
	}
	return true
}

func (f *File) cutShort() (*File, error) {
	if f.Keyframes == 0 {
		return nil, fmt.Errorf("%w: its %d bytes end before the starting state does, so nothing can be played", ErrCut, f.size)
	}
	f.Cut = fmt.Errorf("%w after byte %d, as by a crash or an unfinished copy: its first %d ticks are whole and can be played", ErrCut, f.validEnd, f.Ticks)
	return f, nil
}

// add checks that a chunk may follow those before it, and counts it.
func (f *File) add(c chunk, data []byte) error {
	switch first := c.Offset == int64(preambleSize); {
	case first != (c.kind == kindHeader):
		return damaged(c.Offset, "the header must be the first chunk, and no other")
	case first:
		r := fieldReader{rest: data}
		if f.Header = r.header(); r.bad || len(r.rest) > 0 || f.Check() != nil || f.Format() != f.version {
			return damaged(c.Offset, "the header is malformed")
		}
	case f.Keyframes == 0 && !c.Jump:
		return damaged(c.Offset, "the starting state is missing")
	case c.Position != f.Ticks || c.ticks > MaxTicks-f.Ticks:
		return damaged(c.Offset, "a chunk for position %d follows %d ticks", c.Position, f.Ticks)
	case c.kind == kindTicks:
		f.Ticks += c.ticks
	case c.kind == kindKeyframe:
		if due := f.Last.TickAt(c.Position); !c.Jump && c.Tick != due {
			return damaged(c.Offset, "a keyframe of tick %d stands at tick %d", c.Tick, due)
		}
		if f.Keyframes == 0 {
			f.First = c.Keyframe
		}
		f.Last = c.Keyframe
		f.index.add(f.Keyframes, c.Keyframe)
		f.Keyframes++
		f.KeyframeBytes += c.end - c.Offset
	case len(data) > 0 || c.end < f.size:
		return damaged(c.Offset, "there is data after the recording's end")
	}
	return nil
}

// TickAt returns the world's tick at a position between k and the next jump.
func (k Keyframe) TickAt(position int) uint64 { return k.Tick + uint64(position-k.Position) }

// validChunkAt is chunkAt for a chunk that Open has checked.
func (f *File) validChunkAt(offset int64) (chunk, error) {
	c, err := f.chunkAt(offset)
	if errors.Is(err, errTruncated) {
		err = damaged(offset, "the file has changed since it was opened")
	}
	return c, err
}

// KeyframesFrom yields k and the keyframes after it, up to a position.
func (f *File) KeyframesFrom(k Keyframe, upTo int) iter.Seq2[Keyframe, error] {
	return func(yield func(Keyframe, error) bool) {
		for offset := k.Offset; offset < f.validEnd; {
			c, err := f.validChunkAt(offset)
			if err != nil {
				yield(Keyframe{}, err)
				return
			}
			if c.Position > upTo || c.kind == kindKeyframe && !yield(c.Keyframe, nil) {
				return
			}
			offset = c.end
		}
	}
}

// KeyframeAt returns the last keyframe at or before a position, which must not be
// negative.
func (f *File) KeyframeAt(position int) (last Keyframe, err error) {
	for last, err = range f.KeyframesFrom(f.index.before(position), position) {
	}
	return last, err
}

// Save returns a reader of the save in the keyframe at an offset. It is a stream,
// since a small forged chunk can unpack to a huge one.
func (f *File) Save(offset int64) (io.Reader, error) {
	c, err := f.validChunkAt(offset)
	if err != nil {
		return nil, err
	}
	if c.kind != kindKeyframe {
		return nil, damaged(offset, "there is no keyframe")
	}
	z := new(inflater)
	return z, z.open(f, c, nil)
}
