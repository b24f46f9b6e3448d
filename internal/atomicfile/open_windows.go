package atomicfile

import (
	"os"

	"golang.org/x/sys/windows"
)

// Open is [os.Open] for a file that [Write] may replace while it is being read. That
// needs FILE_SHARE_DELETE, which os.Open does not give.
func Open(path string) (*os.File, error) {
	if name, err := longPath(path); err == nil {
		const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		if h, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0); err == nil {
			return os.NewFile(uintptr(h), path), nil
		}
	}
	return os.Open(path) // for a device, and for the usual error
}
