package plan_test

import (
	"math"
	"testing"
	"unsafe"

	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
)

// arrives checks what a number is after its trip as a code.
func arrives[T comparable](t *testing.T, sent T, step float64, want T) {
	t.Helper()
	n, _ := plan.NumberOf(plan.For[T](), step)
	var got T
	code := n.Code(unsafe.Pointer(&sent))
	if n.Set(unsafe.Pointer(&got), code); got != want || !n.Valid(code) {
		t.Errorf("the %T %v at a step of %v arrives as %v, not %v", sent, sent, step, got, want)
	}
}

func TestANumberArrivesAsTheNearestMultipleOrExactIfOutOfRange(t *testing.T) {
	arrives(t, 0.0712, 0.01, 0.07)
	arrives(t, -7.6, 3, -9)
	arrives(t, float32(1.26), 0.5, 1.5)
	arrives(t, 1e15+0.25, 0.5, 1e15+0.25)
	arrives(t, math.Inf(-1), 0.5, math.Inf(-1))
	arrives(t, float32(math.MaxFloat32), 2e38, math.MaxFloat32)
	arrives(t, -1.5e-300, 0, -1.5e-300)
	arrives(t, float32(-0.1), 0, -0.1)
	arrives(t, int8(-14), 10, -10)
	arrives(t, int8(-128), 10, -128)
	arrives(t, uint8(255), 10, 255)
	arrives(t, int32(7), 0.25, 7)
	arrives(t, uint64(math.MaxUint64), 10, math.MaxUint64)
	arrives(t, int64(math.MinInt64+1), 10, math.MinInt64+1)
	arrives(t, fixed.FromFloat(2.3), 0.25, fixed.FromFloat(2.25))
	arrives(t, true, 5, true)
}

func TestACodeThatItsTypeCannotHoldIsInvalid(t *testing.T) {
	for typ, code := range map[*plan.Type]int64{plan.For[bool](): 2, plan.For[uint8](): -1, plan.For[int16](): 1 << 15, plan.For[float32](): 1 << 31} {
		if n, _ := plan.NumberOf(typ, 0); n.Valid(code) {
			t.Errorf("a %s takes %d", typ.Go, code)
		}
	}
}
