package store

import (
	"reflect"
	"testing"
)

// fields counts a struct's fields, and those of the structs that it embeds.
func fields(t reflect.Type) (n int) {
	for f := range t.Fields() {
		if f.Anonymous && f.Type.Kind() == reflect.Struct {
			n += fields(f.Type)
		} else {
			n++
		}
	}
	return n
}

func TestTheCentralStructsStaySmall(t *testing.T) {
	for _, typ := range []reflect.Type{reflect.TypeFor[World](), reflect.TypeFor[Table](), reflect.TypeFor[journal]()} {
		if n := fields(typ); n > 22 {
			t.Errorf("%s has %d fields: move some into a part with its own methods", typ, n)
		} else {
			t.Logf("%s has %d fields", typ, n)
		}
	}
}
