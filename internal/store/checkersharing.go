package store

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// Two fields that share a slice, map, pointer or container stop sharing it after a
// rollback or a load, since each is copied by itself. The game then behaves differently.
// To find such fields, the check lists every range of memory that any object uses,
// sorts the list and looks for an overlap.

// sharingCheck is the checker's part that finds shared memory.
type sharingCheck struct {
	world  *World
	ranges []memoryRange
	shown  map[unsafe.Pointer]ID // the old values that Ref.At has pointed at since the last boundary
}

// memoryRange is memory that part of an object uses.
type memoryRange struct {
	start, end uintptr
	id         ID
	object     unsafe.Pointer // the live one, or a snapshot's copy
	nth        int            // among the object's ranges; 0 is the object itself
}

func (c *sharingCheck) init(w *World) { c.world, c.shown = w, map[unsafe.Pointer]ID{} }

// check panics if a live object shares memory with another, with itself, or with
// an old value that Ref.At has shown.
func (c *sharingCheck) check(call string) error {
	w := c.world
	if !slices.ContainsFunc(w.Schema().Objects, func(d *plan.Decl) bool { return d.Type.Deep }) {
		return nil
	}
	defer func() {
		clear(c.shown)
		clear(c.ranges)
		c.ranges = c.ranges[:0]
	}()
	for t := range w.Tables {
		for slot := range t.Live {
			if f := c.addRanges(t.ID(slot), t.At(slot)); f != nil {
				return t.errorOf(f)
			}
		}
	}
	for old, id := range c.shown {
		_ = c.addRanges(id, old) // it was copied, so it has no cycle
	}
	slices.SortFunc(c.ranges, func(a, b memoryRange) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(c.ranges); i++ {
		if a, b := c.ranges[i-1], c.ranges[i]; b.start < a.end && (c.shown[a.object] == 0 || c.shown[b.object] == 0) {
			names := []string{c.describe(a), c.describe(b)}
			slices.Sort(names)
			panic(fmt.Sprintf("biota: %s: %s and %s share memory, which a rollback or a load would part: assign biota.Copy of the value, or share through a handle", call, names[0], names[1]))
		}
	}
	return nil
}

func (c *sharingCheck) addRanges(id ID, object unsafe.Pointer) *plan.Fault {
	nth := 0
	return c.eachRange(id, object, func(p unsafe.Pointer, size uintptr, _ *plan.Path) {
		if size > 0 {
			c.ranges = append(c.ranges, memoryRange{uintptr(p), uintptr(p) + size, id, object, nth})
		}
		nth++
	})
}

// eachRange calls f for the memory of an object and then for each slice, map, pointer
// and container in it, in a fixed order. A slice's range includes its spare capacity,
// since append writes there.
func (c *sharingCheck) eachRange(id ID, object unsafe.Pointer, f func(p unsafe.Pointer, size uintptr, path *plan.Path)) *plan.Fault {
	typ := c.world.tables[id.Number()].typ
	f(object, typ.Size, &plan.Path{})
	if !typ.Deep {
		return nil
	}
	return c.world.Schema().Visit(typ, object, func(part *plan.Type, p unsafe.Pointer, path *plan.Path) bool {
		var size uintptr
		switch part.Kind {
		case plan.Slice:
			size = uintptr(part.Value(p).Cap()) * part.Elem.Size
		case plan.Pointer:
			size = part.Elem.Size
		case plan.Map, plan.Grid, plan.List, plan.SortedMap:
			size = 1 // a container's copies share its blocks, but never what it points at first
		case plan.Array, plan.Struct, plan.Interface:
			return part.Deep
		case plan.Refused, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String, plan.Def, plan.Time, plan.Handle:
			return false
		}
		if to, _ := part.Leads(p); to != nil {
			f(to, size, path)
		}
		return part.Elem.Deep
	})
}

// describe names the field that uses a range.
func (c *sharingCheck) describe(r memoryRange) (text string) {
	t, nth := &c.world.tables[r.id.Number()], 0
	t.panicOn(c.eachRange(r.id, r.object, func(_ unsafe.Pointer, _ uintptr, path *plan.Path) {
		if nth++; nth == r.nth+1 {
			text = fmt.Sprintf("%s%s in %s", t.reg.Name, path, c.world.Schema().FormatID(r.id))
		}
	}))
	if c.shown[r.object] != 0 {
		text += " as At gave it"
	}
	return text
}
