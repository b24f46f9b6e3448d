package sim

import (
	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
)

// rewoundTick is a patch, and the tick that it leads to.
type rewoundTick struct {
	patch biota.Patch
	tick  uint64
}

// EnableRedo makes [History.Rewind] keep a [biota.Patch] of each tick that it takes back,
// for [History.Forward]. A rewind then costs what each of its ticks changed. A tick of which
// no patch can be taken, such as one with a destruction pending, cannot be redone, nor can
// those after it.
func (h *History) EnableRedo() { h.keepsRedo = true }

// Forward undoes up to n ticks of [History.Rewind], and returns how many that was. [History.Len]
// and [History.Ago] follow, as if the ticks had been recorded again. The rewound ticks are
// forgotten at the next [History.Record], and once the state has changed.
//
// It needs [History.EnableRedo]. It runs OnLoad and clears the events as [biota.World.Apply]
// does. It is a boundary. Inside a prediction or an interpolation it returns 0.
func (h *History) Forward(n int) (done int) {
	for n = min(n, h.Ahead()); done < n; done++ {
		last := len(h.redo) - 1
		if !h.applyAsTick(h.redo[last].patch) { // an OnLoad has changed the state
			h.redo = nil
			break
		}
		h.redo[last], h.redo = rewoundTick{}, h.redo[:last]
		h.redoFrom = h.world.Checksum()
	}
	return done
}

// applyAsTick applies a patch and records the state before it, or reports false and does neither.
func (h *History) applyAsTick(p biota.Patch) bool {
	s := h.world.Snapshot()
	var err error
	defer func() { // an OnLoad that panics does so after the patch has been applied
		if err == nil {
			h.push(s)
		} else {
			s.Release()
		}
	}()
	err = h.world.Apply(p)
	return err == nil
}

// Ahead returns how many ticks [History.Forward] can redo now. It is a boundary.
func (h *History) Ahead() int {
	w := bridge.Store(h.world)
	if w.CanLoad("Forward") != nil {
		return 0 // the state is about to be taken back, so the ticks are kept
	}
	if len(h.redo) > 0 && (w.BeginRead("Forward") != nil || !w.HasChecksum(h.redoFrom)) {
		h.redo = nil
	}
	return len(h.redo)
}

// rewindKeeping is Rewind tick by tick, with a patch of each.
func (h *History) rewindKeeping(n int) (done int) {
	if n <= 0 || bridge.Store(h.world).CanLoad("Rewind") != nil {
		return h.restore(n)
	}
	h.Ahead() // forgets the ticks of another state
	for ; done < n; done++ {
		if p, err := h.world.Patch(h.Ago(1)); err == nil {
			h.redo = append(h.redo, rewoundTick{p, h.world.Tick()})
		} else {
			h.redo = nil
		}
		h.restore(1)
	}
	if len(h.redo) > 0 {
		h.redoFrom = h.world.Checksum()
	}
	return done
}

// inspectorRedo implements [bridge.Redo].
type inspectorRedo struct{ h *History }

func init() {
	bridge.RedoOf = func(history any) bridge.Redo { return inspectorRedo{history.(*History)} }
}

func (r inspectorRedo) Rewind(n int) int  { return r.h.rewindKeeping(min(n, r.h.Len())) }
func (r inspectorRedo) Len() int          { return len(r.h.redo) }
func (r inspectorRedo) Tick(n int) uint64 { return r.h.redo[len(r.h.redo)-n].tick }
