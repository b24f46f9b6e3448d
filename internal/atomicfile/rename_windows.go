package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

// rename returns once the move is on the disk, which os.Rename does not ask
// for. It tries for a second, since virus scanners and indexers hold new files
// open for a moment.
func rename(from, to string) error {
	src, srcErr := longPath(from)
	dst, dstErr := longPath(to)
	err := errors.Join(srcErr, dstErr)
	for wait := time.Millisecond; err == nil; wait *= 2 {
		err = windows.MoveFileEx(src, dst, windows.MOVEFILE_REPLACE_EXISTING|windows.MOVEFILE_WRITE_THROUGH)
		if err == nil {
			return nil
		}
		inUse := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if inUse && renameOverReaders(from, to) == nil {
			return syncFile(to)
		}
		if inUse && wait < time.Second {
			time.Sleep(wait)
			err = nil
		}
	}
	return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
}

// renameOverReaders replaces a file that [Open] has opened, which MoveFileEx cannot.
// Root.Rename asks for POSIX semantics, under which the readers keep the old file.
func renameOverReaders(from, to string) error {
	dir, err := os.OpenRoot(filepath.Dir(to)) // a temporary file lies beside its target
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Rename(filepath.Base(from), filepath.Base(to))
}

// syncFile stands in for write-through, which that rename lacks.
func syncFile(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// longPath lifts the limit of 260 characters, as package os does.
func longPath(path string) (*uint16, error) {
	path, err := filepath.Abs(path)
	switch {
	case err != nil:
		return nil, err
	case strings.HasPrefix(path, `\\?\`) || strings.HasPrefix(path, `\\.\`):
	case strings.HasPrefix(path, `\\`):
		path = `\\?\UNC` + path[1:]
	default:
		path = `\\?\` + path
	}
	return windows.UTF16PtrFromString(path)
}

// syncDir has nothing left to do after a rename that wrote through.
func syncDir(string) error { return nil }
