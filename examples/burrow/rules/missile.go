package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

const (
	rockSpeed      = 420 * milli
	bombSpeed      = 240 * milli
	missileGravity = gravity / 2
	missileRadius  = 200 * milli
	blastCells     = 4
	blastRadius    = 3600 * milli
	blastDamage    = 20 // to creatures
	blastHurt      = 3  // to players
)

// Missile is a thrown item. A rock breaks on what it hits, and a bomb bounces until its
// timer runs out.
type Missile struct {
	Item    biota.Def[Item]
	Pos     fixed.Vec2 `biota:"lerp,quantize=0.01"`
	Vel     fixed.Vec2 `biota:"private"`
	Thrower biota.Ref[Player]
	Lag     uint8 `biota:"server"` // how many ticks in the past its thrower sees the creatures
}

// throw reports whether the player had the item.
func (t *tick) throw(ref biota.Ref[Player], p *Player, item biota.Def[Item], in Input) bool {
	if !p.spend(item, 1) {
		return false
	}
	speed, fuse := rockSpeed, item.Get().Fuse
	if fuse > 0 {
		speed = bombSpeed
	}
	missile := biota.Create(t.w, Missile{Item: item, Pos: p.Pos, Vel: in.Aim.offset().WithLen(speed), Thrower: ref, Lag: t.lagOf(in)})
	if fuse > 0 {
		after(t.w, fuse, Timer{Kind: explode, Missile: missile})
	}
	p.did(t.w, Event{Kind: Thrown, Pos: p.Pos, Item: item})
	return true
}

func (t *tick) fly(ref biota.Ref[Missile], m *Missile) {
	m.Vel.Y = min(m.Vel.Y+missileGravity, fallSpeed)
	if item := m.Item.Get(); item != nil && item.Fuse > 0 {
		pos, blockedX, blockedY := t.terrain.nudge(m.Pos, m.Vel, missileRadius)
		if m.Pos = pos; blockedX {
			m.Vel.X /= -2
		}
		if blockedY {
			m.Vel = fixed.Vec2{X: m.Vel.X * 2 / 3, Y: m.Vel.Y / -3}
		}
		return
	}
	victim, hit := t.firstHit(m)
	if hit {
		t.strike(victim, t.pickOf(m.Thrower).Damage, m.Pos, m.Thrower)
	} else if _, hit = t.terrain.firstSolid(m.Pos, m.Vel); !hit {
		m.Pos = m.Pos.Add(m.Vel)
		return
	}
	shattered := Event{Kind: Shattered, Pos: m.Pos}
	if p := m.Thrower.Read(t.w); p != nil {
		shattered.Seat, shattered.Predicted = p.Seat, true
	}
	biota.Emit(t.w, shattered)
	ref.Destroy(t.w)
}

// pickOf returns the pick of a player who may have left.
func (t *tick) pickOf(ref biota.Ref[Player]) *Pick {
	if p := ref.Read(t.w); p != nil {
		return p.Tool()
	}
	return woodenPick.Get()
}

// explode digs what the thrower's pick could, and gives the thrower the ore.
func (t *tick) explode(m *Missile) {
	pick, thrower := t.pickOf(m.Thrower), m.Thrower.Write(t.w)
	for y := int32(-blastCells); y <= blastCells; y++ {
		for x := int32(-blastCells); x <= blastCells; x++ {
			cell := CellAt(m.Pos).Add(x, y)
			tile := t.terrain.At(cell)
			if !tile.YieldsTo(pick) || !cell.Center().Within(m.Pos, blastRadius) {
				continue
			}
			t.terrain.set(cell, Air)
			t.loosen(cell)
			if yield := tile.Material().Get().Yields; thrower != nil && yield != Rock {
				thrower.gain(t.w, yield, cell.Center())
			}
		}
	}
	for victim := range t.creatures.Overlapping(space.Circle(m.Pos, blastRadius)) {
		t.strike(victim, blastDamage, m.Pos, m.Thrower)
	}
	for victim := range t.players.Overlapping(space.Circle(m.Pos, blastRadius*2/3)) {
		t.hurt(victim, blastHurt, m.Pos)
	}
	biota.Emit(t.w, Event{Kind: Exploded, Pos: m.Pos})
}

// nudge moves a small round thing along each axis on which its leading edge stays clear.
// It is far cheaper than a slide, and good for moves shorter than a tile.
func (t *Terrain) nudge(pos, move fixed.Vec2, radius fixed.Num) (to fixed.Vec2, blockedX, blockedY bool) {
	if blockedX = t.solidAt(pos.Add(fixed.Vec2{X: move.X + move.X.Sign().Mul(radius)})); !blockedX {
		pos.X += move.X
	}
	if blockedY = t.solidAt(pos.Add(fixed.Vec2{Y: move.Y + move.Y.Sign().Mul(radius)})); !blockedY {
		pos.Y += move.Y
	}
	return pos, blockedX, blockedY
}
