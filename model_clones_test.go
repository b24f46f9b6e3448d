package biota_test

import (
	"sync"

	"pgregory.net/rapid"

	"github.com/biota/biota"
)

// cloneAway gives a clone of each world to a goroutine, which changes the blocks that the two
// share while play goes on here. The race detector watches, and the clones are held to a copy
// of the model when the run ends.
func (l *lockstep) cloneAway(t *rapid.T) {
	l.sweepIfPending(t)
	kind, k, model := small(t)%4, small(t), l.model.copy()
	for _, id := range model.ids(alive, nodeType) {
		model.slot(id).node.Stock.change(kind, k)
	}
	var running sync.WaitGroup
	var clones []*biota.World
	for _, w := range l.worlds {
		clone := w.Clone()
		clones = append(clones, clone)
		running.Go(func() {
			for _, n := range biota.All[Node](clone).Write() {
				n.Stock.change(kind, k)
			}
			byKid.In(clone)
			clone.Checksum()
		})
	}
	t.Cleanup(func() {
		running.Wait()
		for _, clone := range clones {
			same(t, "a clone's checksum", clone.Checksum(), clones[0].Checksum())
			for r, n := range biota.All[Node](clone).Read() {
				same(t, "a clone's containers", inModelForm(n).Stock.plain, model.slot(r.ID()).node.Stock.plain)
			}
		}
	})
}
