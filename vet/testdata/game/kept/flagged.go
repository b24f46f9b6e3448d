package kept

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"

	"game/model"
)

type ref = biota.Ref[model.Critter]

func pastEndTick(w *biota.World, r ref) {
	c := r.Write(w)
	w.EndTick()
	c.HP = 1 // want `c holds a pointer from Write \(line 13\) and is used after EndTick \(line 14\).*keep the handle`
	c.HP = 2
}

func pastOthers(w, other *biota.World, r ref, g sim.Game[int], h *sim.History) int {
	a := r.Read(w)
	w.Snapshot()
	n := a.HP // want `after Snapshot`
	b := r.Read(w)
	biota.Diff(other, w)
	n += b.HP // want `after Diff`
	c := r.Read(w)
	g.Advance(w, nil)
	n += c.HP // want `after Advance`
	d := r.Read(w)
	h.Rewind(1)
	n += d.HP // want `after Rewind`
	e := model.Weakest(w)
	model.Finish(w)
	return n + e.HP // want `after the EndTick in model.Finish`
}

func roundALoop(w *biota.World, r ref) {
	c := r.Write(w)
	for range 10 {
		c.HP++ // want `after EndTick`
		w.EndTick()
	}
}

func intoAPrediction(w *biota.World, r ref) {
	pos := &r.Write(w).Pos
	w.Predict(func() {
		pos.X++ // want `after Predict`
	})
}

func inAList(w *biota.World) {
	var list []*model.Critter
	table := biota.All[model.Critter](w)
	for _, c := range table.Write() {
		list = append(list, c)
	}
	w.Sweep()
	for _, c := range list {
		c.Kill() // want `after Sweep`
	}
}

func outOfBuild(w *biota.World) {
	var built *model.Critter
	biota.All[model.Critter](w).Build(func(c *model.Critter) { built = c })
	w.Sweep()
	built.HP++ // want `from Build`
}

func insideALoop(w *biota.World) {
	for r := range biota.All[model.Critter](w).Read() {
		r.Destroy(w)
		w.Sweep() // want `Sweep is a boundary, and the loop over Read \(line 72\) panics`
	}
}

var (
	player *model.Critter
	seen   = map[*model.Critter]bool{}
	ui     struct{ shown []*model.Critter }
)

func inGlobals(w *biota.World, r ref) {
	player = r.Write(w) // want `the global player keeps a pointer from Write`
	c := r.Read(w)
	seen[c] = true                 // want `the global seen\[c\]`
	ui.shown = append(ui.shown, c) // want `the global ui.shown`
	model.Select(c)                // want `model.Select stores in a global`
}

type app struct {
	world  *biota.World
	player *model.Critter
}

func newApp(w *biota.World, r ref) *app {
	return &app{world: w, player: r.Write(w)} // want `a field of app keeps a pointer from Write.*its method Update crosses a boundary`
}

func (a *app) follow(r ref) {
	a.player = r.Read(a.world) // want `a field of app`
}

func (a *app) Update() { a.world.EndTick() }

func (a *app) frame(r ref) int {
	c := r.Read(a.world)
	a.Update()
	return c.HP // want `after the EndTick in a.Update`
}
