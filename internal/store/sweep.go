package store

import "slices"

// Destroy only ends an object's identity. The sweep finishes the job, in waves:
//
//  1. Destroy the objects that nothing owns. With those that were destroyed before,
//     they are the wave.
//  2. Run the wave's OnDestroy hooks, in ID order.
//  3. Update the owner counts for what the hooks wrote.
//  4. Stop counting the Own handles in the wave's objects, which may leave others unowned.
//
// When a wave is empty, the slots of all the waves become free. There is no
// recursion, so a chain of owners may be of any length.

// sweeper is what the next sweep has to do. It lives in the world, not on the
// stack, so that a sweep whose hook panicked can be taken up again.
type sweeper struct {
	world   *World
	pending bool     // something has been destroyed
	tables  []*Table // those with slots that are dying or have been handed out

	// queue lists the dying objects that have a hook or can own.
	queue     scratch[ID]
	hooked    int // how many of those have had their hook
	uncounted int // and how many have had their Own handles uncounted

	questions hookQuestions
}

// dyingSlots is a table's part of the sweeper.
type dyingSlots struct {
	slots      slotSet
	someRetire bool // one of them is at its last generation
	listed     bool // the table is in sweeper.tables
}

// exactWaves is for how many waves of one sweep Bulk mode looks for Own handles
// that hooks changed without Write. Each look visits every object, so later waves
// share one at the end, which keeps a long chain linear.
const exactWaves = 32

func (s *sweeper) addTable(t *Table) {
	if !t.dying.listed {
		t.dying.listed = true
		s.tables = append(s.tables, t)
	}
}

// stillCounted returns the dying objects whose Own handles still count.
func (s *sweeper) stillCounted() []ID { return s.queue.items[s.uncounted:] }

// Sweep destroys what nothing owns, runs the hooks and frees the slots.
func (w *World) Sweep() { w.sweeper.sweep("Sweep") }

func (s *sweeper) sweep(call string) {
	w, owners := s.world, &s.world.ownership
	must(call, w.beginKeeping(call))
	defer s.questions.reset(w)
	owners.updateAtBoundary()
	recountDue := false // hooks have run, and the notes may not show all that they did
	for wave := 0; ; wave++ {
		s.destroyUnowned()
		end := len(s.queue.items)
		empty := s.uncounted == end
		if empty && !recountDue {
			break
		}
		if s.runHooks(end) && owners.mustRecount() {
			recountDue = true
		}
		if recountDue && (wave < exactWaves || empty) {
			owners.recountAll()
			recountDue = false
		} else {
			owners.updateCounts()
		}
		for ; s.uncounted < end; s.uncounted++ {
			id := s.queue.items[s.uncounted]
			owners.uncount(owners.finder.find(&w.tables[id.Number()], id.Slot()))
		}
	}
	for _, t := range s.tables {
		t.free.commit()
		t.freeDying()
	}
	s.reset()
	w.endBoundary()
}

func (s *sweeper) destroyUnowned() {
	unowned := &s.world.ownership.unowned
	for _, id := range unowned.items {
		if t, slot := s.world.Locate(id); t != nil && t.isUnowned(slot) {
			t.Destroy(slot)
		}
	}
	unowned.reset()
}

// runHooks runs the hooks of the wave that ends at queue[end], and reports
// whether it had any.
func (s *sweeper) runHooks(end int) bool {
	w, wave := s.world, s.queue.items[s.hooked:end]
	if !slices.ContainsFunc(wave, func(id ID) bool { return w.layout.types[id.Number()].OnDestroy != nil }) {
		s.hooked = end
		return false
	}
	slices.Sort(wave)
	s.questions.inSweep = true
	for s.hooked < end {
		id := s.queue.items[s.hooked]
		s.hooked++
		if t := &w.tables[id.Number()]; t.reg.OnDestroy != nil {
			s.questions.beforeHook(w, id)
			if page, bit := split(id.Slot()); t.reg.Owns {
				// The hook may change its own fields. The object is no longer part of
				// the state, so only the counts need to know.
				w.ownership.OnSlots(t, Writing, page, bit)
			}
			w.RunHook(t.reg.OnDestroy, t.At(id.Slot()), id)
		}
	}
	return true
}

// freeDying makes the dying slots free, except those that retire.
func (t *Table) freeDying() {
	for _, page := range t.dying.slots.pages {
		mask := t.dying.slots.words[page]
		for m := mask; t.typ.Pointers && m != 0; {
			start, n, run := t.memory.firstRun(m)
			t.reg.zero(t.At(page<<pageShift+uint32(start)), n)
			m ^= run
		}
		for m := mask; t.dying.someRetire && m != 0; m &= m - 1 {
			if t.headers[lowest(page, m)] == retired {
				mask &^= m & -m
			}
		}
		t.free.set(page, t.free.words[page]|mask)
	}
}

// reset forgets the work of a sweep, done or not.
func (s *sweeper) reset() {
	for _, t := range s.tables {
		t.free.commit()
		t.dying.slots.clear()
		t.dying.listed, t.dying.someRetire = false, false
	}
	s.tables = s.tables[:0]
	s.queue.reset()
	s.pending, s.hooked, s.uncounted = false, 0, 0
}

func (s *sweeper) trim() { s.queue.trim() }
