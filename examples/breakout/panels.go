package main

import (
	"fmt"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
)

const (
	margin     = 24
	innerWidth = panelWidth - 2*margin
	rightPanel = float64(panelWidth + fieldWidth)
)

var (
	headingStyle = paint.Style{Font: paint.Bold, Size: 13, Color: slate}
	labelStyle   = paint.Style{Size: 15, Color: slate}
	figureStyle  = paint.Style{Font: paint.Mono, Size: 15, Color: silver, Align: paint.Right}
)

func (v *view) drawPanels(screen *ebiten.Image, f ebitengine.Frame) {
	height := float64(fieldHeight)
	paint.Rect(screen, 0, 0, panelWidth, height, night)
	paint.Rect(screen, rightPanel, 0, panelWidth, height, night)
	for _, x := range [...]float64{panelWidth - 2, rightPanel} {
		for y := 0.0; y < height; y += 12 {
			paint.Rect(screen, x, y, 2, 12, ice.Mix(rose, y/height).Fade(0.7))
		}
	}
	v.drawScore(screen, biota.Singleton[rules.Match](f.World).Read(f.World))
	v.drawLegend(screen)
	v.drawWorld(screen, f)
	if !f.Replaying {
		drawKeys(screen)
	}
}

func (v *view) drawScore(screen *ebiten.Image, m *rules.Match) {
	paint.Text(screen, "BREAKOUT", margin+1, 48, paint.Style{Font: paint.Title, Size: 27, Color: rose})
	paint.Text(screen, "BREAKOUT", margin-1, 46, paint.Style{Font: paint.Title, Size: 27})
	paint.Text(screen, "on biota", margin, 75, paint.Style{Size: 15, Color: ice})

	figure := func(y float64, heading string, value int64, size float64, color paint.Color) {
		paint.Text(screen, heading, margin, y, headingStyle)
		paint.Text(screen, strconv.FormatInt(value, 10), margin, y+14+size/2, paint.Style{Font: paint.Bold, Size: size, Color: color})
	}
	figure(140, "SCORE", m.Score, 40, paint.White)
	figure(230, "BEST", m.Best, 26, silver)
	figure(306, "LEVEL", int64(m.Level), 26, silver)

	paint.Text(screen, "LIVES", margin, 382, headingStyle)
	for i := range min(max(m.Lives, 3), 6) {
		x, color := margin+8+26*float64(i), slate.Fade(0.25)
		if i < m.Lives {
			v.art.draw(screen, key{shape: glowShape}, x, 411, 0.5, rose.Light(0.8))
			color = rose.Mix(paint.White, 0.25)
		}
		v.art.draw(screen, key{shape: dotShape}, x, 411, 1, color)
	}
	if m.Combo > 1 {
		paint.Text(screen, "COMBO", margin, 458, headingStyle)
		paint.Text(screen, fmt.Sprintf("×%d", m.Combo), margin, 492, paint.Style{Font: paint.Title, Size: 40, Color: gold})
	}
}

func (v *view) drawLegend(screen *ebiten.Image) {
	const x, top = margin + 14, 546.0
	paint.Text(screen, "BRICKS", margin, top, headingStyle)
	for i, l := range [...]struct {
		color string
		mark  shape
		scale float64
		tint  paint.Color
		text  string
	}{
		{"green", sparkleShape, 0.6, paint.White, "drops a prize"},
		{"pink", armorShape, 0.5, paint.White, "takes two hits"},
		{"steel", lockShape, 0.55, gold, "is locked"},
		{"gold", keyShape, 0.65, bronze, "unlocks"},
	} {
		y := top + 34*float64(i+1)
		v.art.draw(screen, key{shape: brickShape, name: l.color}, x, y, 0.5, paint.White)
		v.art.draw(screen, key{shape: l.mark}, x, y, l.scale, l.tint)
		paint.Text(screen, l.text, x+28, y, labelStyle)
	}
}

// drawWorld shows what biota knows of the game.
func (v *view) drawWorld(screen *ebiten.Image, f ebitengine.Frame) {
	const x = rightPanel + margin
	row := func(y float64, label, figure string) {
		paint.Text(screen, label, x, y, labelStyle)
		paint.Text(screen, figure, x+innerWidth, y, figureStyle)
	}
	paint.Text(screen, "WORLD", x, 46, headingStyle)
	row(78, "tick", strconv.FormatUint(f.World.Tick(), 10))
	row(104, "objects", strconv.Itoa(f.World.Len()))
	row(130, "checksum", "")
	paint.Text(screen, fmt.Sprintf("%016x", v.checksum), x, 154, paint.Style{Font: paint.Mono, Size: 15.8, Color: ice})
	if !f.Replaying {
		row(190, "rewind", fmt.Sprintf("%.1f s", float64(f.Past)/tickRate))
		paint.Panel(screen, x, 208, innerWidth, 6, 3, slate.Fade(0.25))
		paint.Panel(screen, x, 208, innerWidth*float64(f.Past)/(play.RewindSeconds*tickRate), 6, 3, ice)
	}
}

func drawKeys(screen *ebiten.Image) {
	const x, top = rightPanel + margin, 410.0
	paint.Text(screen, "KEYS", x, top, headingStyle)
	style := paint.Style{Font: paint.Bold, Size: 13, Color: silver, Align: paint.Center}
	action := labelStyle
	action.Align = paint.Right
	for i, k := range [...]struct{ keycap, action string }{
		{"◄  ►", "move"}, {"Space", "launch"}, {"Backspace", "rewind"}, {"F5", "save"},
		{"F9", "load"}, {"P", "pause"}, {"R", "restart"}, {"M", "mute"},
	} {
		y, width := top+34+34*float64(i), max(style.Width(k.keycap)+18, 28)
		paint.Panel(screen, x, y-12, width, 26, 6, slate.Mix(night, 0.55))
		paint.Panel(screen, x+1, y-11, width-2, 22, 5, slate.Mix(night, 0.82))
		paint.Text(screen, k.keycap, x+width/2, y, style)
		paint.Text(screen, k.action, x+innerWidth, y, action)
	}
}

func drawBanner(field *ebiten.Image, f ebitengine.Frame) {
	m := biota.Singleton[rules.Match](f.World).Read(f.World)
	var title, hint string
	switch m.Phase {
	case rules.Starting:
		title = fmt.Sprintf("LEVEL %d", m.Level)
	case rules.Cleared:
		title = "CLEARED!"
	case rules.Over:
		title, hint = "GAME OVER", "Space starts again. Or hold Backspace, and undo it."
	default:
		for _, ball := range biota.All[rules.Ball](f.World).Read() {
			if !ball.HeldBy.IsNil() {
				hint = "Space launches the ball"
			}
		}
	}
	if f.Rewinding || f.Paused && !f.Replaying {
		return // the shell has its own to show
	}
	x := float64(fieldWidth) / 2
	paint.Text(field, title, x+3, 413, paint.Style{Font: paint.Title, Size: 64, Color: rose, Align: paint.Center})
	paint.Text(field, title, x, 410, paint.Style{Font: paint.Title, Size: 64, Align: paint.Center})
	if !f.Replaying {
		paint.Text(field, hint, x, 700, paint.Style{Size: 17, Color: silver, Align: paint.Center})
	}
}
