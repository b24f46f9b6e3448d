package rollback

import (
	"bytes"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/timeline"
	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/save"
)

// replica is this node's copy of the match: the world, the inputs, and the
// timeline that runs the one on the other.
type replica struct {
	world    *biota.World
	log      *inputs.Log
	timeline *timeline.Timeline

	// valid is true if the world belongs to the view's branch, because this node
	// started the match or has loaded a save of it. Until then no tick runs, and
	// no inputs, checksums or saves are sent.
	valid bool
}

// save returns the world as it was at a confirmed tick.
func (r *replica) save(tick uint64) (transfer.Save, error) {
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
func (r *replica) load(data []byte) error {
	if _, err := save.Read(bytes.NewReader(data), r.world); err != nil {
		return err
	}
	r.timeline.Restart()
	r.valid = true
	return nil
}

// diff compares two saves of this game, and leaves the world as it is.
func (r *replica) diff(ours, theirs []byte) ([]biota.Difference, error) {
	var worlds [2]*biota.World
	for i, data := range [][]byte{ours, theirs} {
		worlds[i] = r.world.Clone() // for its services, which OnLoad may use
		if _, err := save.Read(bytes.NewReader(data), worlds[i]); err != nil {
			return nil, err
		}
	}
	return biota.Diff(worlds[0], worlds[1]), nil
}
