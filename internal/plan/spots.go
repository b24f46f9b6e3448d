package plan

// Spot is a handle at a fixed offset in a value.
type Spot struct {
	Offset uintptr
	Handle *Type
}

// Spots returns t's handles if every one is at a fixed offset, and otherwise nil.
func (t *Type) Spots() (spots []Spot) {
	for i := range t.handles {
		o := &t.handles[i]
		if o.kind != Handle {
			return nil
		}
		spots = append(spots, Spot{o.off, o.typ})
	}
	return spots
}
