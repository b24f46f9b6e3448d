package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

const (
	actTicks    = 16 // between one blow, throw or use and the next
	buildTicks  = 6
	safeTicks   = second // after being hurt
	faintTicks  = 2 * second
	regrowTicks = 90 * second
	lavaDamage  = 3
	swingRadius = 1300 * milli
)

// obey does what a player's input asks for.
func (t *tick) obey(ref biota.Ref[Player], in Input) {
	p := ref.Write(t.w)
	if p.Health <= 0 {
		return
	}
	if dug, ok := p.Move(t.w, t.terrain, in); ok {
		t.loosen(dug)
	}
	if in.Forge && p.CanForge() {
		p.Pick = p.Tool().Next
		pick := p.Tool()
		p.spend(pick.Ore, pick.Cost)
		p.Health = pick.Health
		p.did(t.w, Event{Kind: Forged, Pos: p.Pos, Item: pick.Ore})
	}
	if now := t.w.Tick(); now >= p.ReadyAt {
		switch {
		case in.Throw && t.throw(ref, p, Rock, in), t.use(ref, p, in), in.Dig && t.swing(ref, p, in.Aim):
			p.ReadyAt = now + actTicks
		case t.build(p, in):
			if p.ReadyAt = now + buildTicks; in.Use == Torch {
				p.ReadyAt = now + actTicks // so that one click is one torch
			}
		}
	}
}

// use eats or throws the chosen item, and reports whether it did.
func (t *tick) use(ref biota.Ref[Player], p *Player, in Input) bool {
	item, full := in.Use.Get(), p.Tool().Health
	switch {
	case item == nil:
	case item.Fuse > 0:
		return t.throw(ref, p, in.Use, in)
	case item.Heals > 0 && p.Health < full && p.spend(in.Use, 1):
		p.Health = min(p.Health+item.Heals, full)
		p.did(t.w, Event{Kind: Ate, Pos: p.Pos, Item: in.Use})
		return true
	}
	return false
}

// BuildTarget returns the cell that building would fill: the one aimed at, or the last
// free one on the way there.
func (p *Player) BuildTarget(terrain *Terrain, aim Aim) Cell {
	const steps = 16
	along, cell := aim.offset().ClampLen(Reach), CellAt(p.Pos)
	for i := range fixed.Num(steps) {
		next := CellAt(p.Pos.Add(along.Scale((i + 1) * fixed.One / steps)))
		if terrain.At(next).Solid() {
			break
		}
		cell = next
	}
	return cell
}

// build places the chosen item, and reports whether it did. A block can fill lava.
func (t *tick) build(p *Player, in Input) bool {
	item := in.Use.Get()
	if item == nil || item.Places == Air {
		return false
	}
	cell := p.BuildTarget(t.terrain, in.Aim)
	old := t.terrain.At(cell)
	free := old == Air
	if item.Places.Solid() {
		free = (free || old == Lava) && !p.fills(cell)
		for range t.players.Overlapping(cell.box()) {
			free = false
		}
	}
	if !free || !p.spend(in.Use, 1) {
		return false
	}
	t.terrain.set(cell, item.Places)
	if item.Places == LitTorch {
		p.Camp = cell
	}
	p.did(t.w, Event{Kind: Built, Pos: cell.Center(), Tile: item.Places})
	return true
}

// swing strikes the hostile creatures in front of the pick, and reports whether there were any.
func (t *tick) swing(ref biota.Ref[Player], p *Player, aim Aim) (hit bool) {
	arc := space.Circle(p.Pos.Add(aim.offset().WithLen(900*milli)), swingRadius)
	for victim := range t.creatures.Overlapping(arc) {
		if victim.Read(t.w).hostile() {
			t.strike(victim, p.Tool().Damage, p.Pos, ref)
			hit = true
		}
	}
	return hit
}

// touch deals with the tile that the player is in.
func (t *tick) touch(ref biota.Ref[Player]) {
	p := ref.Write(t.w)
	if p.Health <= 0 {
		return
	}
	cell, land := CellAt(p.Pos), LandOf(t.w)
	switch t.terrain.At(cell) {
	case Lava:
		t.hurt(ref, lavaDamage, p.Pos.Add(fixed.Vec2{Y: fixed.One}))
	case LitTorch:
		p.Camp = cell
	case Toadstool:
		t.terrain.set(cell, Air)
		p.gain(t.w, Mushroom, cell.Center())
		after(t.w, regrowTicks, Timer{Kind: regrow, Cell: cell})
	case Sunstone:
		if !land.Warden.Alive(t.w) {
			t.terrain.set(cell, Air)
			land = biota.Singleton[Land](t.w).Write(t.w)
			land.WonAt, land.Winner = t.w.Tick()+1, p.Name
			p.befell(t.w, Event{Kind: Won, Pos: cell.Center()})
		}
	}
	if stratum := int32(land.StratumAt(cell.Y)); stratum > p.Deepest {
		p.Deepest, p.Camp = stratum, cell
		p.befell(t.w, Event{Kind: Descended, Pos: p.Pos})
	}
}

// hurt wounds a player and knocks it back. One who faints drops half its gold.
func (t *tick) hurt(ref biota.Ref[Player], damage int32, from fixed.Vec2) {
	p := ref.Write(t.w)
	if p.Health <= 0 || t.w.Tick() < p.SafeUntil {
		return
	}
	p.Health, p.SafeUntil = max(p.Health-damage, 0), t.w.Tick()+safeTicks
	p.Vel = fixed.Vec2{X: (p.Pos.X - from.X).Sign().Mul(220 * milli), Y: -200 * milli}
	p.befell(t.w, Event{Kind: Hurt, Pos: p.Pos})
	if p.Health == 0 {
		p.Faints++
		p.Swinging = false
		p.spend(Gold, p.Count(Gold)/2)
		after(t.w, faintTicks, Timer{Kind: revive, Player: ref})
		p.befell(t.w, Event{Kind: Fainted, Pos: p.Pos})
	}
}

func (t *tick) revive(p *Player) {
	if tile := t.terrain.At(p.Camp); tile != Air && tile != LitTorch {
		t.terrain.set(p.Camp, LitTorch) // the camp was buried or flooded
	}
	p.Pos, p.Vel = p.Camp.Center(), fixed.Vec2{}
	p.Health, p.SafeUntil = p.Tool().Health, t.w.Tick()+2*safeTicks
	p.befell(t.w, Event{Kind: Revived, Pos: p.Pos})
}
