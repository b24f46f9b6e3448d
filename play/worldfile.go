package play

import (
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// rewindCommitTime is how often a rewind is committed while it lasts. Each of those commits
// costs a whole save, where one of ordinary play costs what changed.
const rewindCommitTime = 250 * time.Millisecond

// worldFile is the -world flag at work: a log that follows the world, however that
// changes. A nil one does nothing.
type worldFile struct {
	log   *save.Log
	last  time.Time // of the last commit
	fault error     // of the last commit
}

// openWorldFile loads the file into w, or starts it from w.
func openWorldFile(path string, w *biota.World) (*worldFile, error) {
	log, _, err := save.OpenLog(path, w, save.Compress())
	if err != nil {
		return nil, fileError(fmt.Errorf("-world: %w", err))
	}
	return &worldFile{log: log}, nil
}

func (f *worldFile) commit(now time.Time, rewinding bool) {
	if f != nil && (!rewinding || now.Sub(f.last) >= rewindCommitTime) {
		f.last, f.fault = now, f.log.Commit()
	}
}

func (f *worldFile) close() error {
	if f == nil {
		return nil
	}
	return errors.Join(f.log.Commit(), f.log.Close())
}
