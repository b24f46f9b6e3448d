package save

import (
	"fmt"

	"github.com/biota/biota/internal/savefile"
)

// What can be wrong with a file, for [errors.Is]. An error of the reader or the
// file system, such as [io/fs.ErrNotExist], is passed on as it is.
var (
	// ErrEmpty means that the file holds nothing.
	ErrEmpty = savefile.ErrEmpty
	// ErrForeign means that the file is some other kind of file.
	ErrForeign = savefile.ErrForeign
	// ErrCut means that the file ends before the save does.
	ErrCut = savefile.ErrCut
	// ErrDamaged means that a binary save fails a checksum, or holds what no
	// world could.
	ErrDamaged = savefile.ErrDamaged
	// ErrInvalid means that a JSON save has a mistake. The error gives its line
	// and column.
	ErrInvalid = savefile.ErrInvalid
	// ErrNewer means that the format, or the version of a type, is newer than
	// this program knows.
	ErrNewer = savefile.ErrNewer
	// ErrTooLarge means that loading would take more than [MaxBytes].
	ErrTooLarge = savefile.ErrTooLarge
	// ErrSchema means that the file holds data that has no place in the world's
	// schema. The error names it and the remedy.
	ErrSchema = savefile.ErrSchema
)

// wrapError puts the package, and the file if there is one, before err.
func wrapError(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case path == "":
		return fmt.Errorf("save: %w", err)
	}
	return fmt.Errorf("save: %s: %w", path, err)
}
