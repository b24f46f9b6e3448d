package tape

import (
	"bytes"
	"io"
	"math"
)

// Cursor reads a replay forwards from a keyframe. At each position, call Mark for
// the checksums and keyframes recorded there, and then Tick to move to the next.
type Cursor struct {
	Position int
	Base     Keyframe // the last keyframe that it passed
	Entries  []byte   // after Tick, that tick's entries, one for each player

	file   *File
	chunk  chunk
	ops    fieldReader
	run    int // ticks to play before the next op
	left   int // ticks of the chunk that no op has played yet
	window []byte
	buf    bytes.Buffer
	z      *inflater
}

// Mark is a checksum or a keyframe.
type Mark struct {
	Keyframe   // a bare checksum sets only Position, Tick and Checksum
	IsKeyframe bool
}

// Cursor returns a cursor whose first mark is k.
func (f *File) Cursor(k Keyframe) *Cursor {
	return &Cursor{
		Position: k.Position, Base: k, Entries: make([]byte, f.Players*f.EntrySize()),
		file: f, chunk: chunk{end: k.Offset}, z: new(inflater),
	}
}

// Clone returns a cursor at the same place, for the same goroutine.
func (c *Cursor) Clone() *Cursor {
	d := *c
	d.Entries, d.ops.rest, d.window, d.buf = bytes.Clone(c.Entries), bytes.Clone(c.ops.rest), bytes.Clone(c.window), bytes.Buffer{}
	return &d
}

// Mark returns the next mark at this position, if there is one.
func (c *Cursor) Mark() (m Mark, ok bool, err error) {
	for c.run == 0 && !ok && err == nil {
		switch {
		case len(c.ops.rest) > 0:
			m, ok, err = c.op()
		case c.left > 0 || c.ops.bad:
			err = c.malformed()
		case c.chunk.end < c.file.validEnd:
			m, ok, err = c.nextChunk()
		default:
			return m, false, nil
		}
	}
	return m, ok, err
}

// Tick skips the marks that are left and moves on by one tick. At the end it
// returns io.EOF.
func (c *Cursor) Tick() error {
	for c.run == 0 {
		if _, ok, err := c.Mark(); err != nil {
			return err
		} else if !ok && c.run == 0 {
			return io.EOF
		}
	}
	c.run--
	c.Position++
	return nil
}

// Damaged returns an error that gives the offset of the chunk being read.
func (c *Cursor) Damaged(cause error) error { return damaged(c.chunk.Offset, "%v", cause) }

func (c *Cursor) malformed() error {
	c.ops = fieldReader{bad: true} // so that every later call fails too
	return damaged(c.chunk.Offset, "the inputs after position %d are malformed", c.Position)
}

func (c *Cursor) op() (m Mark, ok bool, err error) {
	op := c.ops.uvarint(math.MaxInt32)
	switch code, n := op&(1<<opBits-1), op>>opBits; {
	case code == opPlay && n > 0 && n <= c.left:
		c.run, c.left = n, c.left-n
	case code == opChecksum && n == 0:
		m.Keyframe, ok = Keyframe{Position: c.Position, Tick: c.Base.TickAt(c.Position), Checksum: c.ops.u64()}, true
	case (code == opPresent || code == opAbsent) && n < c.file.Players:
		entry := c.Entries[n*c.file.EntrySize():]
		entry[0] = byte(opAbsent - code)
		copy(entry[1:], c.ops.take(c.file.InputSize))
	default:
		c.ops.bad = true
	}
	if c.ops.bad {
		return Mark{}, false, c.malformed()
	}
	return m, ok, nil
}

func (c *Cursor) nextChunk() (m Mark, ok bool, err error) {
	next, err := c.file.validChunkAt(c.chunk.end)
	if err != nil {
		return m, false, err
	}
	switch next.kind {
	case kindKeyframe:
		clear(c.Entries)
		c.Base, c.window = next.Keyframe, c.window[:0]
		m, ok = Mark{next.Keyframe, true}, true
	case kindTicks:
		c.buf.Reset()
		if err = c.z.open(c.file, next, c.window); err == nil {
			_, err = c.buf.ReadFrom(c.z)
		}
		if err != nil {
			return m, false, err
		}
		c.ops, c.left = fieldReader{rest: c.buf.Bytes()}, next.ticks
		c.window = append(c.window, c.ops.rest...)
		c.window = c.window[:copy(c.window, c.window[max(0, len(c.window)-windowSize):])]
	}
	c.chunk = next
	return m, ok, nil
}
