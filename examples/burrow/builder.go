package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/examples/internal/sound"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
)

const panSpeed = 28 // tiles a second

var brushes = [...]rules.Tile{rules.Brick, rules.Grass, rules.Dirt, rules.Stone, rules.Gravel, rules.Lava, rules.LitTorch, rules.Toadstool}

// builder is build mode's controls. Time stands still while it is on.
type builder struct {
	local      *play.Local[rules.Input] // nil in a replay, and online
	editor     *rules.Editor            // nil while the game runs
	slot       int
	last       point // where the pointer was in the last frame
	painting   bool
	undo, redo int
}

func (b *builder) active() bool { return b.editor != nil }

func (v *view) toggleBuilder() {
	b := &v.builder
	switch {
	case v.network.isOnline():
		v.window.Say("Build mode is for a game of your own")
		return
	case b.local == nil:
		v.window.Say("A replay cannot be edited")
		return
	case b.active():
		b.editor.Close()
		b.editor = nil
	default:
		b.editor = rules.NewEditor(v.window.Session().World())
	}
	b.local.Editing = b.active()
}

func held(keys ...ebiten.Key) float64 {
	if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
		return 1
	}
	return 0
}

func (v *view) build(f ebitengine.Frame) {
	b, step := &v.builder, panSpeed*f.Seconds
	v.camera.middle = v.camera.middle.add(
		step*(held(ebiten.KeyD, ebiten.KeyArrowRight)-held(ebiten.KeyA, ebiten.KeyArrowLeft)),
		step*(held(ebiten.KeyS, ebiten.KeyArrowDown)-held(ebiten.KeyW, ebiten.KeyArrowUp)))

	changed, pointer := false, v.camera.pointer()
	painting, erasing := ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft), ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight)
	if !b.painting {
		b.last = pointer
	}
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyZ):
		changed = b.editor.Undo()
	case inpututil.IsKeyJustPressed(ebiten.KeyY):
		changed = b.editor.Redo()
	case erasing:
		changed = b.paintTo(pointer, rules.Air)
	case painting:
		changed = b.paintTo(pointer, brushes[b.slot])
	default:
		b.editor.EndStroke()
	}
	if changed {
		v.speaker.Play(sound.Tone{Wave: sound.Triangle, Hz: 330, EndHz: 260, Seconds: 0.05, Volume: 0.15})
	}
	b.last, b.painting = pointer, painting || erasing
	b.undo, b.redo = b.editor.Steps()
}

// paintTo paints a line from where the pointer was, so that a quick stroke has no gaps.
func (b *builder) paintTo(to point, tile rules.Tile) (changed bool) {
	dx, dy := to.x-b.last.x, to.y-b.last.y
	steps := math.Ceil(3*math.Hypot(dx, dy)) + 1
	for i := 1.0; i <= steps; i++ {
		changed = b.editor.Paint(b.last.add(dx*i/steps, dy*i/steps).cell(), tile) || changed
	}
	return changed
}

func (s scene) drawBuilder() {
	b := &s.builder
	s.outline(s.camera.pointer().cell(), sunlight)
	s.card(screenWidth/2-190, 76, 380, 62)
	paint.Text(s.screen, "BUILD MODE", screenWidth/2, 96, paint.Style{Font: paint.Bold, Size: 20, Color: sunlight, Align: paint.Center})
	steps := fmt.Sprintf("%d to undo, %d to redo", b.undo, b.redo)
	paint.Text(s.screen, steps, screenWidth/2, 120, paint.Style{Size: 15, Color: faint, Align: paint.Center})
	for i, tile := range brushes {
		x, y := s.drawSlot(i, len(brushes), i == b.slot)
		paint.Sprite(s.screen, s.art.tile(tile, rules.Cell{}, allSides), x, y, 1, paint.White)
	}
	s.drawHelp([]control{
		{"Left mouse", "Paint"}, {"Right mouse", "Erase"}, {"1 - 8", "Choose a tile"},
		{"Z", "Undo"}, {"Y", "Redo"}, {"W A S D", "Look round"}, {"B", "Play on"},
	})
}
