package readonly

import (
	"slices"
	"sort"

	"github.com/biota/biota"

	"game/model"
)

type ref = biota.Ref[model.Critter]

func direct(w *biota.World, r ref, o biota.Own[model.Critter], s biota.Snapshot) {
	r.Read(w).HP = 1 // want `assigning to r.Read\(w\).HP writes through a pointer from Read \(line 15\).*get the pointer with Write`
	o.Read(w).HP++   // want `from Read`
	r.At(s).HP--     // want `from At.*copy the value`
	c := r.Read(w)
	c.Pos.X += 1         // want `c.Pos.X`
	*c = model.Critter{} // want `\*c`
	c.Items[0] = 1       // want `c.Items\[0\]`
	c.Marks[1] = true    // want `c.Marks\[1\]`
	_, c.HP = 1, 2       // want `c.HP`
	for c.HP = range 3 { // want `c.HP`
	}
}

func loops(w *biota.World) {
	for _, c := range biota.All[model.Critter](w).Read() {
		c.HP-- // want `from Read`
	}
	for span := range biota.All[model.Critter](w).ReadSpans() {
		span[0].HP = 1 // want `loop over WriteSpans`
		c := &span[1]
		c.HP = 1 // want `from ReadSpans`
	}
	for _, c := range biota.AllAs[model.Creature](w).Read() {
		c.Base().HP = 0 // want `from Read`
		switch c := c.(type) {
		case *model.Armed:
			c.Ammo = 0 // want `c.Ammo`
			c.Hurt(1)  // want `c.Hurt changes c`
		}
		if a, ok := c.(*model.Armed); ok {
			a.Ammo++ // want `a.Ammo`
		}
	}
}

func aliases(w *biota.World, r ref) {
	c := r.Read(w)
	pos := &c.Pos
	pos.X = 1 // want `pos.X`
	items := c.Items[1:]
	items[0] = 1 // want `items\[0\]`
	shallow := *c
	shallow.Items[0] = 1  // want `shallow.Items\[0\]`
	func() { c.HP = 1 }() // want `c.HP`

	var list []*model.Critter
	for _, c := range biota.All[model.Critter](w).Read() {
		list = append(list, c)
	}
	list[0].HP = 1 // want `list\[0\].HP`
	for _, c := range slices.Backward(list) {
		c.HP = 1 // want `c.HP`
	}
}

type turn struct {
	actor *model.Critter
	log   []int
}

func (t *turn) act()  { t.actor.HP-- }
func (t *turn) note() { t.log[0]++ }

func calls(w *biota.World, r ref) {
	c := r.Read(w)
	c.Kill()                          // want `c.Kill changes c, and so writes through a pointer from Read`
	c.Tidy()                          // want `c.Tidy changes c`
	c.Forces[0].Wear()                // want `Wear changes`
	model.Pong(c, 3)                  // want `model.Pong changes c`
	delete(c.Marks, 1)                // want `delete changes c.Marks`
	copy(c.Items, []int{1})           // want `copy changes c.Items`
	sort.Sort(sort.IntSlice(c.Items)) // want `sort.Sort changes`
	_ = append(c.Items[:0], 1)        // want `append changes`
	heal := func(c *model.Critter) { c.HP++ }
	heal(c) // want `heal changes c`
	t := turn{actor: c, log: make([]int, 1)}
	t.note()
	t.act()         // want `t.act changes t`
	killAll(nil, c) // want `killAll changes`
}

func killAll(cs ...*model.Critter) {
	for _, c := range cs {
		c.Kill()
	}
}

func helpers(w *biota.World) {
	model.Weakest(w).HP = 9 // want `from Read`
	for c := range model.Living(w) {
		c.HP = 9 // want `from Read`
	}
	model.Each(w, func(c *model.Critter) {
		c.HP = 9 // want `from Read`
	})
}

func onOnePath(w *biota.World, r ref, hit bool) {
	c := r.Read(w)
	if hit {
		c = r.Write(w)
	}
	c.HP-- // want `from Read`
}
