package typearg

import (
	"github.com/biota/biota"

	"game/model"
)

type (
	Ghost      struct{}
	Rules      struct{}
	Coin       struct{}
	Box[T any] struct{ V T }
	Bag[T any] struct{ V []T }
	Alias      = model.Critter
)

func Schema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Alias](s, "Critter")
	biota.Register[Box[int]](s, "Box")
	biota.RegisterSingleton[Rules](s, "Rules")
	biota.RegisterValue[model.Drag](s, "Drag")
	register[Coin](s)
	registerBag[int](s)
	return s
}

func register[T any](s *biota.Schema)    { biota.Register[T](s, "") }
func registerBag[T any](s *biota.Schema) { biota.Register[Bag[T]](s, "") }
func spawn[T any](w *biota.World, v T)   { biota.Create(w, v) }

func fits(w *biota.World) {
	biota.Create(w, model.Critter{})
	spawn(w, Coin{})
	biota.All[Box[int]](w)
	biota.All[Bag[int]](w)
	biota.AllAs[model.Creature](w)
	biota.Singleton[Rules](w)
	biota.SetService(w, &Ghost{})
	biota.Emit(w, Ghost{})
}
