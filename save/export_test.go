package save

import (
	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/logfile"
)

// OpenLogOn is OpenLog on a disk of the test's.
func OpenLogOn(disk logfile.Disk, w *biota.World, opts ...Option) (*Log, Report, error) {
	return openLog("world.log", bridge.Store(w), applyOptions(opts), func(string) (logfile.Disk, error) { return disk, nil })
}
