package fixed

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Each benchmark has float64 beside it as the baseline. The loops are written
// out so that both sides inline as they would in a game.

var (
	nums, floats = operands()
	numSink      Num
	floatSink    float64
)

func operands() (n [256][2]Num, f [256][2]float64) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		n[i] = [2]Num{Random(r, Half, 1000*One), Random(r, Half, 1000*One)}
		f[i] = [2]float64{n[i][0].Float64(), n[i][1].Float64()}
	}
	return n, f
}

func BenchmarkMul(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = nums[uint8(i)][0].Mul(nums[uint8(i)][1])
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = floats[uint8(i)][0] * floats[uint8(i)][1]
		}
	})
}

func BenchmarkDiv(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = nums[uint8(i)][0].Div(nums[uint8(i)][1])
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = floats[uint8(i)][0] / floats[uint8(i)][1]
		}
	})
}

func BenchmarkSqrt(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = nums[uint8(i)][0].Sqrt()
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = math.Sqrt(floats[uint8(i)][0])
		}
	})
}

func BenchmarkSin(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = nums[uint8(i)][0].Sin()
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = math.Sin(floats[uint8(i)][0])
		}
	})
}

func BenchmarkAtan2(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = Atan2(nums[uint8(i)][0], nums[uint8(i)][1])
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = math.Atan2(floats[uint8(i)][0], floats[uint8(i)][1])
		}
	})
}

func BenchmarkPow(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = nums[uint8(i)][0].Pow(nums[uint8(i)][1] >> 8)
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = math.Pow(floats[uint8(i)][0], floats[uint8(i)][1]/256)
		}
	})
}

func BenchmarkLen(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = Vec2{nums[uint8(i)][0], nums[uint8(i)][1]}.Len()
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = math.Hypot(floats[uint8(i)][0], floats[uint8(i)][1])
		}
	})
}

func BenchmarkNormalize(b *testing.B) {
	b.Run("fixed", func(b *testing.B) {
		for i := range b.N {
			numSink = Vec2{nums[uint8(i)][0], nums[uint8(i)][1]}.Normalize().X
		}
	})
	b.Run("float64", func(b *testing.B) {
		for i := range b.N {
			floatSink = floats[uint8(i)][0] / math.Hypot(floats[uint8(i)][0], floats[uint8(i)][1])
		}
	})
}
