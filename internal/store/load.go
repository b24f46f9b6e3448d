package store

import "unsafe"

// CanLoad returns an error if the world's contents must not be replaced now.
func (w *World) CanLoad(call string) error {
	w.checkBoundaryAllowed(call)
	if w.history.floor != 0 {
		return ErrPredicting
	}
	return nil
}

// Load replaces w's contents with those of a filled [World.Blank], ends all
// snapshots and runs OnLoad. If it returns an error, w is as it was.
func (w *World) Load(loaded *World) error {
	if err := w.CanLoad("loading"); err != nil {
		return err
	}
	if err := loaded.CheckHandles(); err != nil {
		return err
	}
	w.load(loaded, nil)
	return nil
}

// LoadAndSnapshot is [World.Load] for a caller that has made its checks. It returns a snapshot
// of loaded's very state, so whatever an OnLoad changes is a change since then.
func (w *World) LoadAndSnapshot(loaded *World) Snapshot {
	var s, unwanted Snapshot
	defer func() { unwanted.Release() }() // if a hook panics
	w.load(loaded, func() {
		w.endBoundary()
		s = w.Snapshot("loading")
		unwanted = s
		for t := range w.Tables {
			if t.reg.OnLoad != nil {
				for slot := range t.Live {
					t.BeforeWrite(slot)
				}
			}
		}
	})
	unwanted = Snapshot{}
	return s
}

// load calls beforeOnLoad, unless that is nil, once the contents are in place.
func (w *World) load(loaded *World, beforeOnLoad func()) {
	loaded.ownership.recountAll()
	loaded.ownership.listUnowned()
	var beforeHooks *World
	if w.checker != nil && w.layout.anyOnLoad {
		beforeHooks = loaded.Clone()
	}
	w.takeContents("loading", loaded)
	defer w.endBoundary()
	if beforeOnLoad != nil {
		beforeOnLoad()
	}
	if !w.options.skipOnLoad {
		w.runOnLoad()
	}
	if beforeHooks != nil {
		w.checker.findOnLoadChange(beforeHooks)
	}
}

func (w *World) runOnLoad() {
	var cursors []Cursor // all start now, so that none visits what a hook creates
	for t := range w.Tables {
		if t.reg.OnLoad != nil {
			cursors = append(cursors, t.Cursor(false))
		}
	}
	for _, c := range cursors {
		c.Each(func(id ID, p unsafe.Pointer) bool {
			w.RunHook(c.t.reg.OnLoad, p, id)
			return true
		})
	}
}

// Reset makes the world as it was when new.
func (w *World) Reset() {
	must("Reset", w.CanLoad("Reset"))
	w.takeContents("Reset", w.Blank())
	w.endBoundary()
}

// takeContents moves the state of src, which is not used again, into w.
func (w *World) takeContents(call string, src *World) {
	w.beginBoundary(call)
	w.history.removeAll()
	w.sweeper.reset()
	src.sweeper.reset()
	src.ownership.updateAtBoundary()
	w.ownership.copyFrom(&src.ownership)
	w.ownership.dropBuffers()
	for t := range w.Tables {
		t.contents, t.dying = src.tables[t.reg.Number].contents, dyingSlots{}
		t.afterReplace()
	}
	w.tick, w.pcg = src.tick, src.pcg
	w.events.copyFrom(&events{})
}

// afterReplace follows a direct change to the table's contents.
func (t *Table) afterReplace() {
	t.updateLookup()
	t.announceTable(Replaced)
}
