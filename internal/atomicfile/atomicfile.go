// Package atomicfile replaces a file so that a crash or a power cut leaves the
// old contents or the new, whole.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// system is the calls that change the disk, which a test fails in turn.
type system struct {
	create  func(path string, perm fs.FileMode) (file, error)
	link    func(from, to string) error
	rename  func(from, to string) error
	syncDir func(dir string) error
}

type file interface {
	io.WriteCloser
	Sync() error // F_FULLFSYNC on macOS, where fsync stops at the drive's cache
}

var disk = system{
	create: func(path string, perm fs.FileMode) (file, error) {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	},
	link: os.Link, rename: rename, syncDir: syncDir,
}

// Write replaces the file at path with what fill writes, and keeps its
// permissions. If path is a symbolic link, the file that it leads to is
// replaced. Unless backup is empty, the old file is kept there.
func Write(path, backup string, fill func(io.Writer) error) error {
	return disk.write(path, backup, fill)
}

func (s system) write(path, backup string, fill func(io.Writer) error) error {
	path = follow(path)
	if backup != "" && samePlace(path, follow(backup)) {
		return errors.New("its backup has the same path, so none would be kept: give the backup another")
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("it is a folder or a device: give the path of a file")
	}
	removeStale(path)
	temp, err := s.stage(path, old, fill)
	if err != nil {
		return err
	}
	if old != nil && backup != "" {
		if err := s.keep(path, follow(backup), old); err != nil {
			os.Remove(temp)
			return fmt.Errorf("keeping the old file: %w", err)
		}
	}
	return s.publish(temp, path)
}

// samePlace does not compare the files, since a backup may be a link to the same one.
func samePlace(a, b string) bool {
	dirA, nameA := filepath.Split(a)
	dirB, nameB := filepath.Split(b)
	infoA, errA := os.Stat(dirA + ".")
	infoB, errB := os.Stat(dirB + ".")
	return nameA == nameB && errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// follow resolves symbolic links, also one to a file that is yet to be made.
func follow(path string) string {
	for range 40 {
		to, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(to) {
			dir, _ := filepath.Split(path)
			to = dir + to // not Join, which would resolve ".." by text alone
		}
		path = to
	}
	return path
}

// stage writes and syncs a temporary file beside path.
func (s system) stage(path string, old fs.FileInfo, fill func(io.Writer) error) (string, error) {
	temp, perm := tempName(path), fs.FileMode(0o666)
	if old != nil {
		perm = old.Mode().Perm()
	}
	f, err := s.create(temp, perm)
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		return "", fmt.Errorf("creating a file in %s: %w", filepath.Dir(path), pathErr.Err)
	} else if err != nil {
		return "", err
	}
	staged := false
	defer func() { // also if fill panics
		if !staged {
			f.Close()
			os.Remove(temp)
		}
	}()
	if old != nil {
		_ = os.Chmod(temp, perm) // undoes the umask; some file systems have no modes
	}
	if err := fill(f); err != nil {
		return "", err
	}
	if err := f.Sync(); err != nil {
		return "", err
	}
	if err := f.Close(); err != nil {
		return "", err
	}
	staged = true
	return temp, nil
}

// keep makes backup the same as path, which never goes missing meanwhile.
func (s system) keep(path, backup string, old fs.FileInfo) error {
	removeStale(backup)
	temp := tempName(backup)
	if s.link(path, temp) != nil { // FAT has no links, and none cross file systems
		src, err := os.Open(path)
		if err != nil {
			return err
		}
		defer src.Close()
		temp, err = s.stage(backup, old, func(dst io.Writer) error {
			_, err := io.Copy(dst, src)
			return err
		})
		if err != nil {
			return err
		}
	}
	return s.publish(temp, backup)
}

func (s system) publish(temp, path string) error {
	err := s.rename(temp, path)
	os.Remove(temp) // a rename onto another link to the same file leaves both
	if err != nil {
		return err
	}
	dir, _ := filepath.Split(path)
	return s.syncDir(dir + ".")
}

const tempSuffix = ".biota-tmp"

// tempPrefix is short enough for any file system, however long the name is.
func tempPrefix(path string) (dir, prefix string) {
	dir, name := filepath.Split(path)
	return dir, "." + strings.ToValidUTF8(name[:min(len(name), 100)], "") + "."
}

func tempName(path string) string {
	dir, prefix := tempPrefix(path)
	return fmt.Sprintf("%s%s%016x%s", dir, prefix, rand.Uint64(), tempSuffix)
}

// staleAfter is how long a temporary file lies untouched before its writer is
// taken for dead. Were it alive, its rename would fail and lose nothing.
const staleAfter = 10 * time.Minute

// removeStale clears away what killed writers of path have left.
func removeStale(path string) {
	dir, prefix := tempPrefix(path)
	entries, _ := os.ReadDir(dir + ".")
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), prefix) || !strings.HasSuffix(e.Name(), tempSuffix) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > staleAfter {
			os.Remove(dir + e.Name())
		}
	}
}
