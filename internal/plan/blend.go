package plan

// Interpolation draws a state between two ticks by changing the live objects in
// place. The Blender walks a live value and its older self together, and moves each
// tagged number part of the way back. It logs the bytes of every number that it
// changes, so that Undo restores the state exactly. Parts whose shapes differ, such
// as slices of different lengths, are left as they are.

import (
	"math"
	"unsafe"
)

// fixedOne is 1 as a Fixed.
const fixedOne = 1 << 32

// Blender moves the tagged numbers of live values back towards older ones, and
// can put them back. It serves one goroutine.
type Blender struct {
	Alpha float64 // 0 gives the old number, 1 the live one
	// Outside is called before a change to memory outside the value itself,
	// which Undo alone may not be able to reach again.
	Outside func()

	undo      []blended
	outside   int     // how many slices, pointers and boxes the walk is in
	measuring bool    // the walk only sums a jump, to compare it with the limit in lerp=MAX
	distance  float64 // that sum, squared
	depthGuard
}

type blended struct {
	at   unsafe.Pointer
	size uintptr
	old  [8]byte
}

// Blend changes the tagged numbers of the value at live.
func (b *Blender) Blend(t *Type, live, old unsafe.Pointer) {
	b.reset()
	b.outside, b.measuring = 0, false
	b.value(t, live, old, Blend{})
}

// Mark returns the point that [Blender.Undo] can go back to.
func (b *Blender) Mark() int { return len(b.undo) }

// Undo puts back the numbers blended since mark.
func (b *Blender) Undo(mark int) {
	for i := len(b.undo) - 1; i >= mark; i-- {
		u := &b.undo[i]
		copy(Bytes(u.at, u.size), u.old[:])
		u.at = nil
	}
	b.undo = b.undo[:mark]
}

func (b *Blender) value(t *Type, live, old unsafe.Pointer, how Blend) {
	if !how.On && !t.Blends {
		return
	}
	switch t.Kind {
	case Int, Uint, Float, Fixed:
		if how.Angle && !t.canBeAngle() {
			return
		}
		b.number(t, live, old, how.Angle)
	case Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.Skip {
				b.field(f, unsafe.Add(live, f.Offset), unsafe.Add(old, f.Offset), how)
			}
		}
	case Array:
		for i := range t.Len {
			b.value(t.Elem, t.Elem.At(live, i), t.Elem.At(old, i), how)
		}
	case Slice, Pointer:
		to, n := t.Leads(live)
		oldTo, oldN := t.Leads(old)
		if to == nil || oldTo == nil || n != oldN {
			return
		}
		b.outside++
		if b.enter(t, to, n) == nil {
			for i := range n {
				b.value(t.Elem, t.Elem.At(to, i), t.Elem.At(oldTo, i), how)
			}
		}
		b.leave()
		b.outside--
	case Interface:
		dynamic, value := t.Dynamic(live)
		oldDynamic, oldValue := t.Dynamic(old)
		if dynamic == nil || dynamic != oldDynamic || !how.On && !dynamic.Blends {
			return
		}
		if !b.measuring && !dynamic.direct {
			b.Outside()
			value = t.unshare(live)
		}
		b.value(dynamic, value, oldValue, how)
	case Refused, Bool, Complex, String, Def, Time, Handle, Map, Grid, List, SortedMap: // never blended
	}
}

// field lets a field's own tag take over from the one around it.
func (b *Blender) field(f *Field, live, old unsafe.Pointer, around Blend) {
	switch {
	case !f.Blend.On:
		b.value(f.Type, live, old, around)
		return
	case b.measuring:
		return
	case f.Blend.Max > 0:
		b.measuring, b.distance = true, 0
		b.value(f.Type, live, old, f.Blend)
		b.measuring = false
		if !(b.distance <= f.Blend.Max*f.Blend.Max) {
			return
		}
	}
	b.value(f.Type, live, old, f.Blend)
}

func (t *Type) canBeAngle() bool { return t.Kind == Float || t.Kind == Fixed }

func (b *Blender) number(t *Type, live, old unsafe.Pointer, angle bool) {
	jump := t.subtract(live, old)
	if angle {
		jump = math.Remainder(jump, 2*math.Pi)
	}
	if b.measuring {
		b.distance += jump * jump
		return
	}
	if jump == 0 || math.IsNaN(jump) || math.IsInf(jump, 0) {
		return
	}
	if b.outside > 0 {
		b.Outside()
	}
	u := blended{at: live, size: t.Size}
	copy(u.old[:], Bytes(live, t.Size))
	b.undo = append(b.undo, u)

	// Going from the old number keeps it exact at alpha 0.
	to, from, by := t.Value(live), t.Value(old), jump*b.Alpha
	switch {
	case to.CanFloat():
		to.SetFloat(from.Float() + by)
	case t.Kind == Fixed:
		to.SetInt(from.Int() + roundWrapping(by*fixedOne))
	case to.CanInt():
		to.SetInt(from.Int() + roundWrapping(by))
	default:
		to.SetUint(from.Uint() + uint64(roundWrapping(by)))
	}
}

// roundWrapping rounds a step that may span the whole of 64 bits.
func roundWrapping(by float64) int64 {
	size := int64(uint64(min(math.Round(math.Abs(by)), 1<<64-1<<11)))
	if by < 0 {
		return -size
	}
	return size
}

// subtract takes the difference before it converts to a float, so that large integers keep small steps.
func (t *Type) subtract(pa, pb unsafe.Pointer) float64 {
	a, b := t.Value(pa), t.Value(pb)
	if t.Kind == Float {
		return a.Float() - b.Float()
	}
	var x, y uint64
	if t.Kind == Uint {
		x, y = a.Uint(), b.Uint()
	} else {
		x, y = uint64(a.Int())^1<<63, uint64(b.Int())^1<<63
	}
	diff := float64(x - y)
	if x < y {
		diff = -float64(y - x)
	}
	if t.Kind == Fixed {
		diff /= fixedOne
	}
	return diff
}

// canBlend reports whether a tag on a field of type t would cover any number.
func (t *Type) canBlend(angle bool, seen map[*Type]bool) bool {
	switch t.Kind {
	case Float, Fixed, Interface:
		return true
	case Int, Uint:
		return !angle
	case Refused, Bool, Complex, String, Def, Time, Handle, Map, Grid, List, SortedMap:
		return false
	case Array, Struct, Slice, Pointer:
	}
	if seen[t] {
		return false
	}
	seen[t] = true
	for part := range t.Parts {
		if part.canBlend(angle, seen) {
			return true
		}
	}
	return false
}
