package biota_test

import (
	"errors"

	"pgregory.net/rapid"

	"github.com/biota/biota"
)

// The model test's patches, and its copies from one world into another.

// keptPatch goes from a moment to a state that the naive world had.
type keptPatch struct {
	patch biota.Patch
	from  int // in lockstep.past
	end   *naive
}

// keepPatch takes a patch in every world. All must say the same of their checksums.
func (l *lockstep) keepPatch(t *rapid.T) {
	l.sweepIfPending(t)
	from := l.pickMoment(t)
	if l.past[from].ended || l.past[from].beforePut {
		return
	}
	kept, chosen := keptPatch{from: from, end: l.model.copy()}, small(t)%len(l.worlds)
	var heads [][]byte
	for i, w := range l.worlds {
		p, err := w.Patch(l.past[from].snapshots[i])
		same(t, "Patch", err, nil)
		data, err := p.MarshalBinary()
		same(t, "MarshalBinary", err, nil)
		heads = append(heads, data[26:changesAt])
		same(t, "checksums in the patch", heads[i], heads[0])
		if i == chosen {
			same(t, "UnmarshalBinary", kept.patch.UnmarshalBinary(data), nil)
		}
	}
	l.patches = append(l.patches, kept)
}

// applyPatch goes back to where a patch starts and applies it, and play goes on from there.
func (l *lockstep) applyPatch(t *rapid.T) {
	l.keepPatch(t)
	kept := pick(t, l.patches)
	if kept.end == nil || l.past[kept.from].ended || kept.from < l.floor {
		return
	}
	for i, w := range l.worlds {
		same(t, "Restore", w.Restore(l.past[kept.from].snapshots[i]), nil)
		before := w.Checksum()
		same(t, "Apply", w.Apply(kept.patch), nil)
		if w.Checksum() != before {
			same(t, "a second Apply is a mismatch", errors.Is(w.Apply(kept.patch), biota.ErrMismatch), true)
		}
	}
	l.endFrom(kept.from + 1)
	l.model = kept.end.copy()
	l.model.now, l.model.events = nil, nil
}

// copyFrom gives each world the state of another that has played on in a way of its own.
func (l *lockstep) copyFrom(t *rapid.T) {
	if small(t) > 2 {
		return // it ends the history, so it should be rare
	}
	l.sweepIfPending(t)
	src, more := l.worlds[small(t)%len(l.worlds)].Clone(), 30*small(t)
	for _, w := range l.worlds {
		w.DestroyAll()
		for range more {
			biota.Create(w, Mote{})
			biota.Create(w, Node{Name: "gone"})
		}
		biota.Emit(w, "gone")
		w.EndTick()
		same(t, "CopyFrom", w.CopyFrom(src), nil)
		same(t, "checksum", w.Checksum(), src.Checksum())
	}
	l.endFrom(0)
}
