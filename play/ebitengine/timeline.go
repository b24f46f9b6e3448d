package ebitengine

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine/internal/ui"
	"github.com/biota/biota/replay"
)

// The timeline is a strip under the game, so that it hides nothing.
const (
	timelineHeight = 64
	trackLeft      = 68
	trackRight     = 24
)

const skipSeconds = 5

var speeds = []float64{-8, -4, -2, -1, -0.25, 0.25, 0.5, 1, 2, 4, 8, 16}

// timeline shows and controls a replay.
type timeline[I comparable] struct {
	playback  *play.Playback[I]
	player    *replay.Player[I]
	tickRate  int
	keyframes []replay.Keyframe
	top       float64
	width     float64 // of the track

	paused   bool // by the viewer: a drag holds the replay still too
	dragging bool
}

func newTimeline[I comparable](p *play.Playback[I], gameWidth, gameHeight int) *timeline[I] {
	t := &timeline[I]{
		playback: p, player: p.Player(), tickRate: p.File().Info().TickRate,
		top: float64(gameHeight), width: float64(gameWidth - trackLeft - trackRight),
	}
	for keyframe, err := range p.File().Keyframes() {
		if err == nil { // playback reports the damage when it gets there
			t.keyframes = append(t.keyframes, keyframe)
		}
	}
	return t
}

func (t *timeline[I]) control() {
	p, seek := t.player, t.playback.Seek
	if !t.dragging {
		t.paused = p.Paused()
	}
	mouseX, mouseY := ebiten.CursorPosition()
	clicked := inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && float64(mouseY) >= t.top
	onButton := mouseX < trackLeft-12
	t.dragging = clicked && !onButton || t.dragging && ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)

	switch speed := slices.Index(speeds, p.Speed()); {
	case t.dragging:
		seek(int((float64(mouseX)-trackLeft)/t.width*float64(p.Len()) + 0.5))
	case clicked, pressed(ebiten.KeySpace, ebiten.KeyP, ebiten.KeyEscape):
		if t.paused = !t.stopped(); !t.paused && t.atEnd() {
			seek(p.Len() - p.Position()) // the other end
		}
	case pressed(ebiten.KeyPeriod):
		t.paused = true
		seek(p.Position() + 1)
	case pressed(ebiten.KeyComma):
		t.paused = true
		seek(p.Position() - 1)
	case pressed(ebiten.KeyArrowRight):
		seek(p.Position() + skipSeconds*t.tickRate)
	case pressed(ebiten.KeyArrowLeft):
		seek(p.Position() - skipSeconds*t.tickRate)
	case pressed(ebiten.KeyHome):
		seek(0)
	case pressed(ebiten.KeyEnd):
		seek(p.Len())
	case pressed(ebiten.KeyArrowUp):
		p.SetSpeed(speeds[min(speed+1, len(speeds)-1)])
	case pressed(ebiten.KeyArrowDown):
		p.SetSpeed(speeds[max(speed-1, 0)])
	}
	p.SetPaused(t.paused || t.dragging)
}

func (t *timeline[I]) atEnd() bool {
	if t.player.Speed() < 0 {
		return t.player.Position() == 0
	}
	return t.player.Position() == t.player.Len()
}

func (t *timeline[I]) stopped() bool { return t.paused || t.atEnd() }

func (t *timeline[I]) x(position int) float64 {
	return trackLeft + t.width*float64(position)/float64(max(t.player.Len(), 1))
}

func (t *timeline[I]) draw(screen *ebiten.Image) {
	p, strip := t.player, ui.Box{Y: t.top, W: ui.Whole(screen).W, H: timelineHeight}
	strip.Fill(screen, ui.Shadow)
	ui.Box{Y: t.top, W: strip.W, H: 1}.Fill(screen, ui.Fade(ui.Dim, 0.35))

	_, middle := strip.Middle()
	ui.Box{X: 14, Y: middle - 19, W: 38, H: 38}.Round(screen, 19, ui.Accent)
	if t.stopped() {
		ui.Pen{Size: 20, Color: ui.Shadow, Align: ui.Center}.Write(screen, "►", 35, middle)
	} else {
		ui.Box{X: 26, Y: middle - 8, W: 5, H: 16}.Fill(screen, ui.Shadow)
		ui.Box{X: 35, Y: middle - 8, W: 5, H: 16}.Fill(screen, ui.Shadow)
	}

	y, now := t.top+20, t.x(p.Position())
	drawMeter(screen, ui.Box{X: trackLeft, Y: y - 3, W: t.width, H: 6}, (now-trackLeft)/t.width)
	for _, keyframe := range t.keyframes {
		mark := ui.Dim
		if keyframe.Jump && keyframe.Position > 0 {
			mark = ui.Amber // a rewind, a load or an edit
		}
		ui.Box{X: t.x(keyframe.Position) - 1, Y: y - 7, W: 2, H: 14}.Fill(screen, mark)
	}
	ui.Box{X: now - 8, Y: y - 8, W: 16, H: 16}.Round(screen, 8, ui.White)

	status := fmt.Sprintf("%s / %s   %g×   tick %d", t.clockTime(p.Position()), t.clockTime(p.Len()), p.Speed(), p.World().Tick())
	figures, hints := ui.Pen{Font: ui.Mono, Size: 14}, ui.Pen{Size: 14, Color: ui.Dim, Align: ui.Right}
	figures.Write(screen, status, trackLeft, y+26)
	const help = "Space  pause      , .  step      ← →  5 s      ↑ ↓  speed      Home End"
	if figures.Width(status)+hints.Width(help) < t.width {
		hints.Write(screen, help, trackLeft+t.width, y+26)
	}
}

func (t *timeline[I]) clockTime(ticks int) string {
	seconds := ticks / t.tickRate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
