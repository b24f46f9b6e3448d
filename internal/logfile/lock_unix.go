//go:build unix && !aix

package logfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lockFile makes and locks the file at path. unlock removes it.
func lockFile(path string) (unlock func(), err error) {
	for range 100 {
		f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		// The last owner may have removed the file since it was opened here.
		named := false
		if err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
			named, err = hasItsName(f)
		}
		if named {
			return func() {
				os.Remove(path)
				f.Close()
			}, nil
		}
		f.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			break
		} else if err != nil && !errors.Is(err, unix.EINTR) {
			return nil, &os.PathError{Op: "lock", Path: path, Err: err}
		}
	}
	return nil, ErrLocked
}
