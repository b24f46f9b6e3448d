package plan

// HandleOffset is a handle at a fixed offset in a value.
type HandleOffset struct {
	Offset uintptr
	Handle *Type
}

// HandleOffsets returns t's handles if every one is at a fixed offset, and
// otherwise nil.
func (t *Type) HandleOffsets() (offsets []HandleOffset) {
	for i := range t.handleOps {
		o := &t.handleOps[i]
		if o.code != opHandle {
			return nil
		}
		offsets = append(offsets, HandleOffset{o.off, o.typ})
	}
	return offsets
}
