package fixed

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFromIntSaturates(t *testing.T) {
	pairs(1000, func(i, _ Num, _ *rand.Rand) {
		same(t, FromInt(int64(i)), saturated(times(i, One)), "FromInt", int64(i))
	})
	same(t, FromInt(uint64(math.MaxUint64)), Max)
	same(t, FromInt(uint8(255)), 255*One)
	same(t, FromInt(int8(-128)), -128*One)
	same(t, Ratio(-3, 4), -3*One/4)
}

func TestFromFloatIsDefinedForEveryFloat(t *testing.T) {
	for _, c := range []struct {
		f    float64
		want Num
	}{
		{math.NaN(), 0}, {math.Inf(1), Max}, {math.Inf(-1), Min}, {math.Copysign(0, -1), 0},
		{math.MaxFloat64, Max}, {1 << 31, Max}, {-(1 << 31), Min}, {-1e10, Min},
		{0x1p-33, 1}, {-0x1p-33, -1}, {0x1.fffffffffffffp-34, 0}, {5e-324, 0}, {-2.5, -5 * Half},
	} {
		same(t, FromFloat(c.f), c.want, "FromFloat", c.f)
	}
}

func TestFloat64IsTheNearestAndComesBack(t *testing.T) {
	pairs(10000, func(n, _ Num, _ *rand.Rand) {
		want, _ := value(n).Float64()
		same(t, n.Float64(), want, n, "Float64")
		same(t, n.Float32(), float32(want), n, "Float32")
		if n.Abs() <= One<<21 {
			same(t, FromFloat(want), n, "FromFloat", want)
		}
	})
}
