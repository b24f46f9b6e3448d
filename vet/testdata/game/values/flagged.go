package values

import (
	"slices"

	"github.com/biota/biota"

	"game/ai"
)

type (
	Poison struct{}
	Curse  struct{}
)

func (Poison) Apply() {}
func (*Curse) Apply() {}
func (*Unit) Apply()  {}

func (u *Unit) afflict(effects ...Effect) { u.Effects = append(u.Effects, effects...) }

func brew() (Effect, bool) {
	return Poison{}, true // want `values.Unit.Main gets a Poison`
}

var curses = map[string]Effect{
	"mild": &Curse{}, // want `gets a Curse`
}

func unregistered(w *biota.World, u, other *Unit) {
	u.Main = Poison{}                                         // want `the interface field values.Unit.Main gets a Poison, which the program never registers: add biota.RegisterValue\[Poison\]`
	u.Effects = append(u.Effects, Shield{}, &Curse{})         // want `values.Unit.Effects gets a Curse`
	u.Effects[0] = Poison{}                                   // want `gets a Poison`
	u.Effects = slices.Insert(u.Effects, 0, Effect(Poison{})) // want `gets a Poison`
	u.Notes["hits"] = 3                                       // want `gets a int.*RegisterValue\[int\]`
	u.Gear.Charm = Poison{}                                   // want `values.Gear.Charm`
	u.Main = other                                            // want `gets a Unit, which was added with Register: hold a handle`
	biota.Create(w, Unit{Effects: []Effect{Poison{}}})        // want `gets a Poison`
	u.afflict(Shield{}, Poison{})                             // want `values.Unit.Effects gets a Poison`
	u.Main, _ = brew()
	u.Main = curses["mild"]
	var chosen Effect = &Curse{} // want `gets a Curse`
	u.Main = chosen
	u.Brain = ai.Hasty{} // want `gets a ai.Hasty`
}
