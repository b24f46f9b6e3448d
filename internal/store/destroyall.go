package store

// DestroyAll destroys every object but the singletons, those in keep, and all that
// those own. The world adopts each kept object that no spared one owns.
func (w *World) DestroyAll(keep []ID) {
	w.RefuseInParallel("DestroyAll")
	spared := newReach(w)
	for t := range w.Tables {
		if t.singleton {
			spared.add(t, 0)
		}
	}
	for _, id := range keep {
		if t, slot := w.Locate(id); t != nil {
			spared.add(t, slot)
		}
	}
	spared.follow()
	for _, id := range keep {
		if t, slot := w.Locate(id); t != nil && !spared.isOwned(t, slot) {
			t.SetWorldOwned(slot, true)
		}
	}
	for t, slot := range spared.others {
		t.Destroy(slot)
	}
}
