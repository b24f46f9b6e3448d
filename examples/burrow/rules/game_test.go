package rules

import (
	"math/rand/v2"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

// small has all four strata. The sync test saves and loads the world in every tick.
var small = sized(regionSize, 2*regionSize)

// floor is the row of the ground in a yard. It is the first row of a region.
const floor = regionSize

// yard is a flat world of stone, two regions each way, with a player and nothing else.
type yard struct {
	*biota.World
	player biota.Ref[Player]
}

func newYard(t *testing.T) yard {
	t.Helper()
	w, err := biota.NewWorld(Game.Schema, biota.Checked())
	if err != nil {
		t.Fatal(err)
	}
	land := biota.Singleton[Land](w).Write(w)
	land.Width, land.Height = 2*regionSize, 2*regionSize
	d := draft{Land: land, tiles: make([]Tile, land.Width*land.Height)}
	for i := floor * land.Width; int(i) < len(d.tiles); i++ {
		d.tiles[i] = Stone
	}
	d.cutIntoRegions(w)
	y := yard{w, Join(w, 0)}
	y.player.Write(w).Pos = Cell{60, floor - 1}.Center()
	y.run(10, Input{})
	return y
}

// run plays some ticks on one input, and counts what happened.
func (y yard) run(ticks int, in Input) map[EventKind]int {
	counts := map[EventKind]int{}
	for range ticks {
		Game.Advance(y.World, []sim.Input[Input]{{Value: in, Present: true}})
		for e := range biota.Events[Event](y.World) {
			counts[e.Kind]++
		}
	}
	return counts
}

func (y yard) mole() *Player { return y.player.Read(y.World) }

func (y yard) at(c Cell) Tile { return TerrainOf(y.World).At(c) }

func (y yard) put(tile Tile, cells ...Cell) {
	for _, c := range cells {
		TerrainOf(y.World).set(c, tile)
	}
}

func TestRandomInputsStayInSync(t *testing.T) {
	biotatest.SyncTest(t, small, biotatest.Players(2), biotatest.Ticks(200))
}

// Random inputs stay near the grass, so bots with shaky hands play too.
func TestPlayStaysInSync(t *testing.T) {
	deepest := int32(0)
	biotatest.SyncTest(t, small, biotatest.Players(2), biotatest.Ticks(500),
		biotatest.Inputs(func(w *biota.World, r *rand.Rand, inputs []sim.Input[Input]) {
			for seat := range inputs {
				inputs[seat].Value = Bot(w, seat)
				inputs[seat].Value.Throw = r.IntN(30) == 0
				if r.IntN(100) == 0 {
					inputs[seat].Value.Use = Bomb
				}
			}
			deepest = max(deepest, Depth(CellAt(PlayerAt(w, 0).Read(w).Pos).Y))
		}))
	if deepest < 5 {
		t.Errorf("the bot got %d tiles down, so the test saw little of the game", deepest)
	}
}

func TestTheWholeWorldStaysInSync(t *testing.T) {
	biotatest.SyncTest(t, Game, biotatest.Players(1), biotatest.Ticks(2))
}

func TestWhatAnEditLeftEmptyDoesNoHarm(t *testing.T) {
	y := newYard(t)
	y.player.Write(y.World).Pick = biota.Def[Pick]{}
	biota.Create(y.World, Creature{Pos: y.mole().Pos})
	biota.Create(y.World, Missile{Pos: y.mole().Pos})
	y.put(Tile(200), Cell{59, floor - 1})
	if got := y.run(30, digDown); got[Dug] == 0 || got[Hurt] != 0 {
		t.Errorf("the events are %v", got)
	}
	for _, r := range biota.All[Region](y.World).Write() {
		r.Tiles = biota.Grid[Tile]{}
	}
	y.run(1, Input{Use: Torch})
}

func TestTheBotWinsAndATickWritesOnlyWhatIsNear(t *testing.T) {
	w, err := Game.NewWorld(1, biota.Seed(1))
	if err != nil {
		t.Fatal(err)
	}
	if n := biota.All[Creature](w).Len(); n < 10_000 {
		t.Errorf("the world has %d creatures", n)
	}
	most := 0
	for LandOf(w).WonAt == 0 {
		if w.Tick() > 10*60*second {
			t.Fatalf("after ten minutes the bot is at %v", PlayerAt(w, 0).Read(w).Pos)
		}
		before := w.Snapshot()
		Game.Advance(w, []sim.Input[Input]{{Value: Bot(w, 0), Present: true}})
		changed := 0
		for range w.Changes(before) {
			changed++
		}
		most = max(most, changed)
		before.Release()
	}
	if most > 200 {
		t.Errorf("one tick changed %d objects", most)
	}
	if p := PlayerAt(w, 0).Read(w); p.Pick != crystalPick || LandOf(w).Warden.Alive(w) {
		t.Errorf("the bot won with the %v pick, or without slaying the Warden", p.Pick)
	}
}
