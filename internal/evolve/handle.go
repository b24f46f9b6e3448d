package evolve

import (
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// handle renumbers a handle's type, and its slot if its table has joined another.
func (c *converter) handle(in []byte) ([]byte, *plan.Fault) {
	v, rest := c.doc.Schema.Cut(c.src, in)
	id := v.ID()
	if id != 0 {
		old := c.doc.Schema.DeclOf(id)
		switch d := c.successors[old]; {
		case d != nil && d.Role != plan.Value && c.dst.Allows(d.Number):
			id = plan.MakeID(d.Number, c.firstSlots[old.Number-1]+id.Slot(), id.Gen())
		case d != nil && d.Role != plan.Value && c.doc.Alive(id):
			return nil, plan.Faultf("leads to %v, but now must lead to a %s: use biota.Migrate, or drop the field", v, c.dst.Plan.Target)
		default:
			var err error
			if id, err = c.deadHandleFor(id); err != nil {
				return nil, &plan.Fault{Err: err}
			}
		}
	}
	c.out = savefile.AppendWord(c.out, uint64(id), 8)
	return rest, nil
}

// deadHandles makes replacements for handles whose type was dropped. Nil would not
// do: different handles must stay different, since they may be keys of one map. So
// an empty slot is added to a table that the field allows, and each old handle
// becomes one of that slot's past generations, which can never be alive again.
type deadHandles struct {
	slots [][]savefile.Run
	last  map[int]plan.ID // by type number
	made  map[deadKey]plan.ID
}

type deadKey struct {
	old    plan.ID
	number int
}

// deadHandleFor returns the dead handle that replaces old. It is nil if the field
// allows only singletons, or the table is full.
func (c *converter) deadHandleFor(old plan.ID) (plan.ID, error) {
	for _, d := range c.to.Objects {
		if d.Role != plan.Singleton && c.dst.Allows(d.Number) {
			return c.deadHandles.allocate(deadKey{old, d.Number}, c.budget)
		}
	}
	return 0, nil
}

func (h *deadHandles) allocate(key deadKey, budget *savefile.Budget) (plan.ID, error) {
	if id, ok := h.made[key]; ok {
		return id, nil
	}
	if h.made == nil {
		h.made, h.last = map[deadKey]plan.ID{}, map[int]plan.ID{}
	}
	runs, id := &h.slots[key.number-1], h.last[key.number]
	if id == 0 || id.Gen() == plan.MaxGen {
		slot := savefile.CountSlots(*runs)
		if slot == plan.MaxSlots {
			return 0, nil
		}
		*runs, id = append(*runs, savefile.Run{N: 1}), plan.MakeID(key.number, uint32(slot), 0)
	}
	id++
	(*runs)[len(*runs)-1].State = savefile.MakeState(id.Gen(), savefile.Dead)
	h.made[key], h.last[key.number] = id, id
	return id, budget.Spend(64)
}
