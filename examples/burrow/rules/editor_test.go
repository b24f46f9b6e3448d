package rules

import "testing"

func TestUndoAndRedoGoStrokeByStroke(t *testing.T) {
	y := newYard(t)
	e := NewEditor(y.World)
	defer e.Close()
	states := []uint64{y.Checksum()}
	for row, tile := range []Tile{Brick, Gravel, Lava} {
		for x := range int32(10) {
			e.Paint(Cell{regionSize - 5 + x, int32(row)}, tile)
		}
		e.EndStroke()
		states = append(states, y.Checksum())
	}
	for i := 2; i >= 0; i-- {
		if !e.Undo() || y.Checksum() != states[i] {
			t.Fatalf("undo did not lead to state %d", i)
		}
	}
	if e.Undo() {
		t.Error("undo went past the first stroke")
	}
	for i := 1; i <= 2; i++ {
		if !e.Redo() || y.Checksum() != states[i] {
			t.Fatalf("redo did not lead to state %d", i)
		}
	}
	if e.Paint(CellAt(y.mole().Pos), Stone) || e.Paint(Cell{-1, 0}, Air) {
		t.Error("it painted over the player, or outside the world")
	}
	if undo, redo := e.Steps(); undo != 2 || redo != 1 {
		t.Errorf("after strokes that changed nothing there are %d to undo and %d to redo", undo, redo)
	}
	if e.Paint(Cell{1, 1}, Stone); e.Redo() {
		t.Error("a new stroke left an old one to redo")
	}
}
