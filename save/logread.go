package save

// A log's changes are in terms of the types and the names that wrote it. If those are this
// game's, they are applied to Go values, which is quick. If not, they are applied to the
// stored forms, and the result is converted as a save is. A name that has changed shows only
// when it is met, so the quick way may have to give up, and the log be read again.

import (
	"bytes"
	"errors"
	"io"

	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// logFile loads a log's last commit. src yields all of origin, from which a magic's length has been read.
func (l *loader) logFile(src, origin io.Reader) error {
	file, start, canSeek := startOf(origin)
	if !canSeek {
		data, err := logfile.ReadAll(src, l.budget)
		if err != nil {
			return err
		}
		file, start = bytes.NewReader(data), 0
		src = file
	}
	quick := loader{blank: l.blank, schema: l.schema, budget: new(*l.budget)}
	err := quick.logOfThisGame(src)
	// The quick way is charged for memory that later commits free, so its ErrTooLarge is not final.
	if reportOf(&quick.changes).String() == "" && !errors.Is(err, ErrSchema) && !errors.Is(err, ErrTooLarge) {
		l.meta, l.log, l.sameGame = quick.log.Meta, quick.log, true
		return err
	}
	if _, err := file.Seek(start, io.SeekStart); err != nil {
		return err
	}
	l.blank = l.blank.Blank()
	doc, summary, err := logfile.Read(file, l.budget)
	if err != nil {
		return err
	}
	l.log = summary
	return l.document(doc)
}

// startOf returns the offset of the magic that has just been read from src, if src can go back.
func startOf(src io.Reader) (file io.ReadSeeker, start int64, ok bool) {
	if file, ok = src.(io.ReadSeeker); !ok {
		return nil, 0, false
	}
	at, err := file.Seek(0, io.SeekCurrent)
	return file, at - int64(len(logfile.Magic)), err == nil
}

// logOfThisGame loads a log, or returns an ErrSchema if it has other types or unknown names.
func (l *loader) logOfThisGame(src io.Reader) error {
	log, err := logfile.NewReader(src, l.budget)
	if err != nil {
		return err
	}
	if log.Fingerprint() != l.blank.Schema().Fingerprint {
		return ErrSchema
	}
	state, err := log.State()
	if err != nil {
		return err
	}
	objects, err := state.ReadHead(l.schema)
	if err != nil {
		return err
	}
	if state.Schema != l.schema {
		return ErrSchema
	}
	rest, err := l.decode(&state.Head, objects, state.Next)
	if err != nil {
		return err
	}
	if err := state.Finish(rest); err != nil {
		return err
	}
	err = log.EachCommit(l.applyChanges)
	l.log = log.Summary
	return err
}

func (l *loader) applyChanges(changes []byte) error {
	d := plan.Decoder{Data: changes, Budget: l.budget.Left, Names: &l.changes}
	err := l.blank.ApplyChanges(&d)
	l.budget.Left = d.Budget
	if _, unknownName := errors.AsType[*plan.NameError](err); unknownName {
		return savefile.Mark(ErrSchema, err)
	} else if errors.Is(err, plan.ErrBudget) {
		return l.budget.Exceeded()
	}
	return err
}

func (l *loader) report() Report {
	r := reportOf(&l.changes)
	r.Torn = l.log.Torn
	return r
}
