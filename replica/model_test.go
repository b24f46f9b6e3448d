package replica

// What a client should hold, worked out by hand for the tests' game, with none of the package's code.

import (
	"fmt"
	"maps"
	"math"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// nearest leaves alone what is out of range, and gives no negative zero.
func nearest(x, perUnit float64) float64 {
	if !(math.Abs(x) < 1e9) {
		return x
	}
	return float64(int64(math.Round(x*perUnit))) / perUnit
}

func (n note) asSeen(controls, rounded bool) note {
	if n.Secret = ""; !controls {
		n.Own = ""
	}
	if !controls && rounded {
		n.At = float32(nearest(float64(n.At), 2))
	}
	return n
}

func (c cell) asSeen(controls bool) cell { return cell{Kind: c.Kind, Mine: c.Mine && controls} }

func (t *thing) asSeen(controls bool) *thing {
	c := biota.Copy(*t)
	c.SeenBy, c.HeldBy, c.Priority, c.Secret = 0, 0, 0, ""
	for i, n := range c.Notes {
		c.Notes[i] = n.asSeen(controls, true)
	}
	for name, n := range maps.Clone(c.ByName) {
		c.ByName[name] = n.asSeen(controls, false)
	}
	for link := c.Chain; link != nil; link = link.Next {
		link.Note = link.Note.asSeen(controls, true)
	}
	switch extra := c.Extra.(type) {
	case note:
		c.Extra = extra.asSeen(controls, true)
	case *note:
		*extra = extra.asSeen(controls, true)
	}
	for i, v := range t.Cells.All() {
		c.Cells.Set(i, v.asSeen(controls))
	}
	for k, v := range t.Scores.All() {
		c.Scores.Set(k, v.asSeen(controls))
	}
	if controls {
		return &c
	}
	c.Own, c.Stash = "", nil
	c.Pos.X, c.Pos.Y = float32(nearest(float64(c.Pos.X), 4)), float32(nearest(float64(c.Pos.Y), 4))
	if rounded := (int(c.Heading) + 5) / 10 * 10; rounded <= math.MaxUint16 {
		c.Heading = uint16(rounded)
	}
	if depth := c.Depth.Float64(); math.Abs(depth) < 1<<20 {
		c.Depth = fixed.FromFloat(nearest(depth, 8))
	}
	for i, x := range c.Path {
		c.Path[i] = nearest(x, 2)
	}
	return &c
}

// expectedView returns a pointer to each object that a seat sees, as it should get it.
func expectedView(w *biota.World, seat int) map[biota.ID]any {
	view, controlled := map[biota.ID]any{}, map[biota.ID]bool{}
	addItems := func(controls bool, owned ...biota.Own[item]) {
		for _, o := range owned {
			for it := o.Read(w); it != nil; it = o.Read(w) {
				c := *it
				if controlled[o.ID()] = controlled[o.ID()] || controls; !controlled[o.ID()] {
					c.Worth = 0
				}
				view[o.ID()], o = &c, it.Next
			}
		}
	}
	sky := biota.Singleton[weather](w)
	view[sky.ID()] = &weather{Wind: sky.Read(w).Wind, Prize: sky.Read(w).Prize}
	addItems(false, sky.Read(w).Prize)
	for ref, t := range biota.All[thing](w).Read() {
		if controls := t.HeldBy>>seat&1 != 0; controls || t.SeenBy>>seat&1 != 0 {
			c := t.asSeen(controls)
			view[ref.ID()] = c
			addItems(controls, c.Items...)
			addItems(controls, c.Stash...)
		}
	}
	for ref, a := range biota.All[actor](w).Read() {
		if c := *a; a.Seat/4 == seat/4 {
			if c.Cheat = ""; a.Seat != seat {
				c.X, c.Bag, c.Flying = nearest(c.X, 100), biota.Own[item]{}, 0
			}
			view[ref.ID()] = &c
			addItems(a.Seat == seat, c.Hat, c.Bag)
		}
	}
	return view
}

// differenceFromView describes how a world differs from a seat's view of the server's, or returns "".
func differenceFromView(server *biota.World, seat int, w *biota.World) (found string) {
	view, core := expectedView(server, seat), bridge.Store(w)
	comparer := plan.Comparer{Encoder: plan.Encoder{Schema: core.Schema()}}
	for id, want := range view {
		t, slot := core.Locate(store.ID(id))
		if t == nil {
			return "it lacks " + core.Schema().FormatID(store.ID(id))
		}
		f := comparer.Diff(t.Decl().Type, t.At(slot), pointerTo(want), func(path, got, want string) {
			found = fmt.Sprintf("%s%s is %s, and should be %s", core.Schema().FormatID(store.ID(id)), path, got, want)
		})
		if f != nil || found != "" {
			return fmt.Sprint(found, f)
		}
	}
	if w.Len()+1 != len(view) {
		return fmt.Sprintf("it has %d objects, and should have %d", w.Len()+1, len(view))
	}
	return ""
}
