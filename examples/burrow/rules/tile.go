package rules

import "github.com/biota/biota"

// Tile is what fills one cell. It is a byte, not a Def, since there are two million.
type Tile uint8

// The tiles. Saves hold their numbers, so add new ones at the end.
const (
	Air Tile = iota
	Bedrock
	Grass
	Dirt
	Gravel
	Stone
	Slate
	Basalt
	Obsidian
	Brick
	CoalOre
	SulfurOre
	CopperOre
	IronOre
	CrystalOre
	GoldOre
	Lava
	LitTorch
	Toadstool
	Sunstone
)

// Material is how a tile behaves.
type Material struct {
	Solid    bool
	Hardness int32 // 0 if it cannot be dug
	Tier     int   // of the first pick that digs it
	Yields   biota.Def[Item]
	Falls    bool // once the cell below is empty
	Flows    bool // and round corners
}

var materialCatalog = biota.NewCatalog[Material]("Materials")

func diggable(name string, hardness int32, tier int, yields biota.Def[Item]) biota.Def[Material] {
	return materialCatalog.Add(name, Material{Solid: true, Hardness: hardness, Tier: tier, Yields: yields})
}

var materials = [...]biota.Def[Material]{
	Air:        materialCatalog.Add("air", Material{}),
	Bedrock:    materialCatalog.Add("bedrock", Material{Solid: true}),
	Grass:      materialCatalog.Add("grass", Material{Solid: true, Hardness: 90}),
	Dirt:       materialCatalog.Add("dirt", Material{Solid: true, Hardness: 90}),
	Gravel:     materialCatalog.Add("gravel", Material{Solid: true, Hardness: 90, Yields: Rock, Falls: true}),
	Stone:      diggable("stone", 180, 0, Rock),
	Slate:      diggable("slate", 260, 1, Rock),
	Basalt:     diggable("basalt", 340, 2, Rock),
	Obsidian:   diggable("obsidian", 440, 3, Rock),
	Brick:      diggable("brick", 120, 0, Rock),
	CoalOre:    diggable("coal", 200, 0, Torch),
	SulfurOre:  diggable("sulfur", 200, 0, Bomb),
	CopperOre:  diggable("copper", 300, 0, Copper),
	IronOre:    diggable("iron", 460, 1, Iron),
	CrystalOre: diggable("crystal", 640, 2, Crystal),
	GoldOre:    diggable("gold", 400, 0, Gold),
	Lava:       materialCatalog.Add("lava", Material{Falls: true, Flows: true}),
	LitTorch:   materialCatalog.Add("torch", Material{}),
	Toadstool:  materialCatalog.Add("toadstool", Material{}),
	Sunstone:   materialCatalog.Add("sunstone", Material{}),
}

// Material returns the tile's entry. A number that is no tile, as an edited save may
// hold, counts as bedrock.
func (t Tile) Material() biota.Def[Material] {
	if int(t) >= len(materials) {
		t = Bedrock
	}
	return materials[t]
}

// Solid reports whether the tile is in the way.
func (t Tile) Solid() bool { return t.Material().Get().Solid }

// YieldsTo reports whether the pick can dig the tile.
func (t Tile) YieldsTo(pick *Pick) bool {
	m := t.Material().Get()
	return m.Hardness > 0 && m.Tier <= pick.Tier
}
