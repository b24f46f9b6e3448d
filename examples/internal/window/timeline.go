package window

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/replay"
)

// The timeline is a strip under the game, so that it hides nothing.
const (
	timelineHeight = 64
	trackLeft      = 68
	trackRight     = 24
)

const skipTicks = 5 * play.TickRate

var speeds = []float64{-8, -4, -2, -1, -0.25, 0.25, 0.5, 1, 2, 4, 8, 16}

// timeline shows and controls a replay.
type timeline[I comparable] struct {
	playback  *play.Playback[I]
	keyframes []replay.Keyframe
	top       float64
	width     float64 // of the track

	paused   bool // by the viewer: a drag holds the replay still too
	dragging bool
}

func newTimeline[I comparable](p *play.Playback[I], gameWidth, gameHeight int) *timeline[I] {
	t := &timeline[I]{playback: p, top: float64(gameHeight), width: float64(gameWidth - trackLeft - trackRight)}
	for keyframe, err := range p.File.Keyframes() {
		if err == nil { // playback reports the damage when it gets there
			t.keyframes = append(t.keyframes, keyframe)
		}
	}
	return t
}

func (t *timeline[I]) control() {
	p := t.playback
	if !t.dragging {
		t.paused = p.Paused()
	}
	mouseX, mouseY := ebiten.CursorPosition()
	clicked := inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && float64(mouseY) >= t.top
	onButton := mouseX < trackLeft-12
	t.dragging = clicked && !onButton || t.dragging && ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)

	switch speed := slices.Index(speeds, p.Speed()); {
	case t.dragging:
		p.Go(int((float64(mouseX)-trackLeft)/t.width*float64(p.Len()) + 0.5))
	case clicked, pressed(ebiten.KeySpace, ebiten.KeyP, ebiten.KeyEscape):
		if t.paused = !t.stopped(); !t.paused && t.atEnd() {
			p.Go(p.Len() - p.Position()) // the other end
		}
	case pressed(ebiten.KeyPeriod):
		t.paused = true
		p.Go(p.Position() + 1)
	case pressed(ebiten.KeyComma):
		t.paused = true
		p.Go(p.Position() - 1)
	case pressed(ebiten.KeyArrowRight):
		p.Go(p.Position() + skipTicks)
	case pressed(ebiten.KeyArrowLeft):
		p.Go(p.Position() - skipTicks)
	case pressed(ebiten.KeyHome):
		p.Go(0)
	case pressed(ebiten.KeyEnd):
		p.Go(p.Len())
	case pressed(ebiten.KeyArrowUp):
		p.SetSpeed(speeds[min(speed+1, len(speeds)-1)])
	case pressed(ebiten.KeyArrowDown):
		p.SetSpeed(speeds[max(speed-1, 0)])
	}
	p.SetPaused(t.paused || t.dragging)
}

func (t *timeline[I]) atEnd() bool {
	if t.playback.Speed() < 0 {
		return t.playback.Position() == 0
	}
	return t.playback.Position() == t.playback.Len()
}

func (t *timeline[I]) stopped() bool { return t.paused || t.atEnd() }

func (t *timeline[I]) x(position int) float64 {
	return trackLeft + t.width*float64(position)/float64(max(t.playback.Len(), 1))
}

func (t *timeline[I]) draw(screen *ebiten.Image) {
	p := t.playback
	width, _ := size(screen)
	paint.Rect(screen, 0, t.top, width, timelineHeight, shadow)
	paint.Rect(screen, 0, t.top, width, 1, dim.Fade(0.35))

	middle := t.top + timelineHeight/2
	paint.Panel(screen, 14, middle-19, 38, 38, 19, accent)
	if t.stopped() {
		paint.Text(screen, "►", 35, middle, paint.Style{Size: 20, Color: shadow, Align: paint.Center})
	} else {
		paint.Rect(screen, 26, middle-8, 5, 16, shadow)
		paint.Rect(screen, 35, middle-8, 5, 16, shadow)
	}

	y, now := t.top+20, t.x(p.Position())
	paint.Panel(screen, trackLeft, y-3, t.width, 6, 3, dim.Fade(0.25))
	paint.Panel(screen, trackLeft, y-3, now-trackLeft, 6, 3, accent)
	for _, keyframe := range t.keyframes {
		mark := dim
		if keyframe.Jump && keyframe.Position > 0 {
			mark = paint.Hex(0xffc247) // a rewind, a load or an edit
		}
		paint.Rect(screen, t.x(keyframe.Position)-1, y-7, 2, 14, mark)
	}
	paint.Panel(screen, now-8, y-8, 16, 16, 8, paint.White)

	status := fmt.Sprintf("%s / %s   %g×   tick %d", clockTime(p.Position()), clockTime(p.Len()), p.Speed(), p.World().Tick())
	paint.Text(screen, status, trackLeft, y+26, paint.Style{Font: paint.Mono, Size: 14})
	const help = "Space  pause      , .  step      ← →  5 s      ↑ ↓  speed      Home End"
	paint.Text(screen, help, trackLeft+t.width, y+26, paint.Style{Size: 14, Color: dim, Align: paint.Right})
}

func clockTime(ticks int) string {
	seconds := ticks / play.TickRate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
