//go:build !windows && (!unix || aix)

package logfile

import "sync"

var locked sync.Map // by path

// lockFile keeps out the writers of this process alone, since the system has no such lock.
func lockFile(path string) (unlock func(), err error) {
	if _, taken := locked.LoadOrStore(path, nil); taken {
		return nil, ErrLocked
	}
	return func() { locked.Delete(path) }, nil
}
