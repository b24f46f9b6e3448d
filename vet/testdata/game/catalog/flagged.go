package catalog

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func (k *Kind) sharpen() { k.Damage++ }

func (it *Item) kind() *Kind { return it.Kind.Get() }

func changes(w *biota.World, _ []sim.Input[int]) {
	Sword.Get().Damage = 9 // want `assigning to Sword.Get\(\).Damage changes a catalog's entry, which no snapshot or save holds: keep what changes in an object`
	for _, it := range biota.All[Item](w).Read() {
		k := it.Kind.Get()
		k.Drops[0] = 1       // want `changes a catalog's entry`
		slices.Sort(k.Drops) // want `slices.Sort changes a catalog's entry`
		it.kind().sharpen()  // want `sharpen changes a catalog's entry`
	}
	for d := range Kinds.All() {
		*d.Get() = Kind{} // want `changes a catalog's entry`
	}
	Kinds.Add("axe", Kind{}) // want `Kinds.Add changes the global Kinds`
}
