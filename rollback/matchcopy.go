package rollback

import (
	"bytes"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/timeline"
	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/save"
)

// matchCopy is this node's copy of the match: the world, the inputs, and the
// timeline that runs the one on the other.
type matchCopy struct {
	world    *biota.World
	log      *inputs.Log
	timeline *timeline.Timeline

	// valid is true if the world belongs to the view's branch, because this node
	// started the match or has loaded a save of it. Until then no tick runs, and
	// no inputs, checksums or saves are sent.
	valid bool

	// start is the world that New was given, from when a load replaces it until the
	// session takes part in the match. It is nil at other times.
	start *startingWorld
}

// startingWorld is a save, or why it could not be made.
type startingWorld struct {
	data bytes.Buffer
	err  error
}

// keepStart saves the world for returnToStart, unless an earlier one is kept.
func (r *matchCopy) keepStart() {
	if r.start == nil {
		r.start = &startingWorld{}
		r.start.err = save.Write(&r.start.data, r.world)
	}
}

// returnToStart takes the copy out of its match, and reports whether it had to
// put the starting world back.
func (r *matchCopy) returnToStart() (restored bool, err error) {
	start := r.start
	if start != nil {
		if err = start.err; err == nil {
			err = r.load(start.data.Bytes())
		}
	}
	r.valid, r.start = false, nil
	return start != nil && err == nil, err
}

// save returns the world as it was at a confirmed tick.
func (r *matchCopy) save(tick uint64) (transfer.Save, error) {
	var buf bytes.Buffer
	var err error
	switch {
	case !r.timeline.Visit(tick, func() { err = save.Write(&buf, r.world, save.Compress()) }):
		return transfer.Save{}, fmt.Errorf("the state of tick %d is no longer held", tick)
	case err != nil:
		return transfer.Save{}, fmt.Errorf("cannot save the state of tick %d: %w", tick, err)
	case buf.Len() > wire.MaxSave:
		return transfer.Save{}, fmt.Errorf("the state takes %d bytes compressed, and at most %d can be sent: "+
			"tag what can be rebuilt with `biota:\"-\"`", buf.Len(), wire.MaxSave)
	}
	return transfer.Save{Tick: tick, Data: buf.Bytes()}, nil
}

// load replaces the world, and restarts the timeline and the log at its tick.
func (r *matchCopy) load(data []byte) error {
	if _, err := save.Read(bytes.NewReader(data), r.world); err != nil {
		return err
	}
	r.timeline.Restart()
	r.valid = true
	return nil
}

// diff compares two saves of this game, and leaves the world as it is.
func (r *matchCopy) diff(ours, theirs []byte) ([]biota.Difference, error) {
	var worlds [2]*biota.World
	for i, data := range [][]byte{ours, theirs} {
		worlds[i] = bridge.World(bridge.Store(r.world).BlankForDiff())
		if _, err := save.Read(bytes.NewReader(data), worlds[i]); err != nil {
			return nil, err
		}
	}
	return biota.Diff(worlds[0], worlds[1]), nil
}
