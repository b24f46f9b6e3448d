package rules

import (
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

const (
	seamRows    = 5  // of unbroken rock on top of a stratum
	soilRows    = 9  // under the grass
	floorRows   = 4  // of bedrock
	lairWidth   = 17 // to each side of the Sunstone
	lairHeight  = 13
	cellsPerDen = 340 // a den holds one group of creatures
)

// draft is a world's tiles while they are being made.
type draft struct {
	*Land
	tiles []Tile
	rand  *rand.Rand
}

func generate(w *biota.World, width, height int) {
	land := biota.Singleton[Land](w).Write(w)
	*land = Land{Seed: w.Rand().Uint32(), Width: int32(width), Height: int32(height)}
	land.Sunstone = Cell{land.Width / 2, land.Height - floorRows - 1}

	d := draft{land, make([]Tile, width*height), w.Rand()}
	d.carve()
	d.scatterOres()
	d.hollowLair()
	d.furnishCaves()
	d.populate(w)
	d.cutIntoRegions(w)
	land.Warden = hatch(w, Warden, land.Sunstone.Add(0, -5).Center())
}

func (d *draft) at(c Cell) Tile {
	if c.X < 0 || c.X >= d.Width || c.Y < 0 || c.Y >= d.Height {
		return Bedrock
	}
	return d.tiles[c.Y*d.Width+c.X]
}

// set leaves bedrock as it is, which keeps it within the world.
func (d *draft) set(c Cell, t Tile) {
	if d.at(c) != Bedrock {
		d.tiles[c.Y*d.Width+c.X] = t
	}
}

func (d *draft) randomCell() Cell {
	return Cell{d.rand.Int32N(d.Width), seaLevel + d.rand.Int32N(d.Height-seaLevel)}
}

// sealed reports whether a row is in the seam on top of a stratum.
func (d *draft) sealed(y int32) bool {
	stratum := d.StratumAt(y)
	return stratum > 0 && y < d.top(stratum)+seamRows
}

// carve lays the rock. Tunnels run where one noise is near zero, and caverns open where
// another is high.
func (d *draft) carve() {
	ground, tunnels, caverns := make([]int32, d.Width), make([]int32, d.Width), make([]int32, d.Width)
	for x := range d.Width {
		ground[x] = d.Ground(x)
	}
	for y := range d.Height {
		clear(tunnels)
		addNoise(tunnels, d.Seed+2, y, 3, 2, 1)
		copy(caverns, tunnels)
		addNoise(tunnels, d.Seed+3, y, 5, 4, 6)
		addNoise(caverns, d.Seed+4, y, 4, 3, 4)
		rock, sealed := Strata[d.StratumAt(y)].Rock, d.sealed(y)
		row := d.tiles[y*d.Width:][:d.Width]
		for x := range row {
			switch depth := y - ground[x]; {
			case depth < 0:
			case depth == 0:
				row[x] = Grass
			case y >= d.Height-floorRows:
				row[x] = Bedrock
			case !sealed && depth > 4 && (max(tunnels[x], -tunnels[x]) < 560 || caverns[x] > 2500):
			case !sealed && depth < soilRows+caverns[x]/noiseRange:
				row[x] = Dirt
			default:
				row[x] = rock
			}
		}
	}
}

func (d *draft) scatterOres() {
	for range len(d.tiles) / 130 {
		c := d.randomCell()
		switch roll := d.rand.IntN(20); {
		case roll < 7:
			d.vein(c, Strata[d.StratumAt(c.Y)].Ore, 6)
		case roll < 11:
			d.vein(c, CoalOre, 5)
		case roll < 13:
			d.vein(c, SulfurOre, 2)
		case roll < 14:
			d.vein(c, GoldOre, 3)
		default:
			d.vein(c, Gravel, 12)
		}
	}
	// Whoever reaches a seam too early finds the ore for the next pick along it.
	for i, above := range Strata[:len(Strata)-1] {
		for x := int32(0); x < d.Width; x += 10 + d.rand.Int32N(14) {
			d.vein(Cell{x, d.top(i+1) - 2}, above.Ore, 5)
		}
	}
	// The first vein is in sight of the start.
	d.vein(d.home(0).Add(4, 7), CopperOre, 7)
}

// vein turns the rock along a random walk into ore.
func (d *draft) vein(c Cell, ore Tile, steps int) {
	for range steps {
		if t := d.at(c); !d.sealed(c.Y) && (t == Dirt || t == Strata[d.StratumAt(c.Y)].Rock) {
			d.set(c, ore)
		}
		way := [...]Cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}[d.rand.IntN(4)]
		c = c.Add(way.X, way.Y)
	}
}

func (d *draft) hollowLair() {
	const w, h = lairWidth, lairHeight
	for y := int32(0); y < h; y++ {
		for x := int32(-w); x <= w; x++ {
			if x*x*h*h+y*y*w*w < w*w*h*h {
				d.set(d.Sunstone.Add(x, -y), Air)
			}
		}
	}
	for _, x := range [...]int32{-12, -6, 6, 12} {
		d.set(d.Sunstone.Add(x, 0), LitTorch)
	}
	d.set(d.Sunstone, Sunstone)
}

// furnishCaves puts toadstools on the caves' floors, and lava in the deep ones.
func (d *draft) furnishCaves() {
	for range len(d.tiles) / 110 {
		c := d.randomCell()
		if d.at(c) != Air || c.Y < d.Ground(c.X) {
			continue
		}
		for d.at(c.Add(0, 1)) == Air {
			c.Y++
		}
		switch {
		case !d.at(c.Add(0, 1)).Solid() || c.Center().Within(d.Sunstone.Center(), 2*lairWidth*fixed.One):
		case d.rand.IntN(4) < d.StratumAt(c.Y):
			for d.pool(c) && d.rand.IntN(3) > 0 {
				c.Y--
			}
		default:
			d.set(c, Toadstool)
		}
	}
}

// pool fills a row of a hollow with lava, unless it is wide or would leak.
func (d *draft) pool(c Cell) bool {
	const widest = 14
	for d.at(c.Add(-1, 0)) == Air {
		c.X--
	}
	n := int32(0)
	for ; d.at(c.Add(n, 0)) == Air; n++ {
		if n == widest || d.at(c.Add(n, 1)) == Air {
			return false
		}
	}
	for x := range n {
		d.set(c.Add(x, 0), Lava)
	}
	return n > 0
}

func (d *draft) populate(w *biota.World) {
	for dens := len(d.tiles) / cellsPerDen; dens > 0; {
		c := d.randomCell()
		if d.at(c) != Air || c.Y < d.Ground(c.X) {
			continue
		}
		dens--
		species := Strata[d.StratumAt(c.Y)].dwellers[d.rand.IntN(4)]
		for range species.Get().Group {
			hatch(w, species, c.Center())
		}
	}
	for x := int32(8); x < d.Width; x += 24 {
		for range Firefly.Get().Group {
			hatch(w, Firefly, Cell{x, d.Ground(x) - 3}.Center())
		}
	}
}

func (d *draft) cutIntoRegions(w *biota.World) {
	for top := int32(0); top < d.Height; top += regionSize {
		for left := int32(0); left < d.Width; left += regionSize {
			biota.All[Region](w).Build(func(r *Region) {
				r.Corner, r.Tiles = Cell{left, top}, biota.NewGrid[Tile](regionSize, regionSize)
				for y := range int32(regionSize) {
					for x, tile := range d.tiles[(top+y)*d.Width+left:][:regionSize] {
						if tile != Air {
							r.Tiles.Set(x, int(y), tile)
						}
					}
				}
			})
		}
	}
}
