package view

import "iter"

// Columns returns the width of the grid whose cells a list holds. It is 0 for any other
// list, and for a grid without cells.
func Columns(list Value) int {
	for part := range list.Parts(0) {
		return part.Columns
	}
	return 0
}

// pairByPlace pairs the cells of two grids of different widths by x and y, row by row.
func pairByPlace(a, b Value) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		nextOfB, stop := iter.Pull(b.Parts(0))
		defer stop()
		other, more := nextOfB()
		for part := range a.Parts(0) {
			for ; more && other.comesBefore(part.Step); other, more = nextOfB() {
				if !yield(Pair{other.Step, nil, other.Value}) {
					return
				}
			}
			pair := Pair{part.Step, part.Value, nil}
			if more && !part.comesBefore(other.Step) {
				pair.B = other.Value
				other, more = nextOfB()
			}
			if !yield(pair) {
				return
			}
		}
		for ; more && yield(Pair{other.Step, nil, other.Value}); other, more = nextOfB() {
		}
	}
}

// comesBefore orders the steps to cells by y, then x.
func (s Step) comesBefore(other Step) bool {
	y, otherY := s.Index/s.Columns, other.Index/other.Columns
	return y < otherY || y == otherY && s.Index%s.Columns < other.Index%other.Columns
}

// haveOtherWidths reports whether a and b, which are alike, are the cells of such grids.
func haveOtherWidths(a, b Value) bool {
	if a.Kind() != Slice {
		return false
	}
	columns := Columns(a)
	return columns > 0 && Columns(b) > 0 && Columns(b) != columns
}
