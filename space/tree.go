package space

import (
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/store"
)

// The index is a loose tree of square cells. The root covers the whole range, a cell
// that gets crowded is split 4 by 4, and one that empties is joined again. So the
// tree finds its own scale in each part of the world.
//
// An object is in just one cell: the smallest that holds the low corner of its bounds
// and is no smaller than it. It may stick out of that, so a cell records how far the
// objects below it can, and a search looks that much further. Most moves stay within
// a cell, and only overwrite the bounds.
//
// The tree's form depends on its history. That cannot reach a result, because a search
// only rules out objects that the exact test would reject, and results go by ID.

const (
	splitAbove = 24 // objects in a cell
	joinAt     = 8  // objects in a cell and below it

	rootShift = 60
	minShift  = 16 // objects at one spot would split cells without end
	// rootOrigin puts zero a third of the way across a cell at every level, so that
	// a world round it is not cut in four from the root down.
	rootOrigin = -0x1555_5555_5555_5555
)

type tree struct {
	root   cell
	top    *cell     // where searches start: a cell that holds everything; nil until settle
	places [][]place // by type number and slot
}

type cell struct {
	items    []item
	children *[16]cell  // row by row; nil unless it is split
	origin   fixed.Vec2 // the low corner
	reach    fixed.Num  // no object in the children, or below them, is wider or taller
	parent   *cell
	count    int32 // of the objects in it and below it
	shift    uint8 // a child is 1<<shift steps wide
}

// item is an object in a cell. The bounds of a circle or a box give its whole shape.
type item struct {
	bounds box
	id     store.ID
	form   form
}

type form uint8

const (
	circleForm form = iota
	boxForm
	otherForm // the shape is in the object's place
)

// place is where a slot's object is in the tree.
type place struct {
	cell  *cell  // nil if it is not there
	shape *Shape // used for otherForm
	index int    // in the cell's items
}

func newTree() *tree {
	t := &tree{root: cell{origin: fixed.Vec2{X: rootOrigin, Y: rootOrigin}, shift: rootShift}}
	t.top = &t.root
	return t
}

func (t *tree) placeOf(id store.ID) *place { return &t.places[id.Number()][id.Slot()] }

func (it *item) size() fixed.Num {
	return max(it.bounds.hi.X-it.bounds.lo.X, it.bounds.hi.Y-it.bounds.lo.Y)
}

// circle returns the centre and the radius of an item of circleForm.
func (it *item) circle() (fixed.Vec2, fixed.Num) {
	radius := (it.bounds.hi.X - it.bounds.lo.X) >> 1
	return fixed.Vec2{X: it.bounds.lo.X + radius, Y: it.bounds.lo.Y + radius}, radius
}

func (t *tree) shapeOf(it *item) Shape {
	switch it.form {
	case circleForm:
		return Circle(it.circle())
	case boxForm:
		return it.bounds.shape()
	}
	return *t.placeOf(it.id).shape
}

func (t *tree) shapeAt(at *place) Shape { return t.shapeOf(&at.cell.items[at.index]) }

// set gives id's slot a shape, which is repaired and not empty. If the slot has it
// already, set writes nothing, so that one reader may call In while others search.
func (t *tree) set(id store.ID, s *Shape) {
	number, slot := id.Number(), int(id.Slot())
	if number >= len(t.places) {
		t.places = append(t.places, make([][]place, number+1-len(t.places))...)
	}
	if have := len(t.places[number]); slot >= have {
		t.places[number] = append(t.places[number], make([]place, slot+1-have)...)
	}
	at, it := &t.places[number][slot], item{bounds: s.bounds(), id: id}
	switch {
	case s.len == 1:
		it.form = circleForm
	case s.isBox():
		it.form = boxForm
	default:
		if it.form = otherForm; at.shape == nil {
			at.shape = new(Shape)
		}
		if *at.shape != *s {
			*at.shape = *s
		}
	}
	if at.cell != nil {
		old := &at.cell.items[at.index]
		if *old == it {
			return
		}
		if at.cell.keeps(&it) {
			*old = it
			return
		}
		t.take(at)
	}
	t.insert(&t.root, &it)
	t.top = nil
}

// remove takes out the object in a slot, if there is one.
func (t *tree) remove(number int, slot uint32) {
	if number < len(t.places) && int(slot) < len(t.places[number]) && t.places[number][slot].cell != nil {
		t.take(&t.places[number][slot])
	}
}

// removeAll takes out the objects of one type.
func (t *tree) removeAll(number int) {
	if number < len(t.places) {
		for slot := range t.places[number] {
			t.remove(number, uint32(slot))
		}
		t.places[number] = nil
	}
}

// settle makes the tree ready for searches, after changes.
func (t *tree) settle() {
	if t.top != nil {
		return
	}
	for c := &t.root; c != nil; c = c.onlyChild() {
		t.top = c
	}
}

// onlyChild returns the child that holds all of c's objects, or nil.
func (c *cell) onlyChild() *cell {
	if c.children != nil {
		for i := range c.children {
			if c.children[i].count == c.count {
				return &c.children[i]
			}
		}
	}
	return nil
}

// keeps reports whether an item may stay in c.
func (c *cell) keeps(it *item) bool {
	d, size := it.bounds.lo.Sub(c.origin), it.size()
	return uint64(d.X|d.Y)>>c.shift < 4 && (c.parent == nil || size <= c.parent.reach) && !c.passesDown(size)
}

func (c *cell) passesDown(size fixed.Num) bool { return c.children != nil && size <= 1<<c.shift }

// insert puts an item in c or below it.
func (t *tree) insert(c *cell, it *item) {
	size := it.size()
	for c.count++; c.passesDown(size); c.count++ {
		c.reach = max(c.reach, size)
		d := it.bounds.lo.Sub(c.origin)
		c = &c.children[d.Y>>c.shift*4+d.X>>c.shift]
	}
	t.put(c, it)
	if c.children == nil && len(c.items) > splitAbove && c.shift > minShift {
		t.split(c)
	}
}

func (t *tree) put(c *cell, it *item) {
	at := t.placeOf(it.id)
	at.cell, at.index = c, len(c.items)
	c.items = append(c.items, *it)
}

func (t *tree) split(c *cell) {
	c.children = new([16]cell)
	for i := range c.children {
		offset := fixed.Vec2{X: fixed.Num(i%4) << c.shift, Y: fixed.Num(i/4) << c.shift}
		c.children[i] = cell{origin: c.origin.Add(offset), parent: c, shift: c.shift - 2}
	}
	items := c.items
	c.items, c.count = nil, 0
	for i := range items {
		t.insert(c, &items[i])
	}
}

// take removes the object at a place.
func (t *tree) take(at *place) {
	c := at.cell
	last := len(c.items) - 1
	c.items[at.index] = c.items[last]
	t.placeOf(c.items[last].id).index = at.index
	c.items, at.cell = c.items[:last], nil

	var sparse *cell
	for ; c != nil; c = c.parent {
		if c.count--; c.count <= joinAt && c.children != nil {
			sparse = c
		}
	}
	if sparse != nil {
		t.gather(sparse, sparse.children)
		sparse.children, sparse.reach, t.top = nil, 0, nil
	}
}

// gather puts the objects in some cells, and below them, into c.
func (t *tree) gather(c *cell, from *[16]cell) {
	for i := range from {
		for j := range from[i].items {
			t.put(c, &from[i].items[j])
		}
		if from[i].children != nil {
			t.gather(c, from[i].children)
		}
	}
}
