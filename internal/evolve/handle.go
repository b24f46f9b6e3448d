package evolve

import (
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// handle renumbers a handle's type. Slots and generations never change.
func (c *converter) handle(in []byte) ([]byte, *plan.Fault) {
	v, rest := c.doc.Schema.Cut(c.src, in)
	id := v.ID()
	if id != 0 {
		switch d := c.successors[c.doc.Schema.DeclOf(id)]; {
		case d != nil && d.Role != plan.Value && c.dst.Allows(d.Number):
			id = plan.MakeID(d.Number, id.Slot(), id.Gen())
		case d != nil && d.Role != plan.Value && c.doc.Alive(id):
			return nil, plan.Faultf("leads to %v, but now must lead to a %s: use biota.Migrate, or drop the field", v, c.dst.Plan.Target)
		default:
			var err error
			if id, err = c.bury(id); err != nil {
				return nil, &plan.Fault{Err: err}
			}
		}
	}
	c.out = savefile.AppendWord(c.out, uint64(id), 8)
	return rest, nil
}

// graves makes dead handles for those whose type is gone, since nil would make
// them equal to each other. They are the past generations of an empty slot that
// is added to a table.
type graves struct {
	slots [][]savefile.Run
	last  map[int]plan.ID // by type number
	made  map[grave]plan.ID
}

type grave struct {
	old    plan.ID
	number int
}

// bury returns the dead handle that stands for old, or nil if c's can lead to no
// table that has room.
func (c *converter) bury(old plan.ID) (plan.ID, error) {
	for _, d := range c.to.Objects {
		if d.Role != plan.Singleton && c.dst.Allows(d.Number) {
			return c.graves.dig(grave{old, d.Number}, c.budget)
		}
	}
	return 0, nil
}

func (g *graves) dig(key grave, budget *savefile.Budget) (plan.ID, error) {
	if id, ok := g.made[key]; ok {
		return id, nil
	}
	if g.made == nil {
		g.made, g.last = map[grave]plan.ID{}, map[int]plan.ID{}
	}
	runs, id := &g.slots[key.number-1], g.last[key.number]
	if id == 0 || id.Gen() == plan.MaxGen {
		slot := savefile.CountSlots(*runs)
		if slot == plan.MaxSlots {
			return 0, nil
		}
		*runs, id = append(*runs, savefile.Run{N: 1}), plan.MakeID(key.number, uint32(slot), 0)
	}
	id++
	(*runs)[len(*runs)-1].State = savefile.MakeState(id.Gen(), savefile.Dead)
	g.made[key], g.last[key.number] = id, id
	return id, budget.Spend(64)
}
