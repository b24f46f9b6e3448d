package rules

import (
	"cmp"
	"iter"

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
	Seat   int32  // away while its user is not there
	Name   string // its user's; empty in a local game
	LeftAt uint64 `biota:"server"` // the tick at which it last went away

	Pos      fixed.Vec2 `biota:"lerp=2,quantize=0.01"`
	Vel      fixed.Vec2 `biota:"quantize=0.01"`
	Left     bool       // which way it faces
	Grounded bool
	Climbing bool

	Swinging bool
	Digging  Cell
	Progress int32 // toward the Hardness of that cell

	Pick biota.Def[Pick]
	Bag  biota.Map[biota.Def[Item], int32] `biota:"private"`

	Health    int32  // 0 while it has fainted
	SafeUntil uint64 // the tick from which it can be hurt again
	ReadyAt   uint64 `biota:"private"` // the tick from which it can strike, throw or use an item again
	Camp      Cell   `biota:"private"` // where it wakes after fainting: at its last torch

	Deepest       int32 `biota:"private"` // the index of a stratum
	Faints, Kills int32 `biota:"private"`
}

var (
	playersBySeat  = biota.IndexOf(func(p *Player, add func(int32)) { add(p.Seat) })
	playersByPlace = space.IndexOf(func(p *Player) (space.Shape, bool) { return p.shape(), p.Health > 0 && p.Seat != away })
)

// Join puts a new player on the grass.
func Join(w *biota.World, seat int) biota.Ref[Player] {
	home := LandOf(w).home(seat)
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

// Playing yields the players who are not away, to be read.
func Playing(w *biota.World) iter.Seq2[biota.Ref[Player], *Player] {
	return func(yield func(biota.Ref[Player], *Player) bool) {
		for ref, p := range biota.All[Player](w).Read() {
			if p.Seat != away && !yield(ref, p) {
				return
			}
		}
	}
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

// stow puts an item in the bag, and reports whether there was room.
func (p *Player) stow(item biota.Def[Item]) bool {
	n := p.Count(item)
	fits := !item.IsNil() && (n < stackLimit || item == Gold)
	if fits {
		p.Bag.Set(item, n+1)
	}
	return fits
}

func (p *Player) gain(w *biota.World, item biota.Def[Item], from fixed.Vec2) {
	if p.stow(item) {
		p.befell(w, Event{Kind: Gained, Pos: from, Item: item})
	}
}

func (p *Player) spend(item biota.Def[Item], n int32) bool {
	left := p.Count(item) - n
	if left >= 0 {
		p.Bag.Set(item, left)
	}
	return left >= 0
}
