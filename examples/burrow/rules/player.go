package rules

import (
	"cmp"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/space"
)

const (
	halfWidth  = 360 * milli
	halfHeight = 440 * milli
	stackLimit = 99
)

// Player is a mole with a pick.
type Player struct {
	Seat     int32
	Pos      fixed.Vec2 `biota:"lerp=2"`
	Vel      fixed.Vec2
	Left     bool // which way it faces
	Grounded bool
	Climbing bool

	Swinging bool
	Digging  Cell
	Progress int32 // toward the Hardness of that cell

	Pick biota.Def[Pick]
	Bag  biota.Map[biota.Def[Item], int32]

	Health    int32  // 0 while it has fainted
	SafeUntil uint64 // the tick from which it can be hurt again
	ReadyAt   uint64 // the tick from which it can strike, throw or use an item again
	Camp      Cell   // where it wakes after fainting: at its last torch

	Deepest       int32 // the index of a stratum
	Faints, Kills int32
}

var (
	playersBySeat  = biota.IndexOf(func(p *Player, add func(int32)) { add(p.Seat) })
	playersByPlace = space.IndexOf(func(p *Player) (space.Shape, bool) { return p.shape(), p.Health > 0 })
)

// Join puts a new player on the grass.
func Join(w *biota.World, seat int) biota.Ref[Player] {
	home := LandOf(w).home()
	return biota.All[Player](w).Build(func(p *Player) {
		p.Seat, p.Pos, p.Camp = int32(seat), home.Center(), home
		p.Pick, p.Health = woodenPick, woodenPick.Get().Health
		p.Bag.Set(Rock, 10)
		p.Bag.Set(Torch, 8)
		p.Bag.Set(Bomb, 3)
		p.Bag.Set(Mushroom, 2)
	})
}

// PlayerAt returns the player in a seat, or nil.
func PlayerAt(w *biota.World, seat int) biota.Ref[Player] {
	return playersBySeat.In(w).First(int32(seat))
}

func (p *Player) shape() space.Shape {
	half := fixed.Vec2{X: halfWidth, Y: halfHeight}
	return space.Box(p.Pos.Sub(half), p.Pos.Add(half))
}

func (p *Player) fills(c Cell) bool {
	_, overlaps := space.Overlap(p.shape(), c.box())
	return overlaps
}

// Tool returns the player's pick: a wooden one, if an edit has left none.
func (p *Player) Tool() *Pick { return cmp.Or(p.Pick, woodenPick).Get() }

// Count returns how many of an item the player has.
func (p *Player) Count(item biota.Def[Item]) int32 {
	n, _ := p.Bag.Get(item)
	return n
}

// CanForge reports whether the player has the ore for a better pick.
func (p *Player) CanForge() bool {
	next := p.Tool().Next.Get()
	return next != nil && p.Count(next.Ore) >= next.Cost
}

func (p *Player) gain(w *biota.World, item biota.Def[Item], from fixed.Vec2) {
	if n := p.Count(item); !item.IsNil() && (n < stackLimit || item == Gold) {
		p.Bag.Set(item, n+1)
		biota.Emit(w, Event{Kind: Gained, Pos: from, Item: item})
	}
}

func (p *Player) spend(item biota.Def[Item], n int32) bool {
	left := p.Count(item) - n
	if left >= 0 {
		p.Bag.Set(item, left)
	}
	return left >= 0
}
