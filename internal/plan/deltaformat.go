package plan

// Deltas have two readers: [DeltaDecoder] changes Go values, and savefile.Editor changes stored
// ones, without the game's types. This is the part of docs/patch-format.md that they share.

// The low bits of the number that starts a slot's change.
const (
	HasDelta = 1
	HasState = 2
)

// The first byte of the delta of a slice, map, pointer or interface.
const (
	DeltaReplace = 0 // the new value follows
	DeltaEdit    = 1 // changes to the old one follow
)

// The first byte of each change to a map's entries.
const (
	DeltaEnd    = 0
	DeltaPut    = 1
	DeltaDelete = 2
)

// Misfit returns the fault of a delta that cannot have been made from the value it is applied to.
func Misfit() *Fault { return Faultf("is given a change that does not fit its value") }

// FieldMask says which of a struct's fields have a delta.
type FieldMask []byte

// ReadFieldMask reads the mask of a struct with n fields. take consumes bytes.
func ReadFieldMask(n int, take func(bytes int) ([]byte, *Fault)) (FieldMask, *Fault) {
	mask, f := take((n + 7) / 8)
	if f == nil && n%8 != 0 && mask[n/8]>>(n%8) != 0 {
		f = Misfit()
	}
	return mask, f
}

// Has reports whether field i has a delta.
func (m FieldMask) Has(i int) bool { return m[i/8]>>(i%8)&1 != 0 }

// EachChangedIndex reads the rising indexes, below n, of the elements that change. count
// consumes a number, and change what follows each index.
func EachChangedIndex(n int, count func() (int, *Fault), change func(i int) *Fault) *Fault {
	for i := -1; ; {
		step, f := count()
		if f != nil || step == 0 {
			return f
		}
		if step > n-1-i {
			return Misfit()
		}
		i += step
		if f := change(i); f != nil {
			return f
		}
	}
}
