package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/tape"
)

// File is an open replay. Reading it needs none of the game's code, and takes the
// same memory whatever its length. It is safe for concurrent use.
type File struct {
	tape *tape.File
	size int64
	file *os.File // nil unless Open opened it
}

// Open opens the replay at path, and reads it through once to check it. A replay
// that was cut opens with its complete part: see [File.Cut].
func Open(path string) (*File, error) {
	file, err := atomicfile.Open(path)
	if err != nil {
		return nil, prefixErr(err)
	}
	f := &File{file: file}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not a regular file, which a replay must be for seeking: name a file")
	}
	if err == nil {
		f.size = info.Size()
		f.tape, err = tape.Open(file, f.size)
	}
	if err != nil {
		file.Close()
		return nil, f.wrapErr(err)
	}
	return f, nil
}

// NewFile is [Open] for the first size bytes of src, which must not change while
// the File is in use.
func NewFile(src io.ReaderAt, size int64) (*File, error) {
	t, err := tape.Open(src, size)
	if err != nil {
		return nil, prefixErr(err)
	}
	return &File{tape: t, size: size}, nil
}

// Close closes a file from [Open].
func (f *File) Close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}

// wrapErr adds the file's name to an error. It returns nil and io.EOF unchanged.
func (f *File) wrapErr(err error) error {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case f.file == nil:
		return prefixErr(err)
	}
	return fmt.Errorf("replay: %s: %w", f.file.Name(), err)
}

// Info describes a replay, or the complete part of one that was cut.
type Info struct {
	Game     string
	Version  int // the game's
	Players  int
	TickRate int // ticks a second

	Ticks               int    // how many were recorded, and so the last position
	FirstTick, LastTick uint64 // the world's, at the start and at the end
	Keyframes           int

	Bytes         int64 // of the file
	KeyframeBytes int64 // how many of those the keyframes take
}

// Info describes the replay.
func (f *File) Info() Info {
	t := f.tape
	return Info{
		Game: t.Game, Version: int(t.GameVersion), Players: t.Players, TickRate: t.TickRate,
		Ticks: t.Ticks, FirstTick: t.First.Tick, LastTick: t.Last.TickAt(t.Ticks), Keyframes: t.Keyframes,
		Bytes: f.size, KeyframeBytes: t.KeyframeBytes,
	}
}

// Format returns the number of the file's format: 2 for a game with catalogs, and
// otherwise 1.
func (f *File) Format() int { return int(f.tape.Format()) }

// Catalogs yields the name of each of the game's catalogs, in order, with a hash of its
// names and contents.
func (f *File) Catalogs() iter.Seq2[string, uint64] {
	return func(yield func(string, uint64) bool) {
		for _, c := range f.tape.Catalogs {
			if !yield(c.Name, c.Contents) {
				return
			}
		}
	}
}

// Cut returns nil if the recording was closed. Otherwise it returns an [ErrCut]
// that says how much can be played.
func (f *File) Cut() error { return f.wrapErr(f.tape.Cut) }

// Keyframe describes a saved state of the world in a replay.
type Keyframe struct {
	Position int
	Tick     uint64 // the world's
	Checksum uint64 // the world's
	Jump     bool   // it is the start, or follows a rewind, a load or an edit
	Size     int    // of its save

	file   *File
	offset int64
}

func (f *File) keyframe(k tape.Keyframe) Keyframe {
	return Keyframe{k.Position, k.Tick, k.Checksum, k.Jump, k.Size, f, k.Offset}
}

// Keyframes yields the keyframes in order, and ends after an error. Where two share
// a position, playback goes on from the later.
func (f *File) Keyframes() iter.Seq2[Keyframe, error] {
	return func(yield func(Keyframe, error) bool) {
		for k, err := range f.tape.KeyframesFrom(f.tape.First, f.tape.Ticks) {
			if !yield(f.keyframe(k), f.wrapErr(err)) {
				return
			}
		}
	}
}

// KeyframeAt returns the last keyframe at or before a position, clamped to the
// recording.
func (f *File) KeyframeAt(position int) (Keyframe, error) {
	k, err := f.tape.KeyframeAt(max(position, 0))
	return f.keyframe(k), f.wrapErr(err)
}

// Save returns the keyframe as a binary save, which loads as any other does, also
// into a game whose schema has changed. It allocates Size bytes. Its File must
// still be open.
func (k Keyframe) Save() ([]byte, error) {
	if k.file == nil {
		return nil, errors.New("replay: the Keyframe is empty: get one from a File")
	}
	var buf bytes.Buffer
	if err := k.file.unpack(&buf, k.offset); err != nil {
		return nil, k.file.wrapErr(err)
	}
	return buf.Bytes(), nil
}

func (f *File) unpack(dst io.Writer, keyframe int64) error {
	src, err := f.tape.Save(keyframe)
	if err == nil {
		_, err = io.Copy(dst, src)
	}
	return err
}

// Verify unpacks all the inputs and keyframes, and so finds damage that has valid
// CRCs. It does not look inside the saves, and does not report a cut.
func (f *File) Verify() error {
	for c := f.tape.Cursor(f.tape.First); ; {
		m, ok, err := c.Mark()
		switch {
		case err != nil:
		case !ok:
			err = c.Tick()
		case m.IsKeyframe:
			err = f.unpack(io.Discard, m.Offset)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return f.wrapErr(err)
		}
	}
}
