package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// The size of every brick.
const (
	BrickWidth  = 60 * fixed.One
	BrickHeight = 26 * fixed.One
)

const maxCombo = 8

// Color is the key of a brick's image.
type Color string

// Colors lists every Color.
var Colors = []Color{"pink", "red", "orange", "yellow", "green", "cyan", "blue", "violet", "steel", "gold"}

// UnmarshalText refuses a misspelt color in a hand-written level.
func (c *Color) UnmarshalText(text []byte) error { return setName(c, text, Colors) }

// Brick is what there is to break.
type Brick struct {
	Pos    fixed.Vec2
	Color  Color
	Hits   uint8 // how many more it takes
	Points int32
	Prize  Prize // dropped when it breaks

	// Guard is weak: the brick cannot be hurt until the handle reads nil.
	Guard biota.Ref[Brick]

	// Holds is strong: a brick that only others hold breaks with the last of them.
	Holds []biota.Own[Brick]
}

func newBrick(color Color) Brick { return Brick{Color: color, Hits: 1, Points: 10} }

// OnDestroy scores the brick, whether a ball broke it or it lost its holder.
func (b *Brick) OnDestroy(w *biota.World, _ biota.ID) {
	m := biota.Singleton[Match](w).Write(w)
	if m.Phase != Playing {
		return // it is being cleared away
	}
	m.Combo = min(m.Combo+1, maxCombo)
	m.score(b.Points * m.Combo)
	biota.Emit(w, Event{Kind: BrickBroke, Pos: b.Pos, Color: b.Color, Points: b.Points * m.Combo})
	if b.Prize != "" {
		biota.Create(w, Capsule{Pos: b.Pos, Prize: b.Prize})
	}
}

func strike(w *biota.World, ref biota.Ref[Brick]) (hurt bool) {
	switch b := ref.Write(w); {
	case b.Guard.Alive(w):
		biota.Emit(w, Event{Kind: ShieldHit, Pos: b.Pos, Color: b.Color})
		return false
	case b.Hits > 1:
		b.Hits--
		biota.Emit(w, Event{Kind: BrickCracked, Pos: b.Pos, Color: b.Color})
	default:
		ref.Destroy(w)
	}
	return true
}

// overlap returns how deep, on each axis, the brick is in a square that reaches
// that far from pos. They meet if both are above 0.
func (b *Brick) overlap(pos fixed.Vec2, reach fixed.Num) fixed.Vec2 {
	d := pos.Sub(b.Pos)
	return fixed.Vec2{X: BrickWidth/2 + reach - d.X.Abs(), Y: BrickHeight/2 + reach - d.Y.Abs()}
}

func bricksNear(w *biota.World, pos fixed.Vec2, reach fixed.Num, near []biota.Ref[Brick]) []biota.Ref[Brick] {
	for ref, brick := range biota.All[Brick](w).Read() {
		if d := brick.overlap(pos, reach); d.X > 0 && d.Y > 0 {
			near = append(near, ref)
		}
	}
	return near
}
