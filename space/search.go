package space

import (
	"slices"

	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/store"
)

// span returns the first and last rows and columns of the children whose objects may
// meet an area.
func (c *cell) span(area *box) (x0, y0, x1, y1 fixed.Num) {
	shift := c.shift & 63
	return max((area.lo.X-c.reach-c.origin.X)>>shift, 0), max((area.lo.Y-c.reach-c.origin.Y)>>shift, 0),
		min((area.hi.X-c.origin.X)>>shift, 3), min((area.hi.Y-c.origin.Y)>>shift, 3)
}

// overlapSearch is a search for the objects that overlap a shape.
type overlapSearch struct {
	tree  *tree
	shape *Shape
	area  box      // the shape's bounds
	above store.ID // only greater IDs count
}

// overlapping appends to found, in order, the IDs over above whose objects overlap s.
func (t *tree) overlapping(found []store.ID, s *Shape, above store.ID) []store.ID {
	if s.len == 0 {
		return found
	}
	q, start := overlapSearch{t, s, s.bounds(), above}, len(found)
	found = q.visit(t.top, found)
	if len(found) > start+1 {
		slices.Sort(found[start:])
	}
	return found
}

func (q *overlapSearch) visit(c *cell, found []store.ID) []store.ID {
	for i := range c.items {
		if it := &c.items[i]; q.area.meets(it.bounds) && it.id > q.above && q.overlaps(it) {
			found = append(found, it.id)
		}
	}
	if c.children == nil {
		return found
	}
	x0, y0, x1, y1 := c.span(&q.area)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			found = q.visit(&c.children[(y*4+x)&15], found)
		}
	}
	return found
}

func (q *overlapSearch) overlaps(it *item) bool {
	switch {
	case it.form == circleForm && q.shape.len == 1:
		center, radius := it.circle()
		return circlesOverlap(center.Sub(q.shape.points[0]), radius+q.shape.radius)
	case it.form == boxForm && q.shape.isBox():
		_, ok := overlapBoxes(q.area, it.bounds)
		return ok
	}
	other := q.tree.shapeOf(it)
	return overlaps(q.shape, &other)
}

// pairs appends each pair of objects that overlap, in order.
func (t *tree) pairs(pairs [][2]store.ID) [][2]store.ID {
	found := make([]store.ID, 0, 32)
	for _, places := range t.places {
		for i := range places {
			at := &places[i]
			if at.cell == nil {
				continue
			}
			id, s := at.cell.items[at.index].id, t.shapeAt(at)
			found = t.overlapping(found[:0], &s, id)
			for _, other := range found {
				pairs = append(pairs, [2]store.ID{id, other})
			}
		}
	}
	return pairs
}

// cast returns the accepted object that s hits first, or 0.
func (t *tree) cast(s *Shape, move fixed.Vec2, accept func(store.ID) bool) (first store.ID, firstHit Hit) {
	path := newSweep(s.bounds(), move)
	t.top.along(&path, func(it *item) {
		if !accept(it.id) {
			return
		}
		other := t.shapeOf(it)
		hit, ok := cast(s, move, &other, squarest)
		if ok && (first == 0 || hit.Time < firstHit.Time || hit.Time == firstHit.Time && it.id < first) {
			first, firstHit = it.id, hit.Hit
			path.endAt(hit.Time)
		}
	})
	return first, firstHit
}

// meeting appends, in order, the objects whose bounds meet a sweep.
func (t *tree) meeting(found []store.ID, path sweep) []store.ID {
	t.top.along(&path, func(it *item) { found = append(found, it.id) })
	slices.Sort(found)
	return found
}

// nearest returns the accepted object that is nearest p and no further than within, or 0.
func (t *tree) nearest(p fixed.Vec2, within fixed.Num, accept func(store.ID) bool) (nearest store.ID) {
	within = within.Clamp(-fixed.One, 4*limit) // no two points are further apart
	t.top.around(p, &within, func(it *item) {
		s := t.shapeOf(it)
		if d := s.dist(p); (d < within || d == within && (nearest == 0 || it.id < nearest)) && accept(it.id) {
			nearest, within = it.id, d
		}
	})
	return nearest
}

// along calls visit for each item whose bounds meet a sweep, which visit may shorten.
// It takes the cells that are near the start first, so that an early hit rules out most others.
func (c *cell) along(path *sweep, visit func(*item)) {
	for i := range c.items {
		if path.meets(c.items[i].bounds) {
			visit(&c.items[i])
		}
	}
	if c.children == nil {
		return
	}
	var queue cellQueue
	x0, y0, x1, y1 := c.span(&path.bounds)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			if child := &c.children[y*4+x]; child.count > 0 {
				queue.add(child, x*path.move.X+y*path.move.Y)
			}
		}
	}
	for _, child := range queue.cells[:queue.len] {
		if path.meets(child.looseBounds()) {
			child.along(path, visit)
		}
	}
}

// around calls visit for each item whose bounds are within a distance of p along both
// axes. visit may lower that distance. It takes the nearest cells first.
func (c *cell) around(p fixed.Vec2, within *fixed.Num, visit func(*item)) {
	point := box{p, p}
	for i := range c.items {
		if point.gap(c.items[i].bounds) <= *within+slack {
			visit(&c.items[i])
		}
	}
	if c.children == nil {
		return
	}
	var queue cellQueue
	area := point.grown(*within + slack)
	x0, y0, x1, y1 := c.span(&area)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			if child := &c.children[y*4+x]; child.count > 0 {
				queue.add(child, point.gap(child.looseBounds()))
			}
		}
	}
	for i, child := range queue.cells[:queue.len] {
		if queue.ranks[i] <= *within+slack {
			child.around(p, within, visit)
		}
	}
}

// looseBounds returns a box that holds all the objects in and below c, which is not the root.
func (c *cell) looseBounds() box {
	size := 4<<c.shift + c.parent.reach
	return box{c.origin, c.origin.Add(fixed.Vec2{X: size, Y: size})}
}

// cellQueue holds some children of one cell, the lowest rank first.
type cellQueue struct {
	cells [16]*cell
	ranks [16]fixed.Num
	len   int
}

func (q *cellQueue) add(c *cell, rank fixed.Num) {
	i := q.len
	for ; i > 0 && q.ranks[i-1] > rank; i-- {
		q.cells[i], q.ranks[i] = q.cells[i-1], q.ranks[i-1]
	}
	q.cells[i], q.ranks[i] = c, rank
	q.len++
}
