package rules

import (
	"errors"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Prize is what a capsule gives.
type Prize string

// The prizes.
const (
	Wide  Prize = "wide"  // a wider paddle for a while
	Split Prize = "split" // each flying ball becomes three
	Slow  Prize = "slow"  // the balls lose the speed that they gained
	Life  Prize = "life"
)

// UnmarshalText is how a hand-written level's prizes are read, so a misspelt one is an error.
func (p *Prize) UnmarshalText(text []byte) error {
	switch prize := Prize(text); prize {
	case "", Wide, Split, Slow, Life:
		*p = prize
		return nil
	}
	return errors.New(`a prize is "wide", "split", "slow" or "life", or "" for none`)
}

const (
	capsuleReach = 14 * fixed.One
	capsuleSpeed = 5 * fixed.One / 2
	prizePoints  = 50
	wideTicks    = 900
	maxBalls     = 9
)

// Capsule is a prize on its way down.
type Capsule struct {
	Pos   fixed.Vec2 `biota:"lerp"`
	Prize Prize
}

func (c *Capsule) update(w *biota.World, m *Match) (gone bool) {
	c.Pos.Y += capsuleSpeed
	for _, paddle := range biota.All[Paddle](w).Write() {
		if m.Phase != Over && paddle.touches(c.Pos, capsuleReach) {
			c.Prize.give(w, m, paddle)
			m.score(prizePoints)
			biota.Emit(w, Event{Kind: PrizeCaught, Pos: c.Pos, Prize: c.Prize})
			return true
		}
	}
	return c.Pos.Y > Height+capsuleReach
}

func (p Prize) give(w *biota.World, m *Match, paddle *Paddle) {
	balls := biota.All[Ball](w)
	switch p {
	case Wide:
		paddle.WideFor = wideTicks
	case Life:
		m.Lives = min(m.Lives+1, maxLives)
	case Slow:
		for _, ball := range balls.Write() {
			ball.Vel = ball.Vel.ClampLen(baseSpeed)
		}
	case Split:
		// A loop does not visit what it creates, so the new balls do not split again.
		for _, ball := range balls.Read() {
			if ball.HeldBy.IsNil() && balls.Len()+2 <= maxBalls {
				balls.Create(Ball{Pos: ball.Pos, Vel: upward(-maxSlant/2, ball.Vel.Len())})
				balls.Create(Ball{Pos: ball.Pos, Vel: upward(maxSlant/2, ball.Vel.Len())})
			}
		}
	}
}
