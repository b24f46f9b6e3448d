// Package physics stands for a library from another module.
package physics

import "math"

var steps int

func Solve(x float64) float64 {
	steps++
	return math.Sin(x) + math.Exp(x)
}

func Exact(x float64) float64 { return math.Sqrt(x) }
