package vet

import (
	"reflect"
	"testing"
)

// A list that size skips would let the solver stop while that list still grows.
func TestSizeCountsEveryListOfEffects(t *testing.T) {
	for field := range reflect.TypeFor[effects]().Fields() {
		if field.Type.Kind() == reflect.Slice {
			var e effects
			reflect.ValueOf(&e).Elem().FieldByIndex(field.Index).Set(reflect.MakeSlice(field.Type, 2, 2))
			if e.size() != 2 {
				t.Errorf("with two %s, size is %d", field.Name, e.size())
			}
		}
	}
}
