package store

// NotedObjects counts the objects that a RefCount would visit now.
func (w *World) NotedObjects() (n int) {
	for i := range w.ownership.notes.slots {
		n += w.ownership.notes.slots[i].len()
	}
	return n
}

// PossibleOwners counts the objects that an Owners would visit now.
func (w *World) PossibleOwners(id ID) int {
	if owners, ok := w.sweeper.questions.possibleOwners(w, id); ok {
		return len(owners)
	}
	return w.Len()
}

// HasWholeTable reports whether a write to the table needs no more saving.
func (t *Table) HasWholeTable() bool { return t.history.savedAllFor == t.world.history.newest }
