package plan

// Interpolation draws a state between two ticks by changing the live objects in
// place. The Blender walks a live value and its older self together, and moves each
// tagged number part of the way back. It logs the bytes of every number that it
// changes, so that Undo restores the state exactly. Parts whose shapes differ, such
// as slices of different lengths, are left as they are.

import (
	"cmp"
	"math"
	"reflect"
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
	// Unlimited blends a jump of any length, whatever its lerp=MAX.
	Unlimited bool

	job       blendJob
	jumps     []float64 // what the job has listed, or has yet to add
	undo      []blended
	outside   int     // how many slices, pointers and boxes the walk is in
	measuring bool    // the walk only sums a jump, to compare it with the limit in lerp=MAX
	distance  float64 // that sum, squared
	depthGuard
}

// blendJob is what a walk does to each tagged number.
type blendJob uint8

const (
	blending blendJob = iota
	listing
	shifting
)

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

// AppendJumps appends how far each tagged number at live is from that at old, or 0 if
// that is over its lerp=MAX. It changes nothing.
func (b *Blender) AppendJumps(dst []float64, t *Type, live, old unsafe.Pointer) []float64 {
	b.job, b.jumps = listing, dst
	b.Blend(t, live, old)
	dst, b.job, b.jumps = b.jumps, blending, nil
	return dst
}

// Shift adds Alpha times each of jumps to the tagged numbers at live, in the order
// of [Blender.AppendJumps].
func (b *Blender) Shift(t *Type, live unsafe.Pointer, jumps []float64) {
	b.job, b.jumps = shifting, jumps
	b.Blend(t, live, live)
	b.job, b.jumps = blending, nil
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
		if how.inRadians() && !t.canBeRadians() {
			return
		}
		b.number(t, live, old, how)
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
		if !b.measuring && b.job != listing && !dynamic.direct {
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
	case f.Blend.Max > 0 && !b.Unlimited && b.job != shifting:
		b.measuring, b.distance = true, 0
		b.value(f.Type, live, old, f.Blend)
		b.measuring = false
		if !(b.distance <= f.Blend.Max*f.Blend.Max) {
			if b.job == listing {
				b.value(f.Type, live, live, f.Blend)
			}
			return
		}
	}
	b.value(f.Type, live, old, f.Blend)
}

func (t *Type) canBeRadians() bool { return t.Kind == Float || t.Kind == Fixed }

func (b *Blender) number(t *Type, live, old unsafe.Pointer, how Blend) {
	jump := t.subtract(live, old)
	if how.Angle {
		jump = math.Remainder(jump, cmp.Or(how.Turn, 2*math.Pi))
	}
	if b.measuring {
		b.distance += jump * jump
		return
	}
	if b.job == listing {
		b.jumps = append(b.jumps, jump)
		return
	}
	if b.job == shifting && len(b.jumps) > 0 {
		jump, b.jumps = b.jumps[0], b.jumps[1:]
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
	case how.Turn > 0:
		t.setAngle(to, from, by, how.Turn)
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

// setAngle sets to to from+by, brought into [0, turn). A signed number that is too
// narrow for that gets the same angle a turn lower. One that cannot hold the angle at
// all is left as it is.
func (t *Type) setAngle(to, from reflect.Value, by, turn float64) {
	var angle float64
	round := math.Round
	switch {
	case t.Kind == Float && t.Width == 4:
		angle, round = from.Float(), func(x float64) float64 { return float64(float32(x)) }
	case t.Kind == Float:
		angle, round = from.Float(), func(x float64) float64 { return x }
	case t.Kind == Fixed:
		angle, by, turn = float64(from.Int()), by*fixedOne, turn*fixedOne
	case t.Kind == Int:
		angle = float64(from.Int())
	default:
		angle = float64(from.Uint())
	}
	if angle = math.Mod(angle+by, turn); angle < 0 {
		angle += turn
	}
	if angle = round(angle); angle >= turn {
		angle = 0
	}
	switch half := math.Ldexp(1, 8*int(t.Size)-1); {
	case t.Kind == Float:
		to.SetFloat(angle)
	case t.Kind == Uint:
		if angle < 2*half {
			to.SetUint(uint64(angle))
		}
	case angle < half:
		to.SetInt(int64(angle))
	case round(angle-turn) >= -half:
		to.SetInt(int64(round(angle - turn)))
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
func (t *Type) canBlend(radians bool, seen map[*Type]bool) bool {
	switch t.Kind {
	case Float, Fixed, Interface:
		return true
	case Int, Uint:
		return !radians
	case Refused, Bool, Complex, String, Def, Time, Handle, Map, Grid, List, SortedMap:
		return false
	case Array, Struct, Slice, Pointer:
	}
	if seen[t] {
		return false
	}
	seen[t] = true
	for part := range t.Parts {
		if part.canBlend(radians, seen) {
			return true
		}
	}
	return false
}
