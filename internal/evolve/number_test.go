package evolve

import (
	"errors"
	"math"
	"math/big"
	"reflect"
	"testing"

	"github.com/biota/biota/internal/savefile"
)

// holding returns a struct whose one field, of type typ, is the nearest that Go's
// conversions get to x, and whether that is x itself.
func holding(typ reflect.Type, x *big.Rat) (box reflect.Value, exact bool) {
	box = reflect.New(reflect.StructOf([]reflect.StructField{{Name: "N", Type: typ}})).Elem()
	got := new(big.Rat)
	switch field := box.Field(0); {
	case field.CanInt():
		field.SetInt(x.Num().Int64())
		got.SetInt64(field.Int())
	case field.CanUint():
		field.SetUint(x.Num().Uint64())
		got.SetUint64(field.Uint())
	default:
		f, _ := x.Float64()
		field.SetFloat(f)
		got.SetFloat64(field.Float())
	}
	return box, got.Cmp(x) == 0
}

func TestConversionToOrFromAnIntegerIsExactOrAnError(t *testing.T) {
	values := []*big.Rat{big.NewRat(1, 2), big.NewRat(math.MinInt64, 1)}
	for _, bits := range []uint{0, 7, 8, 16, 24, 31, 32, 53, 63, 64} {
		for _, offset := range []int64{-1, 0, 1} {
			n := new(big.Int).Lsh(big.NewInt(1), bits)
			x := new(big.Rat).SetInt(n.Add(n, big.NewInt(offset)))
			values = append(values, x, new(big.Rat).Neg(x))
		}
	}
	types := []any{int8(0), int32(0), int64(0), uint8(0), uint16(0), uint64(0), float32(0), float64(0)}
	for _, x := range values {
		for _, from := range types {
			old, exact := holding(reflect.TypeOf(from), x)
			for _, to := range types {
				want, fits := holding(reflect.TypeOf(to), x)
				if !exact || old.Field(0).CanFloat() && want.Field(0).CanFloat() {
					continue
				}
				got, err := convertValue(t, old, want.Type(), new(savefile.Changes))
				if fits && (err != nil || !got.Equal(want)) || !fits && !errors.Is(err, savefile.ErrSchema) {
					t.Errorf("the %T %v as a %T: got %v, %v", from, old, to, got, err)
				}
			}
		}
	}
}
