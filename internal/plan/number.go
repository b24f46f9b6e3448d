package plan

// On the network a number travels as its code: an int64 that changes little when the
// number does, so that the difference of two codes is short.
//
// An exact integer is its own code, and an exact float's is its bits, read as a sign and a
// size. A quantized number's code counts its steps. One that is out of range is exact
// after all, under a code that no count of steps reaches.

import (
	"math"
	"unsafe"
)

const (
	maxFloatSteps = 1 << 40 // the bits of a float that has more steps are a greater number
	maxFloat      = 1e30    // rounding a greater one might overflow a float32
	minStep       = 1e-30   // a float with a shorter step is exact
	maxRounded    = 1 << 52 // an integer under this is exact as a float64
	unrounded     = 1 << 53 // added to a narrow integer whose type cannot hold its nearest multiple
)

// Number converts between a bool, an integer, a float or a handle in memory and its code.
type Number struct {
	kind    Kind
	size    uint8
	step    float64 // in units of the integer, for a Fixed; 0 for exact
	perUnit float64 // 1/step
	divides bool    // perUnit is whole, so divide by that: 7/100 is 0.07, and 7*0.01 is not
}

// NumberOf returns the Number of t, rounded to a step unless that is 0. It reports false
// if t is of another kind.
func NumberOf(t *Type, step float64) (Number, bool) {
	n := Number{kind: t.Kind, size: uint8(t.Size)}
	switch t.Kind {
	case Float:
		if step >= minStep {
			n.step, n.perUnit, n.divides = step, 1/step, 1/step == math.Round(1/step)
		}
	case Int, Uint, Fixed:
		if t.Kind == Fixed {
			step *= fixedOne
		}
		if step > 1 {
			n.step = min(step, 4*maxRounded) // as with any longer step, all round to 0
		}
	case Bool, Handle:
	case Refused, Complex, String, Def, Time, Array, Struct, Slice, Map, Pointer, Interface, Grid, List, SortedMap:
		return n, false
	}
	return n, true
}

// Code returns the code of the number at p.
func (n *Number) Code(p unsafe.Pointer) int64 {
	if n.kind != Float {
		return n.integerCode(n.loadInteger(p))
	}
	var x float64
	switch {
	case n.size == 8:
		x = *(*float64)(p)
	case n.step == 0:
		bits := *(*int32)(p)
		return int64(bits ^ bits>>31&math.MaxInt32)
	default:
		x = float64(*(*float32)(p))
	}
	if n.step > 0 {
		if steps := float64(x * n.perUnit); math.Abs(steps) < maxFloatSteps && math.Abs(x) < maxFloat {
			return int64(steps + math.Copysign(0.5, steps))
		}
	}
	bits := int64(math.Float64bits(x))
	return bits ^ bits>>63&math.MaxInt64
}

func (n *Number) integerCode(x int64) int64 {
	if n.step == 0 || !n.inRange(x) {
		return x
	}
	steps := int64(math.Round(float64(x) / n.step))
	if !n.holds(n.multiple(steps)) {
		return x + unrounded
	}
	return steps
}

func (n *Number) inRange(x int64) bool {
	return x < maxRounded && x > -maxRounded && (x >= 0 || n.kind != Uint)
}

func (n *Number) multiple(steps int64) int64 { return int64(math.Round(float64(steps) * n.step)) }

// holds reports whether the integer's type can hold x.
func (n *Number) holds(x int64) bool {
	spare := 64 - 8*n.size
	if n.kind == Int {
		return x<<spare>>spare == x
	}
	return uint64(x)<<spare>>spare == uint64(x)
}

// Valid reports whether a code stands for a value that the type can hold on this machine.
func (n *Number) Valid(code int64) bool {
	switch {
	case n.step > 0 || n.size == 8:
		return true
	case n.kind == Float:
		return code == int64(int32(code))
	case n.kind == Bool:
		return uint64(code) <= 1
	}
	return n.holds(code)
}

// Set stores at p the number that a valid code stands for.
func (n *Number) Set(p unsafe.Pointer, code int64) {
	if n.kind != Float {
		if n.step > 0 && n.inRange(code) {
			code = n.multiple(code)
		}
		n.storeInteger(p, code)
		return
	}
	var x float64
	switch {
	case n.step == 0 && n.size == 4:
		*(*int32)(p) = int32(code) ^ int32(code)>>31&math.MaxInt32
		return
	case n.step == 0 || code > maxFloatSteps || code < -maxFloatSteps:
		x = math.Float64frombits(uint64(code ^ code>>63&math.MaxInt64))
	case n.divides:
		x = float64(code) / n.perUnit
	default:
		x = float64(code) * n.step
	}
	if n.size == 4 {
		*(*float32)(p) = float32(x)
	} else {
		*(*float64)(p) = x
	}
}

func (n *Number) loadInteger(p unsafe.Pointer) (x int64) {
	switch n.size {
	case 1:
		x = int64(*(*uint8)(p))
	case 2:
		x = int64(*(*uint16)(p))
	case 4:
		x = int64(*(*uint32)(p))
	default:
		return *(*int64)(p)
	}
	if spare := 64 - 8*n.size; n.kind == Int {
		return x << spare >> spare
	}
	return x
}

func (n *Number) storeInteger(p unsafe.Pointer, x int64) {
	switch n.size {
	case 1:
		*(*uint8)(p) = uint8(x)
	case 2:
		*(*uint16)(p) = uint16(x)
	case 4:
		*(*uint32)(p) = uint32(x)
	default:
		*(*int64)(p) = x
	}
}
