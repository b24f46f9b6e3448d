package rules

import (
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

const (
	botSight   = 9  // how far it looks for ore
	torchEvery = 18 // rows
)

// Bot plays from the world's state alone. It digs down, turns aside for the ore of its
// next pick, fights what comes close, and ends by taking the Sunstone.
func Bot(w *biota.World, seat int) Input {
	if LandOf(w).WonAt > 0 {
		return Input{}
	}
	return think(w, seat, bot.travel)
}

// Companion is a bot for a shared world. It tunnels about near where people start, and leaves
// the Sunstone to them.
func Companion(w *biota.World, seat int) Input { return think(w, seat, bot.ramble) }

// think returns the input that travel gives, unless something is more urgent.
func think(w *biota.World, seat int, travel func(bot) Input) Input {
	p := PlayerAt(w, seat).Read(w)
	if p == nil {
		return Input{}
	}
	b := bot{Player: p, w: w, terrain: TerrainOf(w), cell: CellAt(p.Pos)}
	in := travel(b)
	if foe := b.foe(); foe != nil {
		in = b.fight(foe)
	}
	in.Forge = p.CanForge()
	switch {
	case b.terrain.At(b.cell) == Lava:
		in = Input{Jump: true, Dig: true, Aim: Aim{Y: -16}} // swim up, through the roof if need be
	case p.Health+Mushroom.Get().Heals <= p.Tool().Health && p.Count(Mushroom) > 0:
		in.Use = Mushroom
	case p.Grounded && b.cell.Y > p.Camp.Y+torchEvery && p.Count(Torch) > 0 && b.terrain.At(b.cell) == Air:
		in = Input{Use: Torch}
	}
	return in
}

type bot struct {
	*Player
	w       *biota.World
	terrain *Terrain
	cell    Cell
}

func (b bot) facing() int32 {
	if b.Left {
		return -1
	}
	return 1
}

func (b bot) aimAt(c Cell) Aim { return AimAt(c.Center().Sub(b.Pos)) }

func (b bot) blocked(c Cell) bool {
	tile := b.terrain.At(c)
	return tile.Solid() && !tile.YieldsTo(b.Tool())
}

func (b bot) travel() Input {
	goal, mining := b.ore()
	if mining && goal.Center().Within(b.Pos, Reach) {
		if hit, ok := b.DigTarget(b.terrain, b.aimAt(goal)); ok && !b.blocked(hit) {
			return Input{Dig: true, Aim: b.aimAt(goal)}
		}
	}
	if land := LandOf(b.w); !mining || goal.Y < b.cell.Y {
		goal, mining = b.cell.Add(0, 1), false
		if land.StratumAt(b.cell.Y) == len(Strata)-1 {
			goal = land.Sunstone
		}
	}
	below := b.cell.Add(0, 1)
	switch {
	case b.terrain.At(below) == Lava:
		return Input{Jump: b.Pos.Y > b.cell.Center().Y, Use: Rock, Aim: b.aimAt(below)}
	case goal.X != b.cell.X && (mining || goal.Y-b.cell.Y < lairHeight):
		return b.walk(min(max(goal.X-b.cell.X, -1), 1))
	case b.blocked(below), !mining && b.lavaBelow():
		return b.walk(b.facing())
	case b.Grounded && !b.terrain.At(below).Solid(): // on the lip of a hole
		return Input{Move: int8((b.cell.Center().X - b.Pos.X).Sign().Int())}
	}
	return Input{Dig: true, Aim: Aim{Y: 16}}
}

// ramble takes a new way every second and a half, and turns back when it is far from home.
func (b bot) ramble() Input {
	const leash = 14 // in tiles
	home := LandOf(b.w).home(int(b.Seat))
	whim := rand.New(rand.NewPCG(uint64(b.Seat), b.w.Tick()/(3*second/2)))
	x, y := home.X+whim.Int32N(2*leash)-leash, home.Y+whim.Int32N(leash)
	switch {
	case whim.IntN(2) == 0 && x != b.cell.X:
		return b.walk(min(max(x-b.cell.X, -1), 1))
	case y > b.cell.Y:
		return Input{Dig: true, Aim: Aim{Y: 16}}
	}
	return Input{Move: int8(b.facing()), Jump: true, Dig: true, Aim: Aim{Y: -16}} // up the nearest wall
}

// lavaBelow reports whether digging down would drop the bot into lava.
func (b bot) lavaBelow() bool {
	c, rock := b.cell, 0
	for ; rock < 3 && b.terrain.At(c) != Lava; c.Y++ {
		if b.terrain.At(c).Solid() {
			rock++
		}
	}
	return rock < 3
}

// walk goes to one side, through rock and over lava.
func (b bot) walk(side int32) Input {
	ahead := b.cell.Add(side, 0)
	switch {
	case b.blocked(ahead):
		return Input{Move: int8(-side)}
	case b.terrain.At(ahead.Add(0, 1)) == Lava && b.Count(Rock) > 0 && !b.terrain.At(ahead).Solid():
		if aim := b.aimAt(ahead.Add(0, 1)); b.BuildTarget(b.terrain, aim) == ahead.Add(0, 1) {
			return Input{Move: int8(side), Use: Rock, Aim: aim}
		}
	}
	return Input{Move: int8(side), Dig: b.terrain.At(ahead).Solid(), Aim: Aim{X: int16(16 * side)}}
}

// ore returns the nearest tile that it wants and need not climb for.
func (b bot) ore() (best Cell, found bool) {
	var wanted biota.Def[Item]
	if next := b.Tool().Next.Get(); next != nil {
		wanted = next.Ore
	}
	least := int32(0)
	for y := int32(-2); y <= botSight; y++ {
		for x := int32(-botSight); x <= botSight; x++ {
			dist := x*x + y*y
			near := dist <= 5
			if y < 0 && !near || found && dist >= least {
				continue
			}
			tile := b.terrain.At(b.cell.Add(x, y))
			yield := tile.Material().Get().Yields
			if !yield.IsNil() && tile.YieldsTo(b.Tool()) && (yield == wanted || near && (yield == Gold || yield == Torch)) {
				best, least, found = b.cell.Add(x, y), dist, true
			}
		}
	}
	return best, found
}

// foe returns the nearest hostile creature in plain sight, or nil.
func (b bot) foe() *Creature {
	ref, _ := CreaturesByPlace.In(b.w).Nearest(b.Pos, 4*fixed.One, func(ref biota.Ref[Creature]) bool {
		c := ref.Read(b.w)
		_, hidden := b.terrain.firstSolid(b.Pos, c.Pos.Sub(b.Pos))
		return c.hostile() && !hidden && (b.Count(Rock) > 0 || b.canStrike(c))
	})
	return ref.Read(b.w)
}

func (b bot) canStrike(c *Creature) bool {
	return c.Pos.Within(b.Pos, 2*fixed.One+c.Species.Get().Radius)
}

func (b bot) fight(foe *Creature) Input {
	toward := foe.Pos.Sub(b.Pos)
	if b.canStrike(foe) {
		return Input{Dig: true, Aim: AimAt(toward)}
	}
	toward.Y -= toward.X.Abs() / 12 // for the rock's fall
	return Input{Throw: true, Aim: AimAt(toward)}
}
