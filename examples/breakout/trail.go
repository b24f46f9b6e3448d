package main

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/fixed"
)

const (
	trailTicks   = 14
	marksPerTick = 3
)

// trail is where the balls have been. It ages by ticks, so it is as smooth at any
// frame rate.
type trail []mark

type mark struct {
	pos  fixed.Vec2
	tick uint64
}

func (t *trail) extend(w *biota.World) {
	for _, ball := range biota.All[rules.Ball](w).Read() {
		for i := 0; i < marksPerTick && ball.HeldBy.IsNil(); i++ {
			// A ball is drawn up to a tick behind where it is.
			back := ball.Vel.Scale(fixed.One + fixed.Ratio(i, marksPerTick))
			*t = append(*t, mark{ball.Pos.Sub(back), w.Tick()})
		}
	}
}

// fade drops the marks that are old, and those that a rewind has left in the future.
func (t *trail) fade(now uint64) {
	*t = slices.DeleteFunc(*t, func(m mark) bool { return m.tick > now || m.strength(now) <= 0 })
}

func (m mark) strength(now uint64) float64 { return 1 - float64(now-m.tick)/trailTicks }
