package rules

import "github.com/biota/biota"

// seaLevel is the row from which depth is counted. The hills rise and fall round it.
const seaLevel = 48

// Land is the world's outline, and how the quest stands.
type Land struct {
	Seed          uint32
	Width, Height int32
	Sunstone      Cell
	Warden        biota.Ref[Creature] // the Sunstone cannot be taken while it lives
	WonAt         uint64              // a tick, or 0
	Winner        string              // online, the name of who took the Sunstone
}

// LandOf returns w's land, to be read.
func LandOf(w *biota.World) *Land { return biota.Singleton[Land](w).Read(w) }

// Stratum is a layer of the world. A seam of its rock that no cave crosses lies on top of
// it, so only a pick of its tier gets in.
type Stratum struct {
	Name      string
	Rock, Ore Tile
	top       int32 // in percent of the world's depth
	dwellers  [4]biota.Def[Species]
}

// Strata are the layers, from the top.
var Strata = [...]Stratum{
	{"The Roots", Stone, CopperOre, 0, [...]biota.Def[Species]{Firefly, Grub, Grub, Firefly}},
	{"The Blue Galleries", Slate, IronOre, 20, [...]biota.Def[Species]{Firefly, Grub, Bat, Bat}},
	{"The Crystal Deep", Basalt, CrystalOre, 46, [...]biota.Def[Species]{Firefly, Bat, Beetle, Beetle}},
	{"The Furnace", Obsidian, GoldOre, 74, [...]biota.Def[Species]{Ember, Ember, Beetle, Bat}},
}

func (l *Land) top(stratum int) int32 { return seaLevel + (l.Height-seaLevel)*Strata[stratum].top/100 }

// StratumAt returns the index of the stratum that holds a row.
func (l *Land) StratumAt(y int32) int {
	i := len(Strata) - 1
	for i > 0 && y < l.top(i) {
		i--
	}
	return i
}

// Depth returns how far a row is below the surface.
func Depth(y int32) int32 { return max(y-seaLevel, 0) }

// Ground returns the row of the grass in a column, before any digging.
func (l *Land) Ground(x int32) int32 {
	return seaLevel + (3*noiseAt(l.Seed, x, 5)+noiseAt(l.Seed+1, x, 3))*2/noiseRange
}

// home returns where a seat's new mole starts: in the middle, or to either side by turns.
func (l *Land) home(seat int) Cell {
	step := int32(seat % 16)
	x := l.Width/2 + 3*((step+1)/2)*(step%2*2-1)
	return Cell{x, l.Ground(x) - 1}
}
