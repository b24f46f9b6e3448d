package recipes

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

type part struct {
	Offset   fixed.Vec2 `biota:"lerp"` // from its parent
	Turn     fixed.Num  `biota:"angle"`
	Parent   biota.Ref[part]
	Children []biota.Own[part]
}

// attach makes child follow parent, and die with it. parent must not be below child.
func attach(w *biota.World, child, parent biota.Ref[part]) {
	c := child.Write(w)
	if old := c.Parent.Write(w); old != nil {
		old.Children = slices.DeleteFunc(old.Children, func(o biota.Own[part]) bool { return o == child.Own() })
	}
	c.Parent = parent
	p := parent.Write(w)
	p.Children = append(p.Children, child.Own())
	child.Disown(w)
}

// placeOf returns where a part is in the world.
func placeOf(w *biota.World, p *part) (at fixed.Vec2, turn fixed.Num) {
	for ; p != nil; p = p.Parent.Read(w) {
		at, turn = at.Rotate(p.Turn).Add(p.Offset), turn+p.Turn
	}
	return at, turn
}
