package rules

import (
	"testing"

	"github.com/biota/biota"
)

var digDown = Input{Dig: true, Aim: Aim{Y: 16}}

func TestRunningCrossesRegionsAndClimbsWalls(t *testing.T) {
	y := newYard(t)
	for row := range int32(8) {
		y.put(Stone, Cell{70, floor - 1 - row}, Cell{71, floor - 1 - row})
	}
	y.run(100, Input{Move: 1})
	if p := y.mole(); CellAt(p.Pos) != (Cell{69, floor - 1}) || !p.Grounded {
		t.Fatalf("the run ended at %v", p.Pos)
	}
	y.run(80, Input{Move: 1, Jump: true})
	if p := y.mole(); CellAt(p.Pos).X < 70 {
		t.Errorf("the climb ended at %v", p.Pos)
	}
}

func TestHardRockNeedsAForgedPick(t *testing.T) {
	y := newYard(t)
	y.put(CopperOre, Cell{60, floor})
	y.put(Slate, Cell{60, floor + 1})
	y.player.Write(y.World).Bag.Set(Copper, copperPick.Get().Cost-1)
	if y.run(1, Input{Forge: true})[Forged] != 0 {
		t.Error("a pick was forged from too little ore")
	}
	if got := y.run(90, digDown); got[Dug] != 1 || got[TooHard] == 0 {
		t.Errorf("the wooden pick dug %d tiles, and rang %d times", got[Dug], got[TooHard])
	}
	y.run(1, Input{Forge: true})
	y.run(20, digDown)
	if p := y.mole(); y.at(Cell{60, floor + 1}) != Air || p.Count(Copper) != 0 {
		t.Errorf("the %v pick left the slate, or cost nothing", p.Pick)
	}
}

func TestMoveNeedsOnlyThePlayerAndTheRegionsNearIt(t *testing.T) {
	whole, part := newYard(t), newYard(t)
	for ref, r := range biota.All[Region](part.World).Read() {
		if r.Corner.X > 0 {
			ref.Destroy(part.World)
		}
	}
	for _, in := range []Input{{Move: -1}, {Jump: true}, digDown, digDown, {Move: -1, Dig: true, Aim: Aim{X: -16}}} {
		whole.run(40, in)
		for range 40 {
			part.player.Write(part.World).Move(part.World, TerrainOf(part.World), in)
			part.EndTick()
		}
	}
	if a, b := whole.mole(), part.mole(); a.Pos != b.Pos || a.Count(Rock) != b.Count(Rock) || CellAt(a.Pos).Y <= floor {
		t.Errorf("the step dug to %v, and Move alone to %v", a.Pos, b.Pos)
	}
	if got := part.at(Cell{regionSize, 0}); got != Bedrock {
		t.Errorf("a missing region is %v", got.Material())
	}
}
