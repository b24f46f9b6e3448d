package rules

import "github.com/biota/biota"

const (
	fallDelay = 24 // before loose ground gives way, which is time to step aside
	fallTicks = 5  // for each cell after that
	flowTicks = 12
)

// Timers is all that is to happen later. A Map is sorted, so its least key is the next due.
type Timers struct {
	Queue  biota.Map[Due, Timer] `biota:"server"`
	Serial uint64                `biota:"server"`
}

// Due orders timers: by tick, and then in the order in which they were set.
type Due struct{ Tick, Serial uint64 }

// Timer is one thing to happen. Its handles are weak, so nothing needs to cancel it.
type Timer struct {
	Kind    timerKind
	Cell    Cell
	Player  biota.Ref[Player]
	Missile biota.Ref[Missile]
}

type timerKind uint8

const (
	settle timerKind = iota
	regrow
	revive
	explode
)

func after(w *biota.World, ticks int, timer Timer) {
	timers := biota.Singleton[Timers](w).Write(w)
	timers.Serial++
	timers.Queue.Set(Due{w.Tick() + uint64(ticks), timers.Serial}, timer)
}

func (t *tick) runTimers() {
	timers := biota.Singleton[Timers](t.w)
	for {
		due, timer, ok := timers.Read(t.w).Queue.Min()
		if !ok || due.Tick > t.w.Tick() {
			return
		}
		timers.Write(t.w).Queue.Delete(due)
		switch timer.Kind {
		case settle:
			t.settle(timer.Cell)
		case regrow:
			if t.terrain.At(timer.Cell) == Air && t.terrain.At(timer.Cell.Add(0, 1)).Solid() {
				t.terrain.set(timer.Cell, Toadstool)
			}
		case revive:
			if p := timer.Player.Write(t.w); p != nil {
				t.revive(p)
			}
		case explode:
			if m := timer.Missile.Read(t.w); m != nil {
				t.explode(m)
				timer.Missile.Destroy(t.w)
			}
		}
	}
}

// loosen sets a timer for each tile that might move into a cell that has been emptied.
func (t *tick) loosen(hole Cell) {
	if above := hole.Add(0, -1); t.terrain.At(above) == Toadstool {
		t.terrain.set(above, Air)
	}
	for _, c := range [...]Cell{hole.Add(0, -1), hole.Add(-1, 0), hole.Add(1, 0), hole.Add(-1, -1), hole.Add(1, -1)} {
		if m := t.terrain.At(c).Material().Get(); m.Flows || m.Falls && c.X == hole.X {
			after(t.w, fallDelay, Timer{Kind: settle, Cell: c})
		}
	}
}

// settle moves gravel or lava one cell. Each move is downward, so it comes to rest.
func (t *tick) settle(from Cell) {
	tile := t.terrain.At(from)
	m := tile.Material().Get()
	for _, side := range [...]int32{0, -1, 1} {
		to := from.Add(side, 1)
		if !m.Falls || t.terrain.At(to) != Air || side != 0 && (!m.Flows || t.terrain.At(from.Add(side, 0)) != Air) {
			continue
		}
		t.terrain.set(from, Air)
		t.loosen(from)
		if m.Solid && t.breaksOnPlayer(tile, to) {
			return
		}
		t.terrain.set(to, tile)
		wait := fallTicks
		if m.Flows {
			wait = flowTicks
		}
		after(t.w, wait, Timer{Kind: settle, Cell: to})
		return
	}
}

// breaksOnPlayer hurts whoever a tile falls on. The tile breaks, so that nobody is walled in.
func (t *tick) breaksOnPlayer(tile Tile, at Cell) (broke bool) {
	for ref, p := range Playing(t.w) {
		if p.fills(at) {
			t.hurt(ref, 1, p.Pos)
			broke = true
		}
	}
	if broke {
		biota.Emit(t.w, Event{Kind: Dug, Pos: at.Center(), Tile: tile})
	}
	return broke
}
