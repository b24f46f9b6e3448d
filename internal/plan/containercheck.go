package plan

import "github.com/biota/biota/internal/blocks"

// sizeFault says why no Grid has the given size, or is nil.
func sizeFault(width, height int64) *Fault {
	if !blocks.ValidGrid(width, height) {
		return Faultf("is a grid of %d by %d: give it sides that are not negative, and at most 2^30 cells", width, height)
	}
	return nil
}

// GridFault says why a size and a number of cells do not make a Grid, or is nil.
func GridFault(width, height int64, cells int) *Fault {
	f := sizeFault(width, height)
	if f == nil && int64(cells) != width*height {
		f = Faultf("has %d cells, but a grid of %d by %d has %d: give it every cell, row by row", cells, width, height, width*height)
	}
	return f
}

// containerFault says why t's key or element cannot be in a container, or is nil.
func (t *Type) containerFault() *Fault {
	if t.Kind == SortedMap {
		if f := t.Key.KeyFault(); f != nil {
			return f.In("[key]")
		}
	}
	if f := t.Elem.elementFault(false); f != nil {
		return f.In("[]")
	}
	return nil
}

// KeyFault says why t could not be the key of a biota.Map, or is nil if it could.
func (t *Type) KeyFault() *Fault { return t.elementFault(true) }

// elementFault finds what blocks could not share: memory that can change, and owning
// handles, whose counts would need a walk over every block.
func (t *Type) elementFault(isKey bool) *Fault {
	place := "a Grid, List or Map cannot hold"
	if isKey {
		place = "a key cannot hold"
	}
	switch t.Kind {
	case Bool, Int, Uint, Fixed, String, Def:
	case Float, Complex, Time:
		if isKey {
			return Faultf("is a %s, which %s, since it has no stable order or equality: use an integer or a fixed.Num", t.Go, place)
		}
	case Handle:
		if t.Strong {
			return Faultf("is a %s, an owning handle, which %s: use biota.Ref or biota.Any, and keep the owner in a plain field", t.Go, place)
		}
	case Array:
		if f := t.Elem.elementFault(isKey); f != nil {
			return f.In("[]")
		}
	case Struct:
		for _, field := range t.Fields {
			var f *Fault
			if !field.Skip {
				f = field.Type.elementFault(isKey)
			} else if field.Name != "_" || hasPointers(field.goType) {
				f = Faultf("is left out of the state, which %s: remove the field, or its tag `biota:\"-\"`", place)
			}
			if f != nil {
				return f.In("." + field.Name)
			}
		}
	case Refused, Slice, Map, Pointer, Interface, Grid, List, SortedMap:
		return Faultf("is a %s, which %s: use an array or a string, or keep it in an object and hold a biota.Ref to that", t.Go, place)
	}
	return nil
}
