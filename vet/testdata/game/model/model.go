// Package model holds types and helpers that the other packages call.
package model

import (
	"iter"
	"slices"

	"github.com/biota/biota"
)

type Vec struct{ X, Y float64 }

func (v Vec) Add(w Vec) Vec        { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) Scale(k float64) Vec  { return Vec{v.X * k, v.Y * k} }
func (v Vec) Scaled(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }

type Force interface {
	Wear()
	Strength() int
}

type Drag struct{ Left int }

func (d *Drag) Wear()         { d.Left-- }
func (d *Drag) Strength() int { return d.Left }

type Critter struct {
	Pos, Vel Vec
	HP       int
	Items    []int
	Marks    map[int]bool
	Forces   []Force
	Target   biota.Ref[Critter]
	Frame    int   `biota:"-"`
	Cache    []int `biota:"-"`
}

type Armed struct {
	Critter
	Ammo int
}

type Creature interface{ Base() *Critter }

func (c *Critter) Base() *Critter { return c }
func (c *Critter) Hurt(n int)     { c.HP -= n }
func (c *Critter) Kill()          { c.Hurt(c.HP) }
func (c *Critter) Dead() bool     { return c.HP <= 0 }
func (c *Critter) Animate()       { c.Frame++ }
func (c Critter) Healed() Critter { c.HP++; return c }
func (c Critter) Tidy()           { slices.Sort(c.Items) }

func Weakest(w *biota.World) (best *Critter) {
	for _, c := range biota.All[Critter](w).Read() {
		if best == nil || c.HP < best.HP {
			best = c
		}
	}
	return
}

func Living(w *biota.World) iter.Seq[*Critter] {
	return func(yield func(*Critter) bool) {
		for _, c := range biota.All[Critter](w).Read() {
			if !c.Dead() && !yield(c) {
				return
			}
		}
	}
}

func Each(w *biota.World, f func(*Critter)) {
	for _, c := range biota.All[Critter](w).Read() {
		f(c)
	}
}

func Finish(w *biota.World) { w.EndTick() }

var selected *Critter

func Select(c *Critter) { selected = c }

func Ping(c *Critter, n int) {
	if n > 0 {
		Pong(c, n-1)
	}
	c.HP++
}

func Pong(c *Critter, n int) { Ping(c, n) }
