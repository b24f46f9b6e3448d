package logfile

import (
	"errors"
	"io"
	"os"

	"github.com/biota/biota/internal/atomicfile"
)

// ErrLocked means that another writer has the log.
var ErrLocked = errors.New("another writer has the log: close it there, or end that program")

// errLost means that the file at the log's path is not what its writer left there.
var errLost = errors.New("the log was removed, replaced or damaged while it was open: the next Commit writes it afresh")

// Disk is the place of one log: its path, and a temporary file beside it.
type Disk interface {
	// Read opens the log for reading, in a way that lets it be replaced meanwhile.
	Read() (io.ReadCloser, error)
	// Open opens the log for reading and writing.
	Open() (File, error)
	// CreateTemp makes the temporary file, empty.
	CreateTemp() (File, error)
	RemoveTemp()
	// KeepBackup keeps the log at another path. The temporary file exists.
	KeepBackup(path string) error
	// Rename makes the temporary file the log. Neither is open for writing.
	Rename() error
	// SyncName puts the last Rename on the disk.
	SyncName() error
	// Unlock lets another writer have the log.
	Unlock()
}

// File is an open file of a Disk.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	Sync() error
}

// Lock returns the Disk of the log at path, which need not exist, or [ErrLocked].
//
// The lock is on a hidden file of its own, since a rewrite replaces the log's. The system
// releases it when the process ends.
func Lock(path string) (Disk, error) {
	path, err := atomicfile.Resolve(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is a folder or a device: give the path of a file")
	}
	// A rewrite keeps the file's mode, so no commit could ever be added to one that is read-only.
	if f, err := os.OpenFile(path, os.O_RDWR, 0); err == nil {
		f.Close()
	} else if errors.Is(err, os.ErrPermission) {
		return nil, err
	}
	unlock, err := lockFile(atomicfile.Beside(path, "biota-lock"))
	if err != nil {
		return nil, err
	}
	d := &osDisk{path, atomicfile.Beside(path, "biota-new"), unlock}
	d.RemoveTemp() // a killed writer's
	return d, nil
}

type osDisk struct {
	path, temp string
	unlock     func()
}

func (d *osDisk) Read() (io.ReadCloser, error) { return atomicfile.Open(d.path) }
func (d *osDisk) CreateTemp() (File, error)    { return atomicfile.CreateLike(d.path, d.temp) }
func (d *osDisk) RemoveTemp()                  { os.Remove(d.temp) }
func (d *osDisk) KeepBackup(path string) error { return atomicfile.KeepBackup(d.path, path, d.temp) }
func (d *osDisk) Rename() error                { return atomicfile.Rename(d.temp, d.path) }
func (d *osDisk) SyncName() error              { return atomicfile.SyncName(d.path) }
func (d *osDisk) Unlock()                      { d.unlock() }

func (d *osDisk) Open() (File, error) {
	f, err := os.OpenFile(d.path, os.O_RDWR, 0)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errLost
	}
	return namedFile{f}, err
}

// namedFile is a file whose Sync fails once its path leads elsewhere, since what is written
// to it then would be lost.
type namedFile struct{ *os.File }

func (f namedFile) Sync() error {
	if err := f.File.Sync(); err != nil {
		return err
	}
	named, err := hasItsName(f.File)
	if err == nil && !named {
		return errLost
	}
	return err
}

// hasItsName reports whether f is still the file at the path by which it was opened.
func hasItsName(f *os.File) (bool, error) {
	opened, err := f.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Stat(f.Name())
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	return err == nil && os.SameFile(opened, named), err
}
