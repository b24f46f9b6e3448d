package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// Species is a kind of creature.
type Species struct {
	Radius, Speed fixed.Num
	Sight         fixed.Num // how far off it notices a player
	Health        int32
	Damage        int32 // 0 if it is harmless, and shy
	Flies         bool
	Group         int // how many share a den
	Loot          biota.Def[Item]
	Prey          biota.Def[Species] // what it chases, and what flees from it
	Summons       biota.Def[Species] // only the Warden does
}

var speciesCatalog = biota.NewCatalog[Species]("Species")

// The species.
var (
	Firefly = speciesCatalog.Add("firefly", Species{Radius: 120 * milli, Speed: 35 * milli, Sight: 2 * fixed.One, Health: 1, Flies: true, Group: 5})
	Grub    = speciesCatalog.Add("grub", Species{Radius: 330 * milli, Speed: 40 * milli, Sight: 7 * fixed.One, Health: 4, Damage: 1, Group: 1, Loot: Mushroom})
	Bat     = speciesCatalog.Add("bat", Species{Radius: 300 * milli, Speed: 80 * milli, Sight: 9 * fixed.One, Health: 3, Damage: 1, Flies: true, Group: 3, Prey: Firefly})
	Beetle  = speciesCatalog.Add("beetle", Species{Radius: 420 * milli, Speed: 85 * milli, Sight: 10 * fixed.One, Health: 12, Damage: 2, Group: 1, Loot: Gold})
	Ember   = speciesCatalog.Add("ember", Species{Radius: 300 * milli, Speed: 95 * milli, Sight: 12 * fixed.One, Health: 6, Damage: 2, Flies: true, Group: 2})
	Warden  = speciesCatalog.Add("warden", Species{Radius: 1300 * milli, Speed: 65 * milli, Sight: 16 * fixed.One, Health: 260, Damage: 4, Flies: true, Summons: Ember})
)
