package readonly

import (
	"slices"

	"github.com/biota/biota"

	"game/model"
)

func upgraded(w *biota.World, r ref) {
	c := r.Read(w)
	if c.HP > 0 {
		c = r.Write(w)
		c.HP--
	}
	for r, c := range biota.All[model.Critter](w).Read() {
		if c.Dead() {
			r.Write(w).HP = 1
			c = r.Write(w)
			c.HP = 2
		}
		c.Target.Write(w).HP--
	}
}

func copies(w *biota.World, r ref) {
	c := r.Read(w)
	v := *c
	v.HP = 1
	v.Hurt(1)
	v.Items = slices.Clone(v.Items)
	v.Items[0] = 1
	v.Tidy()
	pos := c.Pos
	pos.X++
	_ = c.Healed()
	_ = c.Forces[0].Strength()
	deep := biota.Copy(*c)
	deep.Items[0] = 1
	items := append([]int(nil), c.Items...)
	items[0] = 1
	items = append(c.Items[:0:0], c.Items...)
	copy(items, c.Items)
	_ = slices.IsSorted(c.Items)
	for span := range biota.All[model.Critter](w).ReadSpans() {
		for _, v := range span {
			v.HP = 0
		}
	}
}

func notState(w *biota.World, r ref) {
	c := r.Read(w)
	c.Frame++
	c.Cache[0] = 1
	c.Animate()
}

func listsOfPointers(w *biota.World) {
	var list []*model.Critter
	byHP := map[int]*model.Critter{}
	for _, c := range biota.All[model.Critter](w).Read() {
		list = append(list, c)
		byHP[c.HP] = c
	}
	slices.SortFunc(list, func(a, b *model.Critter) int { return a.HP - b.HP })
	list[0] = list[1]
	delete(byHP, 0)
}

func lookUp(w *biota.World, r ref, write bool) *model.Critter {
	if write {
		return r.Write(w)
	}
	return r.Read(w)
}

func eitherKind(w *biota.World, r ref) { lookUp(w, r, true).HP++ }

type file struct{}

func (file) Read(*biota.World) *model.Critter { return new(model.Critter) }

func anotherRead(w *biota.World) { file{}.Read(w).HP = 1 }
