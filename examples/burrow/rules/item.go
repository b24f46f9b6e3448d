package rules

import "github.com/biota/biota"

// Item is a kind of thing that a player carries.
type Item struct {
	Places Tile  // what using it builds, or Air
	Heals  int32 // if it is eaten
	Fuse   int   // how long after it is thrown it explodes, or 0
}

var itemCatalog = biota.NewCatalog[Item]("Items")

// The items.
var (
	Rock     = itemCatalog.Add("rock", Item{Places: Brick})
	Torch    = itemCatalog.Add("torch", Item{Places: LitTorch})
	Bomb     = itemCatalog.Add("bomb", Item{Fuse: 3 * second / 2})
	Mushroom = itemCatalog.Add("mushroom", Item{Heals: 3})
	Copper   = itemCatalog.Add("copper", Item{})
	Iron     = itemCatalog.Add("iron", Item{})
	Crystal  = itemCatalog.Add("crystal", Item{})
	Gold     = itemCatalog.Add("gold", Item{})
)

// Pick is a player's tool, and so how far they have come.
type Pick struct {
	Tier   int   // it digs the materials up to this tier
	Power  int32 // against a material's Hardness, each tick
	Damage int32
	Health int32 // its owner's, when unhurt

	Ore  biota.Def[Item] // what it is forged from
	Cost int32
	Next biota.Def[Pick]
}

var pickCatalog = biota.NewCatalog[Pick]("Picks")

var (
	crystalPick = pickCatalog.Add("crystal", Pick{Tier: 3, Power: 34, Damage: 6, Health: 16, Ore: Crystal, Cost: 20})
	ironPick    = pickCatalog.Add("iron", Pick{Tier: 2, Power: 23, Damage: 4, Health: 14, Ore: Iron, Cost: 16, Next: crystalPick})
	copperPick  = pickCatalog.Add("copper", Pick{Tier: 1, Power: 16, Damage: 3, Health: 12, Ore: Copper, Cost: 12, Next: ironPick})
	woodenPick  = pickCatalog.Add("wooden", Pick{Power: 10, Damage: 2, Health: 10, Next: copperPick})
)
