package plan

import "unsafe"

// roughSamples is how many elements of a container a rough [Meter] looks at.
const roughSamples = 256

// estimate works out a container's memory from a fixed number of its elements. They are
// spread by the golden ratio, since even steps could all fall in one column of a grid.
func (c Container) estimate() int64 {
	t, n := c.Type, c.Len()
	var sampled float64 // bytes
	for k := range uint32(roughSamples) {
		i := int(uint64(k*0x9e3779b9) * uint64(n) >> 32)
		if t.Kind == SortedMap {
			_, perEntry := t.MapType().Cost()
			run := c.tree().RunAt(i)
			sampled += float64(int64(perEntry) + t.Key.stringBytes(run.Keys) + t.Elem.stringBytes(run.Values))
			continue
		}
		loop := c.array().Loop()
		if p, _, stored := loop.Run(i, n); stored {
			sampled += float64(t.ArrayType().LeafCost())/float64(t.ArrayType().LeafLen()) + float64(t.Elem.stringBytes(p))
		}
		loop.End()
	}
	return int64(sampled * float64(n) / roughSamples)
}

// stringBytes is [Meter.Reach] for a container's key or element, which can lead only to
// strings. It allocates nothing.
func (t *Type) stringBytes(p unsafe.Pointer) (size int64) {
	switch {
	case !t.Pointers:
	case t.Kind == String:
		size = int64(len(*(*string)(p)))
	case t.Kind == Array:
		for i := range t.Len {
			size += t.Elem.stringBytes(t.Elem.At(p, i))
		}
	case t.Kind == Struct:
		for _, f := range t.stateFields {
			size += f.Type.stringBytes(unsafe.Add(p, f.Offset))
		}
	}
	return size
}
