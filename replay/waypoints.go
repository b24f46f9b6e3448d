package replay

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/tape"
)

// At worst a waypoint holds a copy of the world, so there are few.
const (
	maxWaypoints  = 16
	waypointTicks = 64
)

// waypoint is a place that playback has passed and can return to without a load.
type waypoint struct {
	snapshot biota.Snapshot
	cursor   *tape.Cursor
	good     int
}

// waypoints are the last few, oldest first. Without them each step backwards
// would simulate from a keyframe.
type waypoints []waypoint

// pass keeps the present, if it is far enough from the last waypoint.
func (ways *waypoints) pass(w *biota.World, c *tape.Cursor, good int) {
	n := len(*ways)
	if n > 0 && c.Position < (*ways)[n-1].cursor.Position+waypointTicks {
		return
	}
	if n == maxWaypoints {
		ways.drop(0, 1)
	}
	*ways = append(*ways, waypoint{w.Snapshot(), c.Clone(), good})
}

// rewind restores the last waypoint between two positions, if there is one.
func (ways *waypoints) rewind(w *biota.World, from, to int) (waypoint, bool) {
	for i, way := range slices.Backward(*ways) {
		if at := way.cursor.Position; from <= at && at <= to && w.Restore(way.snapshot) == nil {
			ways.drop(i+1, len(*ways))
			return way, true
		}
	}
	return waypoint{}, false
}

func (ways *waypoints) clear() { ways.drop(0, len(*ways)) }

func (ways *waypoints) drop(i, j int) {
	for _, way := range (*ways)[i:j] {
		way.snapshot.Release()
	}
	*ways = slices.Delete(*ways, i, j)
}
