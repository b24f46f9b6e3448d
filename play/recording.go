package play

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/replay"
)

// recording is the file that a match writes its confirmed ticks to. It is made
// at the first write, so a match that never begins overwrites nothing.
type recording[I comparable] struct {
	path   string
	writer *replay.Writer[I]
	begun  bool
	file   *os.File
}

func newRecording[I comparable](path string, g Game[I], players int) (r *recording[I], err error) {
	if err := checkRecordFile(path); err != nil {
		return nil, err
	}
	r = &recording[I]{path: path}
	if r.writer, err = replay.NewWriter(r, g.Rules, players, replay.TickRate(g.TickRate)); err != nil {
		return nil, err
	}
	return r, nil
}

func checkRecordFile(path string) error {
	if err := writable(path); err != nil {
		return fmt.Errorf("-record: %w", err)
	}
	return nil
}

// writable finds a bad path before the match, and leaves what is there as it is.
func writable(path string) error {
	_, missing := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err = file.Close(); err == nil && errors.Is(missing, fs.ErrNotExist) {
		err = os.Remove(path)
	}
	return err
}

// Write is for the writer alone. Its first call has the whole starting state, so a crash
// leaves the earlier replay or one that plays.
func (r *recording[I]) Write(data []byte) (n int, err error) {
	if r.begun = true; r.file == nil {
		r.file, err = atomicfile.Create(r.path, func(dst io.Writer) (err error) {
			n, err = dst.Write(data)
			return err
		})
		return n, err
	}
	return r.file.Write(data)
}

// close does nothing for a nil recording.
func (r *recording[I]) close() error {
	if r == nil {
		return nil
	}
	err := r.writer.Close()
	switch {
	case !r.begun:
		return nil // there was no match to record, and the session says why
	case r.file == nil:
		return err
	}
	return errors.Join(err, r.file.Close())
}
