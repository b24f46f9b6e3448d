package savefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/biota/biota/internal/browser"
)

// Reader reads a binary save a chunk at a time. It hands out nothing that has
// not passed its checksum, and reads no byte past the save's end.
type Reader struct {
	Head // NewReader sets its Meta, and ReadHead the rest

	src    io.Reader
	budget *Budget
	pacer  *browser.Pacer // nil in a load, during which the page must not run the game
	offset int64
	sum    runningSum
	ended  bool
	header [max(headerSize, blockHeaderSize)]byte

	chunk   []byte
	frame   []byte  // a block as zstd wrote it
	charged int     // to the budget: the length of the longest chunk so far
	pooled  *[]byte // for recycle
}

// Sniff reports whether src starts as a binary save does, or as one would but
// for one damaged byte. The reader that it returns yields all of src.
func Sniff(src io.Reader) (binary bool, whole io.Reader, err error) {
	start := make([]byte, len(Magic))
	n, err := io.ReadFull(src, start)
	if n == 0 && errors.Is(err, io.EOF) {
		return false, nil, ErrEmpty
	}
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return false, nil, err
	}
	wrong := 0
	for i := range n {
		if start[i] != Magic[i] {
			wrong++
		}
	}
	binary = wrong == 0 || wrong == 1 && n == len(Magic) || bytes.HasPrefix(start, []byte(Magic[:4]))
	return binary, io.MultiReader(bytes.NewReader(start[:n]), src), nil
}

// NewReader reads the header and the metadata of what [Sniff] has accepted.
func NewReader(src io.Reader, budget *Budget) (*Reader, error) {
	r := &Reader{src: src, budget: budget, pooled: buffers.Get().(*[]byte)}
	r.chunk = *r.pooled
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	chunk, err := r.Next()
	if err != nil {
		return nil, err
	}
	if r.Meta, err = parseMeta(chunk, budget); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reader) readHeader() error {
	b := r.header[:headerSize]
	if err := r.readFull(b); err != nil {
		return err
	}
	if string(b[:len(Magic)]) != Magic {
		return Damagedf("its first bytes are wrong: if it was copied or checked out as text, get it again as binary")
	}
	if err := r.verify(b); err != nil {
		return err
	}
	return CheckFormat(uint64(le.Uint16(b[len(Magic):])))
}

// CheckFormat returns an error unless this program reads the given format.
func CheckFormat(format uint64) error {
	switch {
	case format > Format:
		return fmt.Errorf("%w: it has format %d, and this program reads up to %d: update the program", ErrNewer, format, Format)
	case format < 1:
		return Damagedf("it has format 0, which does not exist")
	}
	return nil
}

// ReadHead reads the schema and the slots, and returns the objects in the rest of
// their chunk. If the file's schema equals known, r.Schema is known itself.
func (r *Reader) ReadHead(known *Schema) (objects []byte, err error) {
	chunk, err := r.Next()
	if err != nil {
		return nil, err
	}
	return r.parse(chunk, known, r.budget)
}

// Next returns the next chunk, which is valid until the next call.
func (r *Reader) Next() ([]byte, error) {
	if r.ended {
		return nil, Damagedf("it holds less than it declares")
	}
	r.chunk = r.chunk[:0]
	for {
		flags, err := r.readBlock()
		if err != nil {
			return nil, err
		}
		if flags&flagContinued == 0 {
			r.ended = flags&flagLast != 0
			return r.chunk, nil
		}
	}
}

// Finish checks that the save ends here, given what is left of its last chunk.
func (r *Reader) Finish(rest []byte) error {
	if len(rest) > 0 || !r.ended {
		return Damagedf("it holds more than it declares")
	}
	recycle(r.pooled, r.chunk)
	r.chunk = nil
	return nil
}

// readBlock adds a block's data to the chunk.
func (r *Reader) readBlock() (flags byte, err error) {
	at, header := r.offset, r.header[:blockHeaderSize]
	if err := r.readChecked(header); err != nil {
		return 0, err
	}
	flags = header[0]
	stored, size := le.Uint32(header[1:]), le.Uint32(header[5:])
	isCompressed := flags&flagCompressed != 0
	if flags&^knownFlags != 0 || flags&(flagContinued|flagLast) == flagContinued|flagLast || size == 0 || size > maxBlock || stored > size || !isCompressed && stored != size {
		return 0, Damagedf("the block at byte %d has impossible flags or lengths", at)
	}
	start := len(r.chunk)
	end := start + int(size)
	if err := r.budget.Spend(int64(max(end-r.charged, 0))); err != nil {
		return 0, err
	}
	r.charged = max(r.charged, end)
	r.chunk = slices.Grow(r.chunk, int(size)+sumSize)[:end]
	if !isCompressed {
		return flags, r.readChecked(r.chunk[start : end+sumSize])
	}
	r.Compressed = true
	r.frame = slices.Grow(r.frame[:0], int(stored)+sumSize)[:stored+sumSize]
	if err := r.readChecked(r.frame); err != nil {
		return 0, err
	}
	decoder := decoders.Get().(*zstd.Decoder)
	defer decoders.Put(decoder)
	data, err := decoder.DecodeAll(r.frame[:stored], r.chunk[start:start:end])
	if err != nil || len(data) != int(size) {
		return 0, Damagedf("the block at byte %d does not decompress to its %d bytes", at, size)
	}
	copy(r.chunk[start:], data) // nothing moves unless the decoder chose a buffer of its own
	return flags, nil
}

// readChecked fills b and verifies the checksum that it ends with.
func (r *Reader) readChecked(b []byte) error {
	if err := r.readFull(b); err != nil {
		return err
	}
	return r.verify(b)
}

func (r *Reader) readFull(b []byte) error {
	n, err := io.ReadFull(r.src, b)
	r.offset += int64(n)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: it ends after %d bytes", ErrCut, r.offset)
	}
	return err
}

func (r *Reader) verify(b []byte) error {
	n := len(b) - sumSize
	if r.sum.add(b[:n]) != le.Uint32(b[n:]) {
		return Damagedf("bytes %d to %d fail their checksum", r.offset-int64(len(b)), r.offset-1)
	}
	return nil
}

// ExpectEnd returns an error if src, a file that held one save, holds more.
func ExpectEnd(src io.Reader) error {
	n, err := io.ReadFull(src, make([]byte, 1))
	if n > 0 {
		return Damagedf("other bytes follow its end")
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
