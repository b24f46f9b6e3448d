package save

import (
	"fmt"
	"io"
	"os"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/store"
)

// Read replaces the contents of w with a save, binary or JSON, ends all
// snapshots and runs OnLoad. If it returns an error, w and its snapshots are as
// they were. It is a boundary, and an error inside [biota.World.Predict].
//
// It reads no byte past the end of a binary save, so that other data may follow.
// JSON takes all of src.
func Read(src io.Reader, w *biota.World, opts ...Option) (Report, error) {
	report, err := read(src, store.Of(w), gather(opts), false)
	return report, explain("", err)
}

// ReadFile is [Read] for the file at path, which must hold nothing else.
func ReadFile(path string, w *biota.World, opts ...Option) (Report, error) {
	return fromFile(path, func(src io.Reader) (Report, error) { return read(src, store.Of(w), gather(opts), true) })
}

func fromFile[T any](path string, read func(io.Reader) (T, error)) (result T, err error) {
	f, err := os.Open(path)
	if err != nil {
		return result, explain("", err)
	}
	defer f.Close()
	result, err = read(f)
	return result, explain(path, err)
}

func read(src io.Reader, w *store.World, o *options, alone bool) (Report, error) {
	if err := w.CanLoad("loading"); err != nil {
		return Report{}, err
	}
	schema, err := savefile.Describe(w.Schema())
	if err != nil {
		return Report{}, err
	}
	binary, src, err := savefile.Sniff(src)
	if err != nil {
		return Report{}, err
	}
	if !binary {
		return Report{}, ErrForeign
	}
	blank, budget := w.Blank(), savefile.NewBudget(o.maxBytes)
	r, err := savefile.NewReader(src, budget)
	if err != nil {
		return Report{}, err
	}
	objects, err := r.ReadHead(schema)
	if err != nil {
		return Report{}, err
	}
	if r.Schema != schema {
		return Report{}, fmt.Errorf("%w: it has other types", ErrSchema)
	}
	rest, err := fill(blank, &r.Head, objects, r.Next, budget)
	if err == nil {
		err = r.Finish(rest)
	}
	if err == nil && alone {
		err = savefile.ExpectEnd(src)
	}
	if err != nil {
		return Report{}, err
	}
	if err := w.Adopt(blank); err != nil {
		return Report{}, savefile.Damagedf("%w", err)
	}
	return Report{}, nil
}
