package store

import "unsafe"

// Create adds a deep copy of *v and runs its OnCreate.
func Create[T any](t *Table, v *T, worldOwned bool) ID {
	if t.plain {
		id, p := t.Alloc(worldOwned)
		*(*T)(p) = *v
		return id
	}
	if t.typ.Deep {
		// Copying first means that a fault in v leaves no object behind.
		p := t.nextFree()
		*(*T)(p) = *v
		t.copyDeepInPlace(p)
	}
	id, p := t.Alloc(worldOwned)
	if !t.typ.Deep {
		*(*T)(p) = *v
	}
	if t.reg.OnCreate != nil {
		t.world.RunHook(t.reg.OnCreate, p, id)
	}
	return id
}

// copyDeepInPlace gives the value in a free slot slices, maps and pointers of its own.
func (t *Table) copyDeepInPlace(p unsafe.Pointer) {
	if f := t.world.copier.Copy(t.typ, p, p); f != nil {
		t.reg.dropPointers(p, 1)
		t.panicOn(f)
	}
}

// Build adds a zero T, which init fills in, and runs its OnCreate.
func Build[T any](t *Table, init func(*T)) ID {
	w, built := t.world, false
	id, p := t.Alloc(true)
	*(*T)(p) = *new(T)
	w.boundaries.hooks++
	defer func() {
		if w.boundaries.hooks--; !built {
			t.abandon(id)
		}
	}()
	if init != nil {
		init((*T)(p))
	}
	built = true
	if t.reg.OnCreate != nil {
		t.reg.OnCreate(w, p, id)
	}
	return id
}
