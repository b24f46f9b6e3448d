package save_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/biota/biota/internal/logfile"
)

var errDiskFull = errors.New("no space left on device")

// memoryDisk is a logfile.Disk that knows what a power cut could leave of it.
type memoryDisk struct {
	mu        sync.Mutex
	log, temp *memoryFile
	oldLogs   []*memoryFile // those that the log's name may still lead to after a power cut; nil for none

	// before, unless nil, is called under mu with the name of each call, and may make it fail.
	before func(call string) error
	// gate, unless nil, is called without mu before each call, and may make it wait.
	gate func(call string)
}

type memoryFile struct {
	disk           *memoryDisk
	cached, synced []byte
	dirty          [][2]int // the ranges of cached that the next Sync writes
}

// diskWith returns a disk that holds a log, or none if file is nil.
func diskWith(file []byte) *memoryDisk {
	d := new(memoryDisk)
	if file != nil {
		d.log = &memoryFile{disk: d, cached: slices.Clone(file), synced: slices.Clone(file)}
	}
	return d
}

// do runs a call, and tells it whether it is going to fail.
func (d *memoryDisk) do(call string, f func(fails bool)) (err error) {
	if d.gate != nil {
		d.gate(call)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.before != nil {
		err = d.before(call)
	}
	f(err != nil)
	return err
}

func (d *memoryDisk) setBefore(f func(call string) error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.before = f
}

func (d *memoryDisk) contents() []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.log == nil {
		return nil
	}
	return slices.Clone(d.log.cached)
}

// afterPowerCut returns files that could be at the log's path, with nil for none. The caller holds mu.
func (d *memoryDisk) afterPowerCut(r *rand.Rand) (files [][]byte) {
	for _, f := range append(slices.Clone(d.oldLogs), d.log) {
		if f == nil {
			files = append(files, nil)
			continue
		}
		if files = append(files, append([]byte{}, f.synced...)); bytes.Equal(f.synced, f.cached) {
			continue
		}
		short, long := min(len(f.synced), len(f.cached)), max(len(f.synced), len(f.cached))
		for _, length := range []int{len(f.cached), short + r.IntN(long-short+1)} {
			torn := make([]byte, long)
			copy(torn, f.synced)
			for at := 0; at < len(f.cached); at += 512 { // any of the sectors may have been written
				if r.IntN(4) > 0 {
					copy(torn[at:], f.cached[at:min(at+512, len(f.cached))])
				}
			}
			files = append(files, torn[:length])
		}
		files = append(files, slices.Clone(f.cached))
	}
	return files
}

func (d *memoryDisk) Read() (src io.ReadCloser, _ error) {
	err := d.do("read", func(bool) {
		if d.log != nil {
			src = io.NopCloser(bytes.NewReader(slices.Clone(d.log.cached)))
		}
	})
	if err == nil && src == nil {
		err = fs.ErrNotExist
	}
	return src, err
}

func (d *memoryDisk) Open() (f logfile.File, _ error) {
	err := d.do("open", func(bool) { f = d.log })
	return f, err
}

func (d *memoryDisk) CreateTemp() (logfile.File, error) {
	f := &memoryFile{disk: d}
	return f, d.do("create", func(bool) { d.temp = f })
}

func (d *memoryDisk) Rename() error {
	return d.do("rename", func(fails bool) {
		if !fails {
			d.oldLogs, d.log, d.temp = append(d.oldLogs, d.log), d.temp, nil
		}
	})
}

func (d *memoryDisk) SyncName() error {
	return d.do("sync the folder", func(fails bool) {
		if !fails {
			d.oldLogs = nil
		}
	})
}

func (d *memoryDisk) KeepBackup(string) error { return d.do("backup", func(bool) {}) }
func (d *memoryDisk) RemoveTemp()             {}
func (d *memoryDisk) Unlock()                 {}

func resized(b []byte, n int) []byte {
	return append(b[:min(len(b), n)], make([]byte, max(n-len(b), 0))...)
}

// WriteAt writes half if it fails.
func (f *memoryFile) WriteAt(b []byte, offset int64) (int, error) {
	err := f.disk.do("write", func(fails bool) {
		if fails {
			b = b[:len(b)/2]
		}
		end := int(offset) + len(b)
		f.cached = resized(f.cached, max(len(f.cached), end))
		copy(f.cached[offset:], b)
		f.dirty = append(f.dirty, [2]int{int(offset), end})
	})
	return len(b), err
}

// Sync forgets what it fails to write, as Linux does.
func (f *memoryFile) Sync() error {
	return f.disk.do("sync", func(fails bool) {
		if !fails {
			f.synced = resized(f.synced, len(f.cached))
			for _, r := range f.dirty {
				if r[0] < len(f.cached) {
					copy(f.synced[r[0]:], f.cached[r[0]:min(r[1], len(f.cached))])
				}
			}
		}
		f.dirty = nil
	})
}

func (f *memoryFile) Truncate(size int64) error {
	return f.disk.do("truncate", func(fails bool) {
		if !fails {
			f.cached = resized(f.cached, int(size))
		}
	})
}

func (f *memoryFile) ReadAt(b []byte, offset int64) (int, error) {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	return bytes.NewReader(f.cached).ReadAt(b, offset)
}

func (f *memoryFile) Close() error { return nil }
