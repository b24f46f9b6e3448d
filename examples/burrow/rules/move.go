package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

// Speeds are in tiles a tick.
const (
	gravity    = 14 * milli
	fallSpeed  = 450 * milli
	runSpeed   = 135 * milli
	runGrip    = 18 * milli
	jumpSpeed  = 300 * milli
	climbSpeed = 130 * milli
	lavaSpeed  = 70 * milli
)

// Reach is how far a player digs and builds.
const Reach = 3200 * milli

const chipTicks = 10 // between the sounds of a pick

// Move runs, jumps, climbs and digs for one tick, and returns the cell that it dug out, if
// any. It changes only the player and that cell, and uses no random number, timer or other
// object. So it can be run ahead in a world that holds only what is near.
func (p *Player) Move(w *biota.World, terrain *Terrain, in Input) (dug Cell, ok bool) {
	if p.Health <= 0 {
		return Cell{}, false
	}
	p.steer(w, terrain, in)
	p.slide(w, terrain)
	return p.dig(w, terrain, in)
}

func (p *Player) steer(w *biota.World, terrain *Terrain, in Input) {
	wish := fixed.FromInt(in.Move).Sign().Mul(runSpeed)
	if in.Move != 0 {
		p.Left = in.Move < 0
	} else if in.Dig && in.Aim.Y > 0 && p.Digging.X == CellAt(p.Pos).X {
		// Line up with the shaft, so as to drop into it.
		wish = ((p.Digging.Center().X - p.Pos.X) / 4).Clamp(-runSpeed, runSpeed)
	}
	p.Vel.X = p.Vel.X.Toward(wish, runGrip)

	pull := gravity
	if p.Vel.Y < 0 && !in.Jump {
		pull *= 2 // a tap is a hop
	}
	p.Vel.Y = min(p.Vel.Y+pull, fallSpeed)

	p.Climbing = in.Jump && !p.Grounded && p.Vel.Y > -climbSpeed && p.besideWall(terrain)
	switch inLava := terrain.At(CellAt(p.Pos)) == Lava; {
	case in.Jump && p.Grounded:
		p.Vel.Y = -jumpSpeed
		p.did(w, Event{Kind: Jumped, Pos: p.Pos})
	case p.Climbing, in.Jump && inLava:
		p.Vel.Y = -climbSpeed
	case inLava:
		p.Vel = p.Vel.ClampLen(lavaSpeed)
	}
}

func (p *Player) besideWall(terrain *Terrain) bool {
	const claws = halfWidth + 300*milli
	for _, x := range [...]fixed.Num{-claws, claws} {
		if terrain.solidAt(p.Pos.Add(fixed.Vec2{X: x})) || terrain.solidAt(p.Pos.Add(fixed.Vec2{X: x, Y: halfHeight})) {
			return true
		}
	}
	return false
}

func (p *Player) slide(w *biota.World, terrain *Terrain) {
	moved, bumps := space.Slide(p.shape(), p.Vel, terrain.walls)
	p.Pos, p.Grounded = p.Pos.Add(moved), false
	for _, bump := range bumps {
		if bump.Normal.Y.Abs() < fixed.Half {
			p.Vel.X = 0
			continue
		}
		if p.Vel.Y > jumpSpeed {
			p.did(w, Event{Kind: Landed, Pos: p.Pos, Tile: terrain.At(bump.With)})
		}
		p.Vel.Y, p.Grounded = 0, p.Grounded || bump.Normal.Y < 0
	}
}

// DigTarget returns the tile that digging would hit: the first in reach toward the aim.
func (p *Player) DigTarget(terrain *Terrain, aim Aim) (Cell, bool) {
	return terrain.firstSolid(p.Pos, aim.offset().WithLen(Reach))
}

func (p *Player) dig(w *biota.World, terrain *Terrain, in Input) (dug Cell, ok bool) {
	if p.Swinging = in.Dig; !in.Dig {
		return Cell{}, false
	}
	if in.Move == 0 && in.Aim.X != 0 {
		p.Left = in.Aim.X < 0
	}
	cell, found := p.DigTarget(terrain, in.Aim)
	if !found {
		return Cell{}, false
	}
	if cell != p.Digging {
		p.Digging, p.Progress = cell, 0
	}
	tile, pick := terrain.At(cell), p.Tool()
	event := Event{Kind: TooHard, Pos: cell.Center(), Tile: tile}
	if tile.YieldsTo(pick) {
		event.Kind = Chipped
		p.Progress += pick.Power
		if m := tile.Material().Get(); p.Progress >= m.Hardness {
			event.Kind, p.Progress = Dug, 0
			terrain.set(cell, Air)
			if p.stow(m.Yields) {
				p.did(w, Event{Kind: Gained, Pos: event.Pos, Item: m.Yields})
			}
		}
	}
	if event.Kind == Dug || w.Tick()%chipTicks == 0 {
		p.did(w, event)
	}
	return cell, event.Kind == Dug
}
