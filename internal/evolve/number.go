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

// number converts a number that fits. An integer on either side must be exact;
// between floats and fixed.Num it is rounded to the nearest.
func (c *converter) number(in []byte) ([]byte, *plan.Fault) {
	v, rest := c.doc.Schema.Cut(c.src, in)
	var fits bool
	switch src, dst := c.src, c.dst; {
	case src.Kind == plan.Complex:
		fits = c.float(real(v.Complex()), dst.Width/2) && c.float(imag(v.Complex()), dst.Width/2)
	case src.Kind == plan.Float && dst.Kind == plan.Float:
		fits = c.float(v.Float(), dst.Width)
	case src.Kind == plan.Int && isInteger(dst):
		c.out, fits = dst.AppendInteger(c.out, uint64(v.Int()), v.Int() < 0)
	case src.Kind == plan.Uint && isInteger(dst):
		c.out, fits = dst.AppendInteger(c.out, v.Uint(), false)
	case src.Kind != plan.Float || !math.IsNaN(v.Float()):
		fits = c.betweenKinds(toBigFloat(v))
	}
	if !fits {
		return nil, plan.Faultf("holds %v, which does not fit its new type, %s: keep the wider type, or use biota.Migrate", v, c.dst.Form())
	}
	return rest, nil
}

func (c *converter) float(f float64, width int) bool {
	c.out = savefile.AppendFloat(c.out, f, width)
	return width == 8 || math.IsInf(f, 0) || !math.IsInf(float64(float32(f)), 0)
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

// betweenKinds converts between integers, floats and fixed.Num.
func (c *converter) betweenKinds(x *big.Float) (fits bool) {
	if c.dst.Kind == plan.Float {
		f, accuracy := x.Float64()
		if c.dst.Width == 4 {
			var small float32
			small, accuracy = x.Float32()
			f = float64(small)
		}
		return c.float(f, c.dst.Width) && (accuracy == big.Exact || !isInteger(c.src))
	}
	if x.IsInf() || isInteger(c.dst) && !x.IsInt() {
		return false
	}
	if c.dst.Kind == plan.Fixed {
		x.SetMantExp(x, fixedBits).Add(x, big.NewFloat(0.5*float64(x.Sign())))
	}
	integer, _ := x.Int(nil)
	c.out, fits = c.dst.AppendBig(c.out, integer)
	return fits
}
