package atomicfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// These are the steps of [Write], for a writer that has the path to itself and goes on
// appending to the old file while it prepares the new one.

// Resolve returns the absolute path of the file that path leads to, or would once it is
// made. The other steps take that.
func Resolve(path string) (string, error) {
	dir, name := filepath.Split(resolveLinks(path))
	dir, err := filepath.EvalSymlinks(dir + ".")
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(dir, "..") { // which Abs would resolve by text alone
		here, err := Resolve(".")
		if err != nil {
			return "", err
		}
		dir = filepath.Join(here, dir)
	}
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), nil
}

// Beside returns the path of a hidden file that belongs to the one at path.
func Beside(path, suffix string) string {
	dir, prefix := tempPrefix(path)
	if name := filepath.Base(path); len(name) > tempNameBytes {
		prefix += fmt.Sprintf("%08x.", crc32.ChecksumIEEE([]byte(strings.ToLower(name))))
	}
	return dir + prefix + suffix
}

// CreateLike makes an empty file at temp, in place of any that is there, with the
// permissions of the one at path.
func CreateLike(path, temp string) (*os.File, error) {
	perm := fs.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil {
		perm = old.Mode().Perm()
	}
	os.Remove(temp)
	f, err := os.OpenFile(temp, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if err == nil && old != nil {
		_ = f.Chmod(perm) // undoes the umask; some file systems have no modes
	}
	return f, err
}

// KeepBackup makes backup the same as path. temp is a file from [Beside] that exists.
func KeepBackup(path, backup, temp string) error {
	old, err := os.Stat(path)
	if err != nil {
		return err
	}
	if backup = resolveLinks(backup); disk.samePath(path, backup, temp) {
		return errors.New("on this disk its backup has the same path, so none would be kept: give the backup another")
	}
	return disk.writeBackup(path, backup, old)
}

// Rename moves temp over path. Neither may be open, except through [Open].
func Rename(temp, path string) error { return rename(temp, path) }

// SyncName puts the last [Rename] to path on the disk.
func SyncName(path string) error { return syncDir(filepath.Dir(path)) }
