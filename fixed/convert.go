package fixed

import "math"

// FromInt returns i as a Num, saturating outside the range of an int32. It takes
// no named type, so that passing a Num by mistake does not compile.
func FromInt[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64](i T) Num {
	if i > 0 && uint64(i) > math.MaxInt32 {
		return Max
	}
	return Num(max(int64(i), math.MinInt32)) << fracBits
}

// Ratio returns n÷d. It saturates on overflow and panics if d is zero.
func Ratio(n, d int) Num { return Num(n).Div(Num(d)) }

// FromFloat returns the Num nearest f. It saturates on overflow and gives zero
// for NaN, where a Go conversion differs by architecture. The same f gives the
// same Num everywhere, but float arithmetic may not give the same f.
func FromFloat(f float64) Num {
	switch f = math.Round(f * (1 << fracBits)); {
	case math.IsNaN(f):
		return 0
	case f >= 1<<63:
		return Max
	case f <= -(1 << 63):
		return Min
	}
	return Num(f)
}

// Int returns the greatest int that is at most n, so that the cells of a grid
// have one width on both sides of zero. Call Round or Trunc first for those.
func (n Num) Int() int { return int(n >> fracBits) }

// Float64 returns the float64 nearest n, which is exact within ±2^21.
func (n Num) Float64() float64 { return float64(float64(n) / (1 << fracBits)) }

// Float32 returns n.Float64() rounded to a float32, for drawing.
func (n Num) Float32() float32 { return float32(n.Float64()) }
