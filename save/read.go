package save

import (
	"errors"
	"io"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/evolve"
	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/saveform"
	"github.com/biota/biota/internal/savejson"
	"github.com/biota/biota/internal/store"
)

// Read replaces the contents of w with a save, binary or JSON, or with a [Log]'s last
// commit. It ends all snapshots and runs OnLoad. If it returns an error, w and its snapshots are as
// they were. It is a boundary, and an error inside [biota.World.Predict].
//
// It reads no byte past the end of a binary save, so that other data may follow.
// JSON and a log take all of src.
func Read(src io.Reader, w *biota.World, opts ...Option) (Report, error) {
	report, err := read(src, bridge.Store(w), applyOptions(opts), false)
	return report, wrapError("", err)
}

// ReadFile is [Read] for the file at path, which must hold nothing else.
func ReadFile(path string, w *biota.World, opts ...Option) (Report, error) {
	return fromFile(path, func(src io.Reader) (Report, error) { return read(src, bridge.Store(w), applyOptions(opts), true) })
}

func fromFile[T any](path string, read func(io.Reader) (T, error)) (result T, err error) {
	f, err := atomicfile.Open(path)
	if err != nil {
		return result, wrapError("", err)
	}
	defer f.Close()
	result, err = read(f)
	return result, wrapError(path, err)
}

// loader is the state of one load. It fills a blank world, which replaces the
// contents of the real one only if nothing fails.
type loader struct {
	blank     *store.World
	schema    *savefile.Schema
	budget    *savefile.Budget
	changes   savefile.Changes
	converted bool // the file had another schema

	meta     map[string]string
	log      logfile.Summary // zero unless the file is a log
	sameGame bool            // it is one that this game's commits can follow
}

// read loads a save into w. If wholeFile is set, nothing may follow it in src.
func read(src io.Reader, w *store.World, o *options, wholeFile bool) (Report, error) {
	if err := w.CanLoad("loading"); err != nil {
		return Report{}, err
	}
	l, err := fillBlank(src, w, o, wholeFile)
	if err != nil {
		return Report{}, err
	}
	if err := w.Load(l.blank); err != nil {
		return Report{}, l.classify(err)
	}
	return l.report(), nil
}

// fillBlank is read, up to where w would change.
func fillBlank(origin io.Reader, w *store.World, o *options, wholeFile bool) (*loader, error) {
	schema, err := savefile.Describe(w.Schema())
	if err != nil {
		return nil, err
	}
	form, src, err := saveform.Sniff(origin)
	if err != nil {
		return nil, err
	}
	l := &loader{blank: w.Blank(), schema: schema, budget: savefile.NewBudget(o.maxBytes)}
	l.changes.AllowUnknown, l.changes.DropTypes = o.allowUnknown, o.dropTypes
	switch form {
	case saveform.Binary:
		if err = l.binary(src); err == nil && wholeFile {
			err = savefile.ExpectEnd(src)
		}
	case saveform.Log:
		err = l.logFile(src, origin)
	case saveform.JSON:
		err = l.json(src)
	}
	return l, err
}

func (l *loader) binary(src io.Reader) error {
	r, err := savefile.NewReader(src, l.budget)
	if err != nil {
		return err
	}
	l.meta = r.Meta
	objects, err := r.ReadHead(l.schema)
	if err != nil {
		return err
	}
	if r.Schema != l.schema {
		doc, err := r.Document(objects)
		if err != nil {
			return err
		}
		return l.document(doc)
	}
	rest, err := l.decode(&r.Head, objects, r.Next)
	if err != nil {
		return err
	}
	return r.Finish(rest)
}

func (l *loader) json(src io.Reader) error {
	doc, err := savejson.Read(src, savejson.Options{Game: l.blank.Schema(), Changes: &l.changes, Budget: l.budget})
	if err != nil {
		return err
	}
	return l.document(doc)
}

func (l *loader) document(doc *savefile.Document) (err error) {
	head := doc.Head
	l.meta = doc.Meta
	var tables [][]byte
	if l.converted = !doc.Schema.Equal(l.schema); l.converted {
		if head, tables, err = evolve.Convert(doc, l.blank.Schema(), &l.changes, l.budget); err != nil {
			return err
		}
	} else {
		for _, t := range doc.Tables {
			tables = append(tables, t.Data)
		}
	}
	_, err = l.decode(&head, nil, func() (objects []byte, _ error) {
		for len(objects) == 0 && len(tables) > 0 {
			objects, tables = tables[0], tables[1:]
		}
		return objects, nil
	})
	return err
}

// classify wraps the error of an invalid value. A converted file has already been
// validated, so there the cause is the change of schema and not damage. So is a name
// that a catalog lacks, since a stored schema says nothing of catalogs.
func (l *loader) classify(err error) error {
	if _, unknownName := errors.AsType[*plan.NameError](err); unknownName || l.converted {
		return savefile.Mark(ErrSchema, err)
	}
	return savefile.Damagedf("%w", err)
}
