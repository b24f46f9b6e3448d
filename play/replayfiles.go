package play

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// replayFiles names the recordings of a lobby's matches. One that fails is no reason to
// close the lobby on everybody, so its error is kept for the end of the run.
type replayFiles struct {
	first string // the file of -record, or ""
	save  string // the file of -save, which is written last and would replace a replay
	used  bool   // a match has been recorded to first
	fault error
}

// next returns the file for a match that starts, or "" if it cannot be recorded. A rematch
// gets a name that is free, since the player has agreed to overwrite only the first.
func (f *replayFiles) next() string {
	if f.first == "" {
		return ""
	}
	path, extension := f.first, filepath.Ext(f.first)
	for n := 2; f.used && (path == f.first || exists(path) || sameFile(path, f.save)); n++ {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(f.first, extension), n, extension)
	}
	if err := checkRecordFile(path); err != nil {
		f.fault = cmp.Or(f.fault, err)
		return ""
	}
	return path
}

// ended notes how a match's recording went. A match that never began wrote nothing, and
// leaves its file to the next, as when the lobby starts again without a player who has gone.
func (f *replayFiles) ended(written bool, err error) {
	f.used, f.fault = f.used || written, cmp.Or(f.fault, err)
}
