package rules

import (
	"testing"

	"github.com/biota/biota"
)

func TestBuildingCostsARockAndWallsNobodyIn(t *testing.T) {
	y := newYard(t)
	y.run(1, Input{Use: Rock})
	y.run(30, Input{Use: Rock, Aim: Aim{X: 16}})
	if y.at(Cell{60, floor - 1}) != Air || y.at(Cell{61, floor - 1}) != Brick || y.mole().Count(Rock) != 9 {
		t.Errorf("the block is misplaced, or %d rocks are left", y.mole().Count(Rock))
	}
}

func TestAPlayerWhoFaintsWakesAtTheLastTorch(t *testing.T) {
	y := newYard(t)
	y.run(1, Input{Use: Torch, Aim: Aim{X: -32}})
	y.put(Lava, Cell{60, floor - 1}, Cell{60, floor - 2}, Cell{60, floor - 3})
	y.player.Write(y.World).Health = 1
	got := y.run(faintTicks+2, Input{})
	if p := y.mole(); got[Fainted] != 1 || CellAt(p.Pos) != (Cell{58, floor - 1}) || p.Health != woodenPick.Get().Health {
		t.Errorf("after %d faints it is at %v with health %d", got[Fainted], p.Pos, p.Health)
	}
}

func TestAGrubComesToBiteAndThrownRocksSlayIt(t *testing.T) {
	y := newYard(t)
	grub := hatch(y.World, Grub, Cell{65, floor - 1}.Center())
	far := hatch(y.World, Grub, Cell{125, 5}.Center())
	if y.run(3*second, Input{})[Hurt] == 0 {
		t.Error("the grub did not bite")
	}
	for i := 0; i < second && grub.Alive(y.World); i++ {
		y.run(1, Input{Throw: true, Aim: AimAt(grub.Read(y.World).Pos.Sub(y.mole().Pos))})
	}
	if grub.Alive(y.World) || y.mole().Count(Mushroom) != 3 {
		t.Error("the grub lives, or left no loot")
	}
	if pos := far.Read(y.World).Pos; pos != (Cell{125, 5}).Center() {
		t.Errorf("a grub far from any player moved to %v", pos)
	}
}

func TestABombGoesOffOnTimeAndSparesHardRock(t *testing.T) {
	y := newYard(t)
	y.put(Slate, Cell{61, floor})
	y.put(CopperOre, Cell{59, floor})
	y.run(1, Input{Use: Bomb, Aim: Aim{Y: 16}})
	if y.run(Bomb.Get().Fuse-1, Input{})[Exploded] != 0 || y.run(1, Input{})[Exploded] != 1 {
		t.Fatal("the bomb did not go off as its fuse ended")
	}
	if y.at(Cell{60, floor + 2}) != Air || y.at(Cell{61, floor}) != Slate || y.mole().Count(Copper) != 1 {
		t.Error("the crater or its yield is wrong")
	}
	if biota.All[Missile](y.World).Len() != 0 {
		t.Error("the bomb is still there")
	}
}

func TestGravelFallsOnceUnderminedAndComesToRest(t *testing.T) {
	y := newYard(t)
	y.put(Stone, Cell{61, floor - 1})
	y.put(Gravel, Cell{61, floor - 2}, Cell{61, floor - 3})
	y.run(20, Input{Dig: true, Aim: Aim{X: 16}})
	y.run(2*second, Input{})
	if y.at(Cell{61, floor - 1}) != Gravel || y.at(Cell{61, floor - 2}) != Gravel || y.at(Cell{61, floor - 3}) != Air {
		t.Error("the column did not drop by one")
	}
	if n := biota.Singleton[Timers](y.World).Read(y.World).Queue.Len(); n != 0 {
		t.Errorf("%d timers are left", n)
	}
}
