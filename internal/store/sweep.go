package store

import "slices"

// sweeper is what the next sweep has to do. It lives in the world, not on the
// stack, so that a sweep whose hook panicked can be taken up again.
type sweeper struct {
	pending bool     // something was destroyed
	unswept []*Table // those with slots handed out or dying

	// doomed lists the dying objects that have a hook or can own. The first
	// hooked have had their hook, and the first released have let go.
	doomed           scratch[ID]
	hooked, released int
}

// exactWaves is for how many waves of one sweep Bulk looks for Own handles that
// hooks changed without Write. Each look visits every object, so later waves
// share one at the end, which keeps a long chain linear.
const exactWaves = 32

func (t *Table) enlist() {
	if !t.unswept {
		t.unswept = true
		t.world.unswept = append(t.world.unswept, t)
	}
}

// Sweep destroys what nothing owns, runs the hooks and frees the slots.
func (w *World) Sweep() { w.sweep("Sweep") }

func (w *World) sweep(call string) {
	must(call, w.cross(call))
	w.settleAll()
	unseen := false // hooks have run since Bulk last looked at everything
	for wave := 0; ; wave++ {
		w.destroyUnowned()
		end := len(w.doomed.items)
		if w.released == end && !unseen {
			break
		}
		last := w.released == end
		unseen = w.runDestroyHooks(end) && w.recounts() || unseen
		if unseen && (wave < exactWaves || last) {
			w.recount()
			unseen = false
		} else {
			w.settle()
		}
		for ; w.released < end; w.released++ {
			id := w.doomed.items[w.released]
			t := &w.tables[id.Number()]
			w.release(w.finder.owned(t, t.At(id.Slot())))
		}
	}
	for _, t := range w.unswept {
		t.handedOut()
		t.freeDying()
	}
	w.dropPending()
	w.reopen()
}

func (w *World) destroyUnowned() {
	for _, id := range w.unowned.items {
		if t, slot := w.Locate(id); t != nil && t.isUnowned(slot) {
			t.Destroy(slot)
		}
	}
	w.unowned.reset()
}

// runDestroyHooks runs the hooks of one wave, and reports whether it had any.
func (w *World) runDestroyHooks(end int) bool {
	wave := w.doomed.items[w.hooked:end]
	if !slices.ContainsFunc(wave, func(id ID) bool { return w.layout.kinds[id.Number()].OnDestroy != nil }) {
		w.hooked = end
		return false
	}
	slices.Sort(wave)
	for w.hooked < end {
		id := w.doomed.items[w.hooked]
		w.hooked++
		if t := &w.tables[id.Number()]; t.kind.OnDestroy != nil {
			if page, bit := split(id.Slot()); t.owns && t.noted.words[page]&bit == 0 {
				t.note(page, bit) // the hook may change its own fields
			}
			w.RunHook(t.kind.OnDestroy, t.At(id.Slot()), id)
		}
	}
	return true
}

func (t *Table) freeDying() {
	for _, page := range t.dying.pages {
		mask := t.dying.words[page]
		for m := mask; t.typ.Pointers && m != 0; {
			start, n, run := firstRun(m)
			t.kind.zero(t.typ.At(t.pages[page], start), n)
			m ^= run
		}
		for m := mask; t.spent && m != 0; m &= m - 1 {
			if t.meta[lowest(page, m)]&GenMask == GenMask {
				mask &^= m & -m
			}
		}
		t.free.set(page, t.free.words[page]|mask)
	}
}

// dropPending forgets the work of a sweep, done or not.
func (w *World) dropPending() {
	for _, t := range w.unswept {
		t.handedOut()
		t.dying.clear()
		t.unswept, t.spent = false, false
	}
	w.unswept = w.unswept[:0]
	w.doomed.reset()
	w.pending, w.hooked, w.released = false, 0, 0
}
