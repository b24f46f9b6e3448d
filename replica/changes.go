package replica

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// changeList finds what came and went in a client's world during an Update. No snapshot could tell,
// since the world goes back in time meanwhile. So it listens to every table, and notes what each slot
// held before the first change that may be to its identity.
type changeList struct {
	world  *store.World
	before map[plan.ID]plan.ID // by an ID without its generation; 0 for an empty slot
	active bool
	list   []biota.Change
}

func (c *changeList) listen(w *store.World) {
	c.world, c.before = w, map[plan.ID]plan.ID{}
	for t := range w.Tables {
		t.Listen(c)
	}
}

func occupant(t *store.Table, slot uint32) plan.ID {
	if t.State(slot)&store.Dead != 0 {
		return 0
	}
	return t.ID(slot)
}

// OnSlots implements [store.Listener].
func (c *changeList) OnSlots(t *store.Table, change store.SlotChange, page uint32, mask uint64) {
	for ; c.active && change != store.Writing && mask != 0; mask &= mask - 1 {
		slot := page*64 + uint32(bits.TrailingZeros64(mask))
		key := plan.MakeID(t.Decl().Number, slot, 0)
		if _, noted := c.before[key]; !noted {
			c.before[key] = occupant(t, slot)
		}
	}
}

// OnTable implements [store.Listener].
func (c *changeList) OnTable(*store.Table, store.TableChange) {}

func (c *changeList) begin() { c.active = true }

func (c *changeList) end() {
	for key, before := range c.before {
		now := occupant(c.world.Table(key.Number()), key.Slot())
		if before != now && before != 0 {
			c.list = append(c.list, biota.Change{ID: biota.ID(before), Kind: biota.Destroyed})
		}
		if before != now && now != 0 {
			c.list = append(c.list, biota.Change{ID: biota.ID(now), Kind: biota.Created})
		}
	}
	slices.SortFunc(c.list, func(a, b biota.Change) int { return cmp.Compare(a.ID, b.ID) })
	if len(c.before) > 64 { // or each later Update would pay for the size that it has now
		c.before = map[plan.ID]plan.ID{}
	}
	clear(c.before)
	c.active = false
}
