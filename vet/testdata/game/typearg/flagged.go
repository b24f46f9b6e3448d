package typearg

import (
	"github.com/biota/biota"

	"game/model"
)

type holder struct {
	a biota.Ref[model.Creature] // want `Ref needs an object type, and model.Creature is an interface: use Any\[model.Creature\]`
	b biota.Any[*model.Critter] // want `Any needs an interface, and \*model.Critter is not one: use Ref\[model.Critter\]`
	c biota.Own[*model.Critter] // want `Own\[\*model.Critter\] names a pointer.*write Own\[model.Critter\]`
}

func misfits(w *biota.World, s *biota.Schema, c model.Critter, f model.Force) {
	biota.Create(w, &c)                   // want `Create is given a pointer.*pass the model.Critter itself, without &`
	biota.CreateOwned(w, f)               // want `CreateOwned needs a concrete type`
	biota.All[model.Creature](w)          // want `use AllAs\[model.Creature\]`
	biota.AllAs[model.Critter](w)         // want `use All\[model.Critter\]`
	biota.Cast[model.Force](w, 0)         // want `use As\[model.Force\]`
	biota.Register[*model.Critter](s, "") // want `write Register\[model.Critter\]`
	spawn(w, &c)                          // want `Create is given a pointer`
}

func unregistered(w *biota.World) {
	biota.Create(w, Ghost{})          // want `Create\[Ghost\] needs a type that the program never registers: add biota.Register\[Ghost\]`
	biota.All[Box[string]](w)         // want `All\[Box\[string\]\] needs a type that`
	spawn(w, Ghost{})                 // want `never registers`
	biota.Singleton[Ghost](w)         // want `add biota.RegisterSingleton\[Ghost\]`
	biota.Singleton[model.Critter](w) // want `added with Register: add it with RegisterSingleton`
	biota.Create(w, Rules{})          // want `added with RegisterSingleton`
	biota.All[model.Drag](w)          // want `added with RegisterValue`
}

type Haunted struct{ By []biota.Ref[Ghost] }

func registerHaunted(s *biota.Schema) {
	biota.Register[Haunted](s, "Haunted") // want `Ref\[Ghost\] needs a type that the program never registers`
}
