package kept

import (
	"github.com/biota/biota"

	"game/model"
)

func lookedUpAgain(w *biota.World, r ref) {
	c := r.Write(w)
	c.HP++
	w.EndTick()
	c = r.Write(w)
	c.HP++
	for range 10 {
		c := r.Write(w)
		c.HP++
		w.EndTick()
	}
}

func copied(w *biota.World, r ref) (int, bool) {
	c := r.Read(w)
	v, hp, target := *c, c.HP, c.Target
	w.EndTick()
	return v.HP + hp + len(v.Items) + target.Read(w).HP, c != nil
}

func noBoundary(w *biota.World, r ref) {
	defer w.EndTick()
	c := r.Write(w)
	biota.Create(w, model.Critter{}).Destroy(w)
	if c.Dead() {
		w.Sweep()
		return
	}
	c.HP++
}

func anotherWorld(w, other *biota.World, r ref) {
	c := r.Write(w)
	other.EndTick()
	model.Finish(other)
	scratch()
	c.HP++
	for range biota.All[model.Critter](w).Read() {
		other.Checksum()
	}
}

func scratch() {
	w, _ := biota.NewWorld(nil)
	w.EndTick()
}

func leavesTheLoop(w *biota.World) {
	for range 3 {
		for _, c := range biota.All[model.Critter](w).Read() {
			if c.Dead() {
				w.Reset()
				break
			}
		}
	}
}

func refilled(w *biota.World) {
	var list []*model.Critter
	for range 10 {
		list = list[:0]
		for _, c := range biota.All[model.Critter](w).Write() {
			list = append(list, c)
		}
		for _, c := range list {
			c.HP++
		}
		w.EndTick()
	}
}

var (
	hero   ref
	lastHP int
	last   model.Critter
)

func valuesInGlobals(w *biota.World, r ref) {
	c := r.Read(w)
	hero, lastHP, last = c.Target, c.HP, *c
}

type tick struct{ player *model.Critter }

func (t *tick) begin(w *biota.World, r ref) { t.player = r.Write(w) }
