package replay

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/tape"
)

// At worst a checkpoint holds a copy of the world, so there are few.
const (
	maxCheckpoints  = 16
	checkpointTicks = 64
)

// checkpoint is an in-memory snapshot of a position that playback has passed, to
// which it can return without loading a keyframe.
type checkpoint struct {
	snapshot  biota.Snapshot
	cursor    *tape.Cursor
	lastMatch int
}

// checkpoints are the last few, oldest first. Without them each step backwards
// would simulate from a keyframe.
type checkpoints []checkpoint

// maybeAdd adds a checkpoint at the cursor, if that is far enough from the last one.
func (list *checkpoints) maybeAdd(w *biota.World, c *tape.Cursor, lastMatch int) {
	n := len(*list)
	if n > 0 && c.Position < (*list)[n-1].cursor.Position+checkpointTicks {
		return
	}
	if n == maxCheckpoints {
		list.drop(0, 1)
	}
	*list = append(*list, checkpoint{w.Snapshot(), c.Clone(), lastMatch})
}

// rewind restores the last checkpoint between two positions, if there is one.
func (list *checkpoints) rewind(w *biota.World, from, to int) (checkpoint, bool) {
	for i, cp := range slices.Backward(*list) {
		if at := cp.cursor.Position; from <= at && at <= to && w.Restore(cp.snapshot) == nil {
			list.drop(i+1, len(*list))
			return cp, true
		}
	}
	return checkpoint{}, false
}

func (list *checkpoints) clear() { list.drop(0, len(*list)) }

func (list *checkpoints) drop(i, j int) {
	for _, cp := range (*list)[i:j] {
		cp.snapshot.Release()
	}
	*list = slices.Delete(*list, i, j)
}
