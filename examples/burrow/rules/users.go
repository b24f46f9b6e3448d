package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

const (
	// away is the Seat of a mole whose user has left. Nothing sees it, and it wakes nothing.
	away = -1
	// maxAway is how many such moles are kept. Past that, the longest gone is forgotten.
	maxAway = 4096
)

var playersByName = biota.IndexOf(func(p *Player, add func(string)) { add(p.Name) })

// Arrive seats a user's mole: the one that they left, where they left it, or else a new one.
func Arrive(w *biota.World, seat int, user string) {
	ref := playersByName.In(w).First(user)
	if ref.IsNil() {
		ref = Join(w, seat)
	}
	p, terrain := ref.Write(w), TerrainOf(w)
	p.Seat, p.Name, p.SafeUntil = int32(seat), user, w.Tick()+3*safeTicks
	// Others may have built there meanwhile, or gravel fallen.
	buried, half := false, fixed.Vec2{X: halfWidth, Y: halfHeight}
	terrain.walls(p.Pos.Sub(half), p.Pos.Add(half), func(c Cell, _ space.Shape) { buried = buried || p.fills(c) })
	if cell := CellAt(p.Pos); buried {
		if p.Pos = cell.Center(); terrain.At(cell).Solid() {
			terrain.set(cell, Air)
		}
	}
}

// LeaveAll puts away every mole, as a server must when it loads a world. A crash leaves them
// seated, perhaps in seats that the next run does not have.
func LeaveAll(w *biota.World) {
	for _, p := range Playing(w) {
		Leave(w, int(p.Seat))
	}
	w.Sweep()
}

// Leave puts away the mole in a seat, if there is one.
func Leave(w *biota.World, seat int) {
	p := PlayerAt(w, seat).Write(w)
	if p == nil {
		return
	}
	p.Seat, p.LeftAt = away, w.Tick()

	var longestGone biota.Ref[Player]
	gone := 0
	for ref, p := range biota.All[Player](w).Read() {
		if p.Seat != away {
			continue
		}
		if gone++; gone == 1 || p.LeftAt < longestGone.Read(w).LeftAt {
			longestGone = ref
		}
	}
	if gone > maxAway {
		longestGone.Destroy(w)
	}
}
