package logfile

// A batch is synced before the next is written, so a crash can spoil only the last one,
// though in any of its bytes. A bad batch is therefore torn if it is the last, and damaged
// if it is not. Where its header is sound, that says where it ends. Where it is not, the
// rest of the file is searched for a later header.

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/biota/biota/internal/savefile"
)

// Summary is what reading a whole log has found.
type Summary struct {
	Meta    map[string]string
	Commits int   // after the state
	Torn    int64 // the bytes that were dropped from the end

	header header
	end    int64 // of the last whole batch
}

// Reader reads a log from start to end: first [Reader.State], then [Reader.EachCommit].
type Reader struct {
	Summary

	src    io.Reader
	state  io.LimitedReader
	budget *savefile.Budget
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// NewReader reads the header of what [Is] has accepted.
func NewReader(src io.Reader, budget *savefile.Budget) (*Reader, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	return &Reader{Summary{header: h, end: h.stateEnd()}, src, io.LimitedReader{R: src, N: h.stateSize}, budget}, nil
}

// Fingerprint returns that of the schema that wrote the log.
func (r *Reader) Fingerprint() uint64 { return r.header.fingerprint }

// State returns a reader of the save that the log starts with, and sets r.Meta to its metadata.
func (r *Reader) State() (*savefile.Reader, error) {
	state, err := savefile.NewReader(&r.state, r.budget)
	if err == nil {
		r.Meta = state.Meta
	}
	return state, err
}

// EachCommit calls apply with the encoded changes of each commit, which are valid during that
// call. An error from apply counts as damage, unless it is an ErrTooLarge or an ErrSchema.
func (r *Reader) EachCommit(apply func(changes []byte) error) error {
	if r.state.N > 0 {
		return savefile.Damagedf("its state is shorter than the log's header says")
	}
	src := bufio.NewReaderSize(r.src, 32<<10)
	var batch []byte
	for {
		start, err := src.Peek(batchHeaderSize)
		if isEnd(err) {
			r.Torn = int64(len(start))
			return nil
		} else if err != nil {
			return err
		}
		size := r.header.batchSize(r.end, start)
		if size == 0 {
			return r.searchRest(src)
		}
		if batch, err = readUpTo(batch[:0], src, batchHeaderSize+size+sumSize, r.budget); err != nil {
			return err
		}
		if int64(len(batch)) < batchHeaderSize+size+sumSize {
			r.Torn = int64(len(batch))
			return nil
		}
		records := batch[batchHeaderSize : len(batch)-sumSize]
		if r.header.sum(r.end, records) != le.Uint64(batch[len(batch)-sumSize:]) {
			if _, err = src.Peek(1); isEnd(err) {
				r.Torn = int64(len(batch))
				return nil
			} else if err != nil {
				return err
			}
			return r.damagedBatch()
		}
		if err := r.records(records, apply); err != nil {
			return err
		}
		r.end += int64(len(batch))
	}
}

// readUpTo appends n bytes to b, or all that src has. It takes memory only as they arrive.
func readUpTo(b []byte, src io.Reader, n int64, budget *savefile.Budget) (_ []byte, err error) {
	for n > 0 {
		step := int(min(n, 64<<10))
		if b, err = budget.Grow(b, step); err != nil {
			return nil, err
		}
		got, err := io.ReadFull(src, b[len(b):len(b)+step])
		if b, n = b[:len(b)+got], n-int64(got); isEnd(err) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return b, nil
}

// ReadAll returns all of src, within the budget.
func ReadAll(src io.Reader, budget *savefile.Budget) ([]byte, error) {
	return readUpTo(nil, src, maxSize, budget)
}

func (r *Reader) damagedBatch() error {
	return savefile.Damagedf("the batch at byte %d fails its checksum, and is not the last: to give up all from there on, cut a copy of the file to %[1]d bytes", r.end)
}

// searchRest judges what follows the last whole batch, when that starts with no header.
func (r *Reader) searchRest(src *bufio.Reader) error {
	for offset := r.end; ; {
		window, err := src.Peek(src.Size())
		if err != nil && !isEnd(err) {
			return err
		}
		i := 0
		for ; i+batchHeaderSize <= len(window); i++ {
			if r.header.batchSize(offset+int64(i), window[i:]) != 0 {
				return r.damagedBatch()
			}
		}
		if err != nil {
			r.Torn = offset + int64(len(window)) - r.end
			return nil
		}
		_, _ = src.Discard(i) // they are in the buffer
		offset += int64(i)
	}
}

func (r *Reader) records(records []byte, apply func(changes []byte) error) error {
	for len(records) > 0 {
		kind, data, rest, ok := cutRecord(records)
		switch {
		case ok && kind == commitRecord:
			r.Commits++
			if err := apply(data); err != nil {
				return asDamage(fmt.Sprintf("commit %d", r.Commits), err)
			}
		case ok && kind == metaRecord:
			left := r.budget.Left // each replaces the one before, so they do not add up
			meta, err := savefile.ParseMeta(data, r.budget)
			if r.budget.Left = left; err != nil {
				return err
			}
			r.Meta = meta
		default:
			return savefile.Damagedf("the batch at byte %d holds an impossible record", r.end)
		}
		records = rest
	}
	return nil
}

func asDamage(where string, err error) error {
	if errors.Is(err, savefile.ErrTooLarge) || errors.Is(err, savefile.ErrSchema) {
		return err
	}
	return savefile.Damagedf("%s: %w", where, err)
}

// Document reads the state and the commits, and returns the save of the last one.
func (r *Reader) Document() (*savefile.Document, error) { return r.documentWith(nil) }

// documentWith is Document for a log that goes on with more records.
func (r *Reader) documentWith(more []byte) (*savefile.Document, error) {
	state, err := r.State()
	if err != nil {
		return nil, err
	}
	objects, err := state.ReadHead(nil)
	if err != nil {
		return nil, err
	}
	doc, err := state.Document(objects)
	if err != nil {
		return nil, err
	}
	editor := savefile.NewEditor(doc, r.budget)
	if err := r.EachCommit(editor.Apply); err != nil {
		return nil, err
	}
	if err := r.records(more, editor.Apply); err != nil {
		return nil, err
	}
	if doc, err = editor.Document(); err != nil {
		return nil, asDamage("after the last commit", err)
	}
	doc.Meta = r.Meta
	return doc, nil
}

// Read returns the save of a log's last commit.
func Read(src io.Reader, budget *savefile.Budget) (*savefile.Document, Summary, error) {
	r, err := NewReader(src, budget)
	if err != nil {
		return nil, Summary{}, err
	}
	doc, err := r.Document()
	return doc, r.Summary, err
}

// ReadMeta returns a log's latest metadata. It neither checks nor keeps the objects.
func ReadMeta(src io.Reader, budget *savefile.Budget) (map[string]string, error) {
	r, err := NewReader(src, budget)
	if err != nil {
		return nil, err
	}
	if _, err := r.State(); err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.Discard, &r.state); err != nil {
		return nil, err
	}
	if r.state.N > 0 {
		return nil, fmt.Errorf("%w: %d bytes of its state are missing", savefile.ErrCut, r.state.N)
	}
	err = r.EachCommit(func([]byte) error { return nil })
	return r.Meta, err
}
