package logfile

// The file at the log's path is whole at every moment, but for its last batch:
//
//   - A batch is written only when all before it is on the disk, the file's name included.
//   - A batch that fails is tried again with the same bytes at the same place. So a reader
//     never sees a mixture of two, and nothing rests on a sync that has failed.
//   - Any other change is made in a temporary file, which is synced and then renamed.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"github.com/biota/biota/internal/savefile"
)

// Config is how a log is written.
type Config struct {
	Disk        Disk
	Fingerprint uint64
	Compress    bool // its states
}

// file is the log on the disk. It serves one goroutine.
type file struct {
	Config
	header header
	end    int64 // of the last batch that is whole
	torn   bool  // other bytes follow that
	handle File  // nil until open has succeeded, and again after a rename
	buf    []byte

	rewrites rewrites
}

// open prepares the file for its next batch.
func (f *file) open() error {
	if f.handle != nil {
		err := f.checkUntouched(f.handle)
		if errors.Is(err, errLost) {
			f.close() // so that nothing is cut off a file that is now someone else's
		}
		return err
	}
	handle, err := f.Disk.Open()
	if err != nil {
		return err
	}
	if err := f.prepare(handle); err != nil {
		handle.Close()
		return err
	}
	f.handle, f.torn = handle, false
	return nil
}

// checkUntouched returns errLost if the file has another header or has been cut, as when
// something was copied over it. A batch that was added then would never be read.
func (f *file) checkUntouched(handle File) error {
	var start [headerSize]byte
	_, err := handle.ReadAt(start[:1], f.end-1)
	if err == nil {
		_, err = handle.ReadAt(start[:], 0)
	}
	if isEnd(err) || err == nil && !bytes.Equal(start[:], f.header.bytes()) {
		return errLost
	}
	return err
}

// prepare cuts off a torn end, and syncs the rest: an earlier writer may have been killed
// before it did.
func (f *file) prepare(handle File) error {
	if err := f.checkUntouched(handle); err != nil {
		return err
	}
	if f.torn {
		if err := handle.Truncate(f.end); err != nil {
			return err
		}
	}
	if err := handle.Sync(); err != nil {
		return err
	}
	return f.Disk.SyncName()
}

func (f *file) close() {
	if f.handle != nil {
		f.handle.Close() // all that counts has been synced
		f.handle = nil
	}
}

// dropFailedBatch cuts off, if it can, a batch that will not be tried again. After a failed
// sync it may read as whole though it is not on the disk, and the next writer would build on it.
func (f *file) dropFailedBatch() {
	if f.handle != nil {
		_ = f.handle.Truncate(f.end)
	}
}

// append puts records on the disk as one batch. After an error, the next call must bring the
// same records, unless the file has been replaced.
func (f *file) append(records []byte) error {
	if err := f.open(); err != nil || len(records) == 0 {
		return err
	}
	batch := f.header.appendBatch(f.buf[:0], f.end, records)
	if cap(batch) <= keptBuffer {
		f.buf = batch
	}
	if _, err := f.handle.WriteAt(batch, f.end); err != nil {
		return err
	}
	if err := f.handle.Sync(); err != nil {
		return err
	}
	f.end += int64(len(batch))
	return nil
}

// draft is the temporary file, with a state in it.
type draft struct {
	File
	header header
}

// draftOfSave makes a draft of an uncompressed save.
func (c Config) draftOfSave(save []byte) (*draft, error) {
	if !c.Compress {
		return c.newDraft(int64(len(save)), func(dst io.Writer) error {
			_, err := dst.Write(save)
			return err
		})
	}
	doc, err := savefile.Read(bytes.NewReader(save), savefile.NewBudget(math.MaxInt64))
	if err != nil {
		return nil, err
	}
	return c.draftOfDocument(doc)
}

func (c Config) draftOfDocument(doc *savefile.Document) (*draft, error) {
	var size int64
	for _, t := range doc.Tables {
		size += int64(len(t.Data))
	}
	doc.Compressed = c.Compress
	return c.newDraft(size, doc.Write)
}

func (c Config) newDraft(plainSize int64, writeState func(io.Writer) error) (*draft, error) {
	temp, err := c.Disk.CreateTemp()
	if err != nil {
		return nil, err
	}
	d, dst := &draft{File: temp}, io.NewOffsetWriter(temp, int64(headerSize))
	if err = writeState(dst); err == nil {
		size, _ := dst.Seek(0, io.SeekCurrent) // cannot fail
		d.header = header{c.Fingerprint, rand.Uint64(), size, max(size, plainSize)}
		_, err = temp.WriteAt(d.header.bytes(), 0)
	}
	if err == nil {
		err = temp.Sync()
	}
	if err != nil {
		c.discard(d)
		return nil, err
	}
	return d, nil
}

func (c Config) discard(d *draft) {
	d.Close()
	c.Disk.RemoveTemp()
}

// replace adds records to a draft, and makes it the log. That is on the disk only after the
// next append. Unless backup is empty, the old file is kept there.
func (f *file) replace(d *draft, records []byte, backup string) (err error) {
	end := d.header.stateEnd()
	if len(records) > 0 {
		batch := d.header.appendBatch(nil, end, records)
		if _, err = d.WriteAt(batch, end); err == nil {
			err = d.Sync()
		}
		end += int64(len(batch))
	}
	if err = errors.Join(err, d.Close()); err == nil && backup != "" {
		if err = f.Disk.KeepBackup(backup); err != nil {
			err = fmt.Errorf("keeping the old file: %w", err)
		}
	}
	if err == nil {
		f.close()
		err = f.Disk.Rename()
	}
	if err != nil {
		f.Disk.RemoveTemp()
		return err
	}
	f.header, f.end, f.torn, f.rewrites.pausedUntil = d.header, end, false, 0
	return nil
}

// restart replaces the log with an uncompressed save.
func (f *file) restart(save []byte, backup string) error {
	f.dropRewrite()
	d, err := f.draftOfSave(save)
	if err != nil {
		return err
	}
	return f.replace(d, nil, backup)
}
