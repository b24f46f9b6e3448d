package evolve

import (
	"math"
	"math/big"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

func isReal(t *savefile.Type) bool {
	return isInteger(t) || t.Kind == plan.Float || t.Kind == plan.Fixed
}

func isInteger(t *savefile.Type) bool { return t.Kind == plan.Int || t.Kind == plan.Uint }

func (c *converter) number(in []byte) ([]byte, *plan.Fault) {
	v, rest := c.doc.Schema.Cut(c.src, in)
	var fits bool
	if c.out, fits = appendNumber(c.out, v, c.dst); !fits {
		return nil, plan.Faultf("holds %v, which does not fit its new type, %s: keep the wider type, or use biota.Migrate", v, c.dst.Form())
	}
	return rest, nil
}

// appendNumber adds v as a number of type dst. An integer on either side must be
// exact; between floats and fixed.Num it is rounded to the nearest.
func appendNumber(b []byte, v savefile.Value, dst *savefile.Type) (_ []byte, fits bool) {
	switch src := v.Type; {
	case src.Kind == plan.Complex:
		if b, fits = appendFloat(b, real(v.Complex()), dst.Width/2); !fits {
			return b, false
		}
		return appendFloat(b, imag(v.Complex()), dst.Width/2)
	case src.Kind == plan.Float && dst.Kind == plan.Float:
		return appendFloat(b, v.Float(), dst.Width)
	case src.Kind == plan.Int && isInteger(dst):
		return dst.AppendInteger(b, uint64(v.Int()), v.Int() < 0)
	case src.Kind == plan.Uint && isInteger(dst):
		return dst.AppendInteger(b, v.Uint(), false)
	case src.Kind == plan.Float && math.IsNaN(v.Float()):
		return b, false
	}
	return appendOtherKind(b, v, dst)
}

func appendFloat(b []byte, f float64, width int) (_ []byte, fits bool) {
	return savefile.AppendFloat(b, f, width), width == 8 || math.IsInf(f, 0) || !math.IsInf(float64(float32(f)), 0)
}

const fixedBits = 32

func toBigFloat(v savefile.Value) *big.Float {
	x := new(big.Float).SetPrec(128)
	switch v.Type.Kind {
	case plan.Float:
		return x.SetFloat64(v.Float())
	case plan.Uint:
		return x.SetUint64(v.Uint())
	case plan.Int:
		return x.SetInt64(v.Int())
	case plan.Fixed:
	case plan.Refused, plan.Def, plan.Bool, plan.Complex, plan.String, plan.Time, plan.Handle, plan.Array, plan.Struct,
		plan.Slice, plan.Map, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap: // not real numbers
	}
	return x.SetMantExp(x.SetInt64(v.Int()), -fixedBits)
}

// appendOtherKind converts between integers, floats and fixed.Num.
func appendOtherKind(b []byte, v savefile.Value, dst *savefile.Type) (_ []byte, fits bool) {
	x := toBigFloat(v)
	if dst.Kind == plan.Float {
		f, accuracy := x.Float64()
		if dst.Width == 4 {
			var small float32
			small, accuracy = x.Float32()
			f = float64(small)
		}
		b, fits = appendFloat(b, f, dst.Width)
		return b, fits && (accuracy == big.Exact || !isInteger(v.Type))
	}
	if x.IsInf() || isInteger(dst) && !x.IsInt() {
		return b, false
	}
	if dst.Kind == plan.Fixed {
		x.SetMantExp(x, fixedBits).Add(x, big.NewFloat(0.5*float64(x.Sign())))
	}
	integer, _ := x.Int(nil)
	return dst.AppendBig(b, integer)
}
