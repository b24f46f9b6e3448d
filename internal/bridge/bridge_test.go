package bridge

import (
	"reflect"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/store"
)

func TestPublicTypesHoldOnlyTheStoresTypes(t *testing.T) {
	for public, inner := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[biota.World]():      reflect.TypeFor[store.World](),
		reflect.TypeFor[biota.Snapshot]():   reflect.TypeFor[store.Snapshot](),
		reflect.TypeFor[biota.Table[int]](): reflect.TypeFor[store.Table](),
	} {
		if public.NumField() != 1 || public.Field(0).Type != inner {
			t.Errorf("%s must have one field, of type %s", public, inner)
		}
	}
}

func TestAHandleIsItsID(t *testing.T) {
	const id = 1<<60 | 7
	if ref, any := Handle[biota.Ref[int]](id), Handle[biota.Any[error]](id); ref.ID() != id || any.ID() != id {
		t.Errorf("got %v and %v, want %v", ref.ID(), any.ID(), biota.ID(id))
	}
}

func TestBothSidesSeeOneWorld(t *testing.T) {
	w, err := biota.NewWorld(biota.NewSchema())
	if err != nil {
		t.Fatal(err)
	}
	w.EndTick()
	s := w.Snapshot()
	Store(w).EndTick()
	if World(Store(w)) != w || w.Tick() != 2 || Snapshot(s).Tick() != 1 {
		t.Errorf("the world is at tick %d and its snapshot at %d, want 2 and 1", w.Tick(), Snapshot(s).Tick())
	}
}
