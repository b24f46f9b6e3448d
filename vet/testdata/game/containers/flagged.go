package containers

import "github.com/biota/biota"

func (l *Level) dig() { l.Tiles.Set(0, 0, 0) }

func drain(queue *biota.List[int]) { queue.PopFront() }

func changes(w *biota.World, r biota.Ref[Level], past biota.Snapshot) {
	l := r.Read(w)
	l.Tiles.Set(0, 0, 1)     // want `l.Tiles.Set changes l.Tiles, and so writes through a pointer from Read.*get the pointer with Write`
	l.Queue.Set(0, 1)        // want `l.Queue.Set changes`
	l.Queue.Push(1)          // want `l.Queue.Push changes`
	l.Queue.Pop()            // want `l.Queue.Pop changes`
	l.Names.Set("a", 1)      // want `l.Names.Set changes`
	l.Names.Delete("a")      // want `l.Names.Delete changes`
	l.dig()                  // want `l.dig changes l`
	drain(&l.Queue)          // want `drain changes &l.Queue`
	l.Floors[0].Set(0, 0, 1) // want `from Read`
	r.At(past).Queue.Push(1) // want `from At`
}

func digAt(_ int, _ biota.Ref[Level], l *Level) { l.dig() }

type digger struct{ dug int }

func (d *digger) at(_ int, _ biota.Ref[Level], l *Level) { l.dig() }

func inParallel(w *biota.World, d *digger) {
	levels := biota.All[Level](w)
	levels.ReadParallel(func(_ int, _ biota.Ref[Level], l *Level) {
		l.Queue.Push(1) // want `from ReadParallel.*use WriteParallel`
	})
	levels.ReadParallel(digAt) // want `digAt changes its argument, and so writes through a pointer from ReadParallel`
	levels.ReadParallel(d.at)  // want `d.at changes its argument`
}

var byFirst = biota.IndexOf(func(l *Level, add func(int)) {
	n, _ := l.Queue.Pop() // want `from IndexOf.*an index's function may only read`
	add(n)
})
