package rules

import (
	"iter"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

const (
	cellSize = 20
	columns  = Width / cellSize
	rows     = Height / cellSize
)

// grid finds the critters near a place. It is not state: each tick fills it
// afresh from the world, so no rollback or load can leave it out of date, and no
// snapshot pays for it.
type grid struct {
	spots   []spot
	first   [columns * rows]int32 // 1 + the index of a cell's first spot
	largest fixed.Num             // a spot is in one cell, so searches reach this much further
}

// spot is a critter as it was when the tick began. It may have died since.
type spot struct {
	pos    fixed.Vec2
	radius fixed.Num
	who    biota.Any[Creature]
	next   int32 // as grid.first
}

func column(x fixed.Num) int { return min(max(x.Int()/cellSize, 0), columns-1) }
func row(y fixed.Num) int    { return min(max(y.Int()/cellSize, 0), rows-1) }
func cell(p fixed.Vec2) int  { return row(p.Y)*columns + column(p.X) }

func (g *grid) clear() {
	for i := range g.spots {
		g.first[cell(g.spots[i].pos)] = 0
	}
	g.spots, g.largest = g.spots[:0], 0
}

func (g *grid) add(who biota.Any[Creature], pos fixed.Vec2, radius fixed.Num) {
	first := &g.first[cell(pos)]
	g.spots = append(g.spots, spot{pos: pos, radius: radius, who: who, next: *first})
	*first = int32(len(g.spots))
	g.largest = max(g.largest, radius)
}

// touching yields the spots that overlap a circle.
func (g *grid) touching(pos fixed.Vec2, radius fixed.Num) iter.Seq[*spot] {
	return func(yield func(*spot) bool) {
		reach := radius + g.largest
		left, right := column(pos.X-reach), column(pos.X+reach)
		for y, bottom := row(pos.Y-reach), row(pos.Y+reach); y <= bottom; y++ {
			for x := left; x <= right; x++ {
				for i := g.first[y*columns+x]; i != 0; {
					s := &g.spots[i-1]
					if s.pos.Within(pos, radius+s.radius) && !yield(s) {
						return
					}
					i = s.next
				}
			}
		}
	}
}

// nearest returns the living critter nearest to pos, or nil. It visits them all.
func (g *grid) nearest(w *biota.World, pos fixed.Vec2) biota.Any[Thing] {
	var best biota.ID
	least := fixed.Max
	for i := range g.spots {
		s := &g.spots[i]
		if d := s.pos.DistSq(pos); d < least && s.who.Alive(w) {
			best, least = s.who.ID(), d
		}
	}
	return thing(w, best)
}

// thing returns a handle to an object of any kind, or nil if it is gone.
func thing(w *biota.World, id biota.ID) biota.Any[Thing] {
	handle, _ := biota.As[Thing](w, id)
	return handle
}
