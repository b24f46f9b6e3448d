package store

// Create adds a deep copy of *v and runs its OnCreate.
func Create[T any](t *Table, v *T, held bool) ID {
	if t.plain {
		id, p := t.Alloc(held)
		*(*T)(p) = *v
		return id
	}
	if t.typ.Deep {
		// Copying first means that a fault in v leaves no object behind.
		p := t.vacancy()
		*(*T)(p) = *v
		t.deepen(p)
	}
	id, p := t.Alloc(held)
	if !t.typ.Deep {
		*(*T)(p) = *v
	}
	if t.kind.OnCreate != nil {
		t.world.RunHook(t.kind.OnCreate, p, id)
	}
	return id
}

// Build adds a zero T, which init fills in, and runs its OnCreate.
func Build[T any](t *Table, init func(*T)) ID {
	w, built := t.world, false
	id, p := t.Alloc(true)
	*(*T)(p) = *new(T)
	w.hooks++
	defer func() {
		if w.hooks--; !built {
			t.abandon(id)
		}
	}()
	if init != nil {
		init((*T)(p))
	}
	built = true
	if t.kind.OnCreate != nil {
		t.kind.OnCreate(w, p, id)
	}
	return id
}
