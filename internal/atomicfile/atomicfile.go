// Package atomicfile replaces a file so that a crash or a power cut leaves the old
// contents or the new, whole.
//
// It writes a temporary file in the same folder, syncs it, renames it over the old
// one and syncs the folder. Only the rename changes the path. A backup is made
// before that, from a hard link or a copy, so the path is never missing.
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

// fileSystem is the calls to the disk that a test replaces, or fails in turn.
type fileSystem struct {
	create  func(path string, perm fs.FileMode) (file, error)
	link    func(from, to string) error
	rename  func(from, to string) error
	syncDir func(dir string) error
	exists  func(path string) bool
}

type file interface {
	io.WriteCloser
	Sync() error // F_FULLFSYNC on macOS, where fsync stops at the drive's cache
}

var disk = fileSystem{
	create: func(path string, perm fs.FileMode) (file, error) {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	},
	link: os.Link, rename: rename, syncDir: syncDir,
	exists: func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	},
}

// Write replaces the file at path with what writeContents writes, and keeps its
// permissions. If path is a symbolic link, its target is replaced. Unless backup is
// empty, the old file is kept there.
func Write(path, backup string, writeContents func(io.Writer) error) error {
	return disk.write(path, backup, writeContents)
}

// Create is [Write] for a file that goes on growing: it returns the new file, open for
// appending. A pipe or a device is opened and written as it is.
func Create(path string, writeStart func(io.Writer) error) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		f, err := os.Create(path)
		if err != nil {
			return nil, err
		}
		if err := writeStart(f); err != nil {
			f.Close()
			return nil, err
		}
		return f, nil
	}
	path = resolveLinks(path)
	// The new file gets the old one's mode, so a refusal must come while the old one is there.
	if old, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		old.Close()
	} else if errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	if err := Write(path, "", writeStart); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0) // Windows would not have renamed it while open
}

func (s fileSystem) write(path, backup string, writeContents func(io.Writer) error) error {
	path = resolveLinks(path)
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("it is a folder or a device: give the path of a file")
	}
	removeStale(path)
	temp, err := s.writeTemp(path, old, writeContents)
	if err != nil {
		return err
	}
	if backup != "" && s.samePath(path, resolveLinks(backup), temp) {
		os.Remove(temp)
		return errors.New("on this disk its backup has the same path, so none would be kept: give the backup another")
	}
	if old != nil && backup != "" {
		if err := s.writeBackup(path, resolveLinks(backup), old); err != nil {
			os.Remove(temp)
			return fmt.Errorf("keeping the old file: %w", err)
		}
	}
	return s.renameAndSync(temp, path)
}

// samePath reports whether two paths are one to the disk, which may ignore letter case or
// how accents are composed. Comparing the files would not do: there may be none yet, or
// the backup may be a link to the same one. So it looks for path's temporary file under
// the other spelling.
func (s fileSystem) samePath(path, other, temp string) bool {
	cutOff := func(path string) string {
		_, name := filepath.Split(path)
		return strings.ToValidUTF8(name[min(len(name), tempNameBytes):], "")
	}
	dir, prefix := tempPrefix(path)
	otherDir, otherPrefix := tempPrefix(other)
	return strings.EqualFold(cutOff(path), cutOff(other)) && s.exists(otherDir+otherPrefix+strings.TrimPrefix(temp, dir+prefix))
}

// resolveLinks resolves symbolic links, also one to a file that is yet to be made.
func resolveLinks(path string) string {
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

// writeTemp writes and syncs a temporary file beside path.
func (s fileSystem) writeTemp(path string, old fs.FileInfo, writeContents func(io.Writer) error) (string, error) {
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
	written := false
	defer func() { // also if writeContents panics
		if !written {
			f.Close()
			os.Remove(temp)
		}
	}()
	if old != nil {
		_ = os.Chmod(temp, perm) // undoes the umask; some file systems have no modes
	}
	if err := writeContents(f); err != nil {
		return "", err
	}
	if err := f.Sync(); err != nil {
		return "", err
	}
	if err := f.Close(); err != nil {
		return "", err
	}
	written = true
	return temp, nil
}

// writeBackup makes backup the same as path, which never goes missing meanwhile.
func (s fileSystem) writeBackup(path, backup string, old fs.FileInfo) error {
	removeStale(backup)
	temp := tempName(backup)
	if s.link(path, temp) != nil { // FAT has no links, and none cross file systems
		src, err := Open(path)
		if err != nil {
			return err
		}
		defer src.Close()
		temp, err = s.writeTemp(backup, old, func(dst io.Writer) error {
			_, err := io.Copy(dst, src)
			return err
		})
		if err != nil {
			return err
		}
	}
	return s.renameAndSync(temp, backup)
}

func (s fileSystem) renameAndSync(temp, path string) error {
	err := s.rename(temp, path)
	os.Remove(temp) // a rename onto another link to the same file leaves both
	if err != nil {
		return err
	}
	dir, _ := filepath.Split(path)
	return s.syncDir(dir + ".")
}

const tempSuffix = ".biota-tmp"

// tempNameBytes is how much of a name its temporary file has, so that any file system
// takes that.
const tempNameBytes = 100

func tempPrefix(path string) (dir, prefix string) {
	dir, name := filepath.Split(path)
	return dir, "." + strings.ToValidUTF8(name[:min(len(name), tempNameBytes)], "") + "."
}

func tempName(path string) string {
	dir, prefix := tempPrefix(path)
	return fmt.Sprintf("%s%s%016x%s", dir, prefix, rand.Uint64(), tempSuffix)
}

// staleAfter is the age at which a temporary file counts as abandoned. If its writer
// is still running, its rename fails and the old file stays.
const staleAfter = 10 * time.Minute

// removeStale removes the temporary files that killed writers of path have left.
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
