package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// undoDepth is how many strokes can be undone.
const undoDepth = 256

// Editor is build mode: it paints tiles between ticks, with undo and redo. It knows
// nothing of how to take a stroke back. A history does that, as it would for a tick.
type Editor struct {
	history  *sim.History
	stroking bool
}

// NewEditor starts to edit w. Close it before the next tick, or an undo would take that back too.
func NewEditor(w *biota.World) *Editor {
	history := sim.NewHistory(w, undoDepth)
	history.EnableRedo()
	return &Editor{history: history}
}

// Paint sets a cell, as part of a stroke, and reports whether that changed it. It spares
// bedrock and the Sunstone, and walls no player in.
func (e *Editor) Paint(c Cell, tile Tile) bool {
	w := e.history.World()
	if old := TerrainOf(w).At(c); old == tile || old == Bedrock || old == Sunstone {
		return false
	}
	for _, p := range Playing(w) {
		if tile.Solid() && p.fills(c) {
			return false
		}
	}
	if !e.stroking {
		e.history.Record()
		e.stroking = true
	}
	t := tick{w: w, terrain: TerrainOf(w)}
	t.terrain.set(c, tile)
	if tile == Air {
		t.loosen(c)
	} else if tile.Material().Get().Falls {
		after(w, fallDelay, Timer{Kind: settle, Cell: c})
	}
	return true
}

// EndStroke makes the next Paint a new step to undo.
func (e *Editor) EndStroke() { e.stroking = false }

// Undo takes back a stroke, and reports whether there was one.
func (e *Editor) Undo() bool {
	e.EndStroke()
	return e.history.Rewind(1) == 1
}

// Redo paints the stroke that was last undone, and reports whether there was one.
func (e *Editor) Redo() bool {
	e.EndStroke()
	return e.history.Forward(1) == 1
}

// Steps returns how many strokes can be undone, and how many redone.
func (e *Editor) Steps() (undo, redo int) { return e.history.Len(), e.history.Ahead() }

// Close keeps the edits, and forgets how to undo them.
func (e *Editor) Close() { e.history.Clear() }
