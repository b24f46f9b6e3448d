package catalog

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

type Kind struct {
	Damage  int
	Drops   []int
	Upgrade biota.Def[Kind]
	Shown   int         `biota:"-"`
	Use     func(*Item) `biota:"-"`
}

type Sprite struct{ Uses int }

type Item struct {
	Kind   biota.Def[Kind]
	Sprite biota.Def[Sprite]
	Damage int
}

var (
	Kinds   = biota.NewCatalog[Kind]("Kinds")
	Sprites = biota.NewCatalog[Sprite]("Sprites", biota.NamesOnly())
	Sword   = Kinds.Add("sword", Kind{Damage: 5})
)

func init() { Sword.Get().Upgrade = Sword }

func reads(w *biota.World, _ []sim.Input[int]) {
	for _, it := range biota.All[Item](w).Write() {
		it.Damage = it.Kind.Get().Damage
		it.Kind = it.Kind.Get().Upgrade
		it.Kind.Get().Use(it)
		it.Kind.Get().Shown++
		it.Sprite.Get().Uses++
		mine := *it.Kind.Get()
		mine.sharpen()
	}
}
