package main

import (
	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
)

var (
	black    = paint.Hex(0x000000)
	ink      = paint.Hex(0x120e1a)
	faint    = paint.Hex(0xb9b0c9)
	sunlight = paint.Hex(0xffd666)
	flame    = paint.Hex(0xff9a3c)
	blood    = paint.Hex(0xff4d64)
	leaf     = paint.Hex(0x6cc04a)
	timber   = paint.Hex(0x9a6a3f)
	spore    = paint.Hex(0x62f0d0)
)

// tileColors has the colour of each rock, and of the nuggets in each ore.
var tileColors = map[rules.Tile]paint.Color{
	rules.Bedrock:    paint.Hex(0x2a2630),
	rules.Grass:      paint.Hex(0x94623f),
	rules.Dirt:       paint.Hex(0x94623f),
	rules.Gravel:     paint.Hex(0xbba98c),
	rules.Stone:      paint.Hex(0x8d8a8c),
	rules.Slate:      paint.Hex(0x587ba6),
	rules.Basalt:     paint.Hex(0x6d5a92),
	rules.Obsidian:   paint.Hex(0x7a3f48),
	rules.Brick:      paint.Hex(0xc0785a),
	rules.CoalOre:    paint.Hex(0x23222b),
	rules.SulfurOre:  paint.Hex(0xc8f046),
	rules.CopperOre:  paint.Hex(0xff8a48),
	rules.IronOre:    paint.Hex(0xf2e4dc),
	rules.CrystalOre: paint.Hex(0x5ff0ff),
	rules.GoldOre:    paint.Hex(0xffd23c),
	rules.Lava:       paint.Hex(0xff5a1e),
	rules.LitTorch:   flame,
	rules.Toadstool:  spore,
}

var itemColors = map[biota.Def[rules.Item]]paint.Color{
	{}:             timber, // what the first pick is made of
	rules.Rock:     paint.Hex(0xb4b0b4),
	rules.Torch:    flame,
	rules.Bomb:     tileColors[rules.SulfurOre],
	rules.Mushroom: spore,
	rules.Copper:   tileColors[rules.CopperOre],
	rules.Iron:     tileColors[rules.IronOre],
	rules.Crystal:  tileColors[rules.CrystalOre],
	rules.Gold:     tileColors[rules.GoldOre],
}

var speciesColors = map[biota.Def[rules.Species]]paint.Color{
	rules.Firefly: paint.Hex(0xd8ff7a),
	rules.Grub:    paint.Hex(0xf0c8a8),
	rules.Bat:     paint.Hex(0x9a70c8),
	rules.Beetle:  paint.Hex(0x38b890),
	rules.Ember:   paint.Hex(0xff7a30),
	rules.Warden:  paint.Hex(0xe0405a),
}

// speciesLight is how strongly the creatures that glow do so.
var speciesLight = map[biota.Def[rules.Species]]float64{rules.Firefly: 0.5, rules.Ember: 0.9, rules.Warden: 1.6}

// tileLight is the light that a tile gives off. Ores glimmer, so they can be found in the dark.
var tileLight = [256]paint.Color{
	rules.SulfurOre:  tileColors[rules.SulfurOre].Light(0.4),
	rules.CopperOre:  paint.Hex(0xffb890).Light(0.75),
	rules.IronOre:    tileColors[rules.IronOre].Light(0.7),
	rules.CrystalOre: tileColors[rules.CrystalOre].Light(0.95),
	rules.GoldOre:    tileColors[rules.GoldOre].Light(0.65),
	rules.Lava:       paint.Hex(0xff9858).Light(2.2),
	rules.LitTorch:   paint.Hex(0xffc078).Light(1.6),
	rules.Toadstool:  spore.Light(0.8),
	rules.Sunstone:   paint.Hex(0xffe0a0).Light(3.5),
}
