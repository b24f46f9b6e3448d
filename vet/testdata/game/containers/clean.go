package containers

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

type Level struct {
	Tiles  biota.Grid[int]
	Floors []biota.Grid[int]
	Queue  biota.List[int]
	Names  biota.Map[string, int]
	Shades biota.Grid[int] `biota:"-"`
}

func (d *digger) count(int, biota.Ref[Level], *Level) { d.dug++ }

func reads(w *biota.World, r biota.Ref[Level], d *digger) {
	l := r.Read(w)
	l.Tiles.Get(0, 0)
	l.Names.Min()
	l.Shades.Set(0, 0, 1)
	queue := biota.Copy(l.Queue)
	queue.Push(1)
	r.Write(w).dig()

	levels := biota.All[Level](w)
	sizes := make([]int, levels.Len())
	levels.ReadParallel(func(i int, _ biota.Ref[Level], l *Level) { sizes[i] = l.Queue.Len() })
	levels.ReadParallel(d.count)
	levels.WriteParallel(func(_ biota.Ref[Level], l *Level) { l.dig() })
}

// A Map is sorted, so a step may loop over it.
func step(w *biota.World, _ []sim.Input[int]) {
	for _, l := range biota.All[Level](w).Write() {
		for name, n := range l.Names.All() {
			l.Queue.Push(n)
			l.Names.Delete(name)
		}
		for _, n := range l.Names.From("a") {
			l.Queue.Push(n)
		}
	}
}
