package store

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// claim is a stretch of memory that part of an object uses.
type claim struct {
	start, end uintptr
	id         ID
	object     unsafe.Pointer // the live one, or a snapshot's copy
	nth        int            // among the object's claims; 0 is the object itself
}

// findSharing panics if a live object shares memory with another, with itself, or
// with a copy that At has shown.
func (c *checker) findSharing(call string) error {
	w := c.world
	if !slices.ContainsFunc(w.Schema().Objects, func(d *plan.Decl) bool { return d.Type.Deep }) {
		return nil
	}
	defer func() {
		clear(c.lent)
		clear(c.claims)
		c.claims = c.claims[:0]
	}()
	for t := range w.Tables {
		for slot := range t.Live {
			if f := c.addClaims(t.ID(slot), t.At(slot)); f != nil {
				return t.explain(f)
			}
		}
	}
	for old, id := range c.lent {
		_ = c.addClaims(id, old) // it was copied, so it has no cycle
	}
	slices.SortFunc(c.claims, func(a, b claim) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(c.claims); i++ {
		if a, b := c.claims[i-1], c.claims[i]; b.start < a.end && (c.lent[a.object] == 0 || c.lent[b.object] == 0) {
			names := []string{c.describe(a), c.describe(b)}
			slices.Sort(names)
			panic(fmt.Sprintf("biota: %s: %s and %s share memory, which a rollback or a load would part: assign biota.Copy of the value, or share through a handle", call, names[0], names[1]))
		}
	}
	return nil
}

func (c *checker) addClaims(id ID, object unsafe.Pointer) *plan.Fault {
	nth := 0
	return c.world.tables[id.Number()].eachClaim(object, func(p unsafe.Pointer, size uintptr, _ *plan.Path) {
		if size > 0 {
			c.claims = append(c.claims, claim{uintptr(p), uintptr(p) + size, id, object, nth})
		}
		nth++
	})
}

// eachClaim calls f for the memory of an object and then for each slice, map and
// pointer in it, in a fixed order. A slice claims its spare capacity, since append
// writes there.
func (t *Table) eachClaim(object unsafe.Pointer, f func(p unsafe.Pointer, size uintptr, path *plan.Path)) *plan.Fault {
	f(object, t.size, &plan.Path{})
	if !t.typ.Deep {
		return nil
	}
	return t.world.Schema().Visit(t.typ, object, func(part *plan.Type, p unsafe.Pointer, path *plan.Path) bool {
		if part.Kind != plan.Slice && part.Kind != plan.Pointer && part.Kind != plan.Map {
			return part.Deep
		}
		switch to, _ := part.Leads(p); {
		case to == nil:
		case part.Kind == plan.Map:
			f(to, 1, path)
		case part.Kind == plan.Slice:
			f(to, uintptr(part.Value(p).Cap())*part.Elem.Size, path)
		default:
			f(to, part.Elem.Size, path)
		}
		return part.Elem.Deep
	})
}

func (c *checker) describe(cl claim) (text string) {
	t, nth := &c.world.tables[cl.id.Number()], 0
	t.check(t.eachClaim(cl.object, func(_ unsafe.Pointer, _ uintptr, path *plan.Path) {
		if nth++; nth == cl.nth+1 {
			text = fmt.Sprintf("%s%s in %s", t.kind.Name, path, c.world.Schema().FormatID(cl.id))
		}
	}))
	if c.lent[cl.object] != 0 {
		text += " as At gave it"
	}
	return text
}
