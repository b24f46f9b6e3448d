package tape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
)

// File is a replay whose chunks have passed their CRCs and follow one another.
// It never changes, so goroutines share it.
type File struct {
	Header
	Ticks         int
	Keyframes     int
	KeyframeBytes int64 // of the file
	First, Last   Keyframe
	Cut           error // nil if the recording was closed

	src   io.ReaderAt
	size  int64
	whole int64 // where the last whole chunk ends
	index index
}

// Open reads a replay through once.
func Open(src io.ReaderAt, size int64) (*File, error) {
	f := &File{src: src, size: size, whole: int64(preambleSize)}
	if err := f.readPreamble(); err != nil {
		return nil, err
	}
	var buf []byte
	for {
		c, err := f.chunkAt(f.whole)
		var data []byte
		if err == nil {
			data, err = f.data(c, &buf)
		}
		if errors.Is(err, errShort) || errors.Is(err, ErrDamaged) && f.blankFrom(min(c.end-1, size-crcSize)) {
			return f.cutShort()
		}
		if err == nil {
			err = f.add(c, data)
		}
		if err != nil {
			return nil, err
		}
		if f.whole = c.end; c.kind == kindEnd {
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
	switch version := le.Uint32(b[len(Magic):]); {
	case !endsInCRC(b) || version == 0:
		return damaged(int64(len(Magic)), "the format's number is wrong")
	case version > Version:
		return fmt.Errorf("%w, %d, and this build reads up to %d: update biota", ErrNewer, version, Version)
	}
	return nil
}

// blankFrom reports whether the file holds only zeros from offset on, as it does
// where a power cut let a file's length reach the disk before its data.
func (f *File) blankFrom(offset int64) bool {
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
	f.Cut = fmt.Errorf("%w after byte %d, as by a crash or an unfinished copy: its first %d ticks are whole and can be played", ErrCut, f.whole, f.Ticks)
	return f, nil
}

// add takes in the next chunk, unless it cannot follow those before.
func (f *File) add(c chunk, data []byte) error {
	switch first := c.Offset == int64(preambleSize); {
	case first != (c.kind == kindHeader):
		return damaged(c.Offset, "the header must be the first chunk, and no other")
	case first:
		r := fields{rest: data}
		if f.Header = r.header(); r.bad || len(r.rest) > 0 || f.Check() != nil {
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

// wholeChunkAt is chunkAt for a chunk that Open has seen.
func (f *File) wholeChunkAt(offset int64) (chunk, error) {
	c, err := f.chunkAt(offset)
	if errors.Is(err, errShort) {
		err = damaged(offset, "the file has changed since it was opened")
	}
	return c, err
}

// KeyframesFrom yields k and the keyframes after it, up to a position.
func (f *File) KeyframesFrom(k Keyframe, upTo int) iter.Seq2[Keyframe, error] {
	return func(yield func(Keyframe, error) bool) {
		for offset := k.Offset; offset < f.whole; {
			c, err := f.wholeChunkAt(offset)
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

// KeyframeAt returns the last keyframe at or before a position from 0 up.
func (f *File) KeyframeAt(position int) (last Keyframe, err error) {
	for last, err = range f.KeyframesFrom(f.index.before(position), position) {
	}
	return last, err
}

// Save returns a reader of the save in the keyframe at an offset. It is a stream,
// since a small forged chunk can unpack to a huge one.
func (f *File) Save(offset int64) (io.Reader, error) {
	c, err := f.wholeChunkAt(offset)
	if err != nil {
		return nil, err
	}
	if c.kind != kindKeyframe {
		return nil, damaged(offset, "there is no keyframe")
	}
	z := new(inflater)
	return z, z.open(f, c, nil)
}
