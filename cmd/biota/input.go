package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/saveform"
	"github.com/biota/biota/internal/savejson"
	"github.com/biota/biota/internal/tape"
)

// readFlags are the flags of every command that reads saves.
type readFlags struct {
	schemaPath string
	maxBytes   int64
	schema     *savefile.Schema
	usedStdin  bool
}

func (f *readFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.schemaPath, "schema", "", "take the schema of a hand-written file from this `save`")
	cmd.Flags().Int64Var(&f.maxBytes, "max-bytes", savefile.DefaultLimit, "the most memory that reading one file may take")
}

// input is an open file, or standard input.
type input struct {
	*bufio.Reader
	name     string
	flags    *readFlags
	progress *progress
	cmd      *cobra.Command

	// unchecked, unless nil, lets JSON be read past what only the game could read.
	unchecked *savejson.Unchecked

	// document sets these.
	form saveform.Form
	log  logfile.Summary // zero unless the form is Log
}

// open calls use with the file at path, which is - for standard input. It puts
// the file's name before an error, and makes an error in the file a finding.
func (f *readFlags) open(cmd *cobra.Command, path string, use func(*input) error) error {
	src, name, size := cmd.InOrStdin(), "standard input", int64(-1)
	if path != "-" {
		file, err := atomicfile.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
		src, name = file, path
	} else if f.usedStdin {
		return errors.New("standard input can be read only once: give the other file by its path")
	} else {
		f.usedStdin = true
	}
	in := &input{name: name, flags: f, progress: newProgress(cmd.ErrOrStderr(), "reading", size), cmd: cmd}
	defer in.progress.stop()
	in.Reader = bufio.NewReader(io.TeeReader(src, in.progress))
	if err := use(in); err != nil {
		return fmt.Errorf("%s: %w", name, asFinding(err))
	}
	return nil
}

// asFinding marks the errors that say that a file is bad, as opposed to those that
// say that it could not be checked.
func asFinding(err error) error {
	for _, bad := range []error{savefile.ErrEmpty, savefile.ErrCut, savefile.ErrDamaged, savefile.ErrInvalid, savefile.ErrSchema} {
		if errors.Is(err, bad) {
			return savefile.Mark(errFinding, err)
		}
	}
	return err
}

// document reads the save at path, binary or JSON.
func (f *readFlags) document(cmd *cobra.Command, path string) (doc *savefile.Document, err error) {
	err = f.open(cmd, path, func(in *input) error {
		doc, err = in.document()
		return err
	})
	return doc, err
}

// isReplay looks at the start of a file that has not been read yet.
func (in *input) isReplay() bool {
	start, _ := in.Peek(len(tape.Magic)) // the next read meets any error again
	return tape.Is(start)
}

// document reads in as a save, or a log as that of its last commit.
func (in *input) document() (doc *savefile.Document, err error) {
	defer in.progress.stop()
	if in.isReplay() {
		return nil, errors.New(`it is a replay, which holds many states: write one as a save with "biota extract"`)
	}
	var src io.Reader
	if in.form, src, err = saveform.Sniff(in); err == nil && in.form == saveform.JSON {
		err = in.flags.loadSchema(in.cmd)
	}
	if err == nil {
		budget := savefile.NewBudget(in.flags.maxBytes)
		doc, in.log, err = in.form.Read(src, savejson.Options{Schema: in.flags.schema, Budget: budget, Unchecked: in.unchecked, Progress: in.progress.checking})
	}
	switch {
	case errors.Is(err, savejson.ErrNoSchema):
		err = fmt.Errorf("%w: name any save of the game with --schema", err)
	case errors.Is(err, savefile.ErrTooLarge):
		err = fmt.Errorf("%w (--max-bytes)", err)
	}
	return doc, err
}

func (f *readFlags) loadSchema(cmd *cobra.Command) error {
	path := f.schemaPath
	if path == "" {
		return nil
	}
	f.schemaPath = "" // so that the save cannot ask for itself
	doc, err := f.document(cmd, path)
	if err != nil {
		f.schemaPath = path
		return fmt.Errorf("--schema %s", err.Error()) // not wrapped: it is no finding about the file being read
	}
	f.schema = doc.Schema
	return nil
}
