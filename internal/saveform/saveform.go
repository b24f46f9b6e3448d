// Package saveform tells the three forms of a saved world apart, and reads any of them
// without the game's types.
package saveform

import (
	"io"

	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/savejson"
)

// Form is the way in which a file holds a world.
type Form uint8

// The forms. What starts with neither magic counts as JSON, whose reader says what is wrong with it.
const (
	Binary Form = iota
	Log
	JSON
)

// Sniff reads a magic's length of src to find its form. The reader that it returns yields all of src.
func Sniff(src io.Reader) (form Form, whole io.Reader, err error) {
	isBinary, src, err := savefile.Sniff(src)
	if err != nil || isBinary {
		return Binary, src, err
	}
	isLog, src, err := logfile.Sniff(src)
	if err != nil || isLog {
		return Log, src, err
	}
	return JSON, src, nil
}

// Read reads all of src, which has this form. It gives a log as the save of its last commit,
// and the summary is zero for any other form. Of the options, only the Budget is not for JSON alone.
func (f Form) Read(src io.Reader, o savejson.Options) (doc *savefile.Document, log logfile.Summary, err error) {
	switch f {
	case Binary:
		if doc, err = savefile.Read(src, o.Budget); err == nil {
			err = savefile.ExpectEnd(src)
		}
	case Log:
		doc, log, err = logfile.Read(src, o.Budget)
	case JSON:
		doc, err = savejson.Read(src, o)
	}
	return doc, log, err
}
