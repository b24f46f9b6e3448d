// Package floats is the manual's example of a game that keeps its floats and passes biota vet.
package floats

import (
	"math"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

func sin(x float64) float64 { return fixed.FromFloat(x).Sin().Float64() }
func cos(x float64) float64 { return fixed.FromFloat(x).Cos().Float64() }
func atan2(y, x float64) float64 {
	return fixed.Atan2(fixed.FromFloat(y), fixed.FromFloat(x)).Float64()
}
func pow(x, y float64) float64   { return fixed.FromFloat(x).Pow(fixed.FromFloat(y)).Float64() }
func hypot(x, y float64) float64 { return math.Sqrt(mul(x, x) + mul(y, y)) }
func mul(x, y float64) float64   { return float64(x * y) }

// A Missile flies toward the origin, and slows as it gets near.
type Missile struct{ X, Y float64 }

func step(w *biota.World, _ []sim.Input[struct{}]) {
	for _, m := range biota.All[Missile](w).Write() {
		heading, speed := atan2(-m.Y, -m.X), pow(hypot(m.X, m.Y), 0.25)
		m.X += mul(cos(heading), speed)
		m.Y += mul(sin(heading), speed)
	}
}

// NewGame returns a game of one missile.
func NewGame() sim.Game[struct{}] {
	schema := biota.NewSchema()
	biota.Register[Missile](schema, "Missile")
	setup := func(w *biota.World, _ int) { biota.Create(w, Missile{300, -400}) }
	return sim.Game[struct{}]{Name: "floats", Schema: schema, Setup: setup, Step: step}
}
