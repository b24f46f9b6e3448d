package ebitengine

import (
	"fmt"
	"image/color"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine/internal/ui"
)

// message is the line of news at the top of the screen.
type message struct {
	text  string
	until time.Time
}

func (m *message) show(text string) {
	m.text, _, _ = strings.Cut(text, "\n")
	// A longer one takes longer to read.
	m.until = time.Now().Add(1500*time.Millisecond + time.Duration(min(len(m.text), 120))*40*time.Millisecond)
}

func (m *message) draw(screen *ebiten.Image) {
	opacity := min(3*time.Until(m.until).Seconds(), 1)
	if opacity <= 0 {
		return
	}
	whole, pen := ui.Whole(screen), ui.Pen{Size: 17, Color: ui.Fade(ui.White, opacity), Align: ui.Center}
	line := pen.Fit(m.text, whole.W-60)
	width := pen.Width(line) + 40
	ui.Box{X: (whole.W - width) / 2, Y: 26, W: width, H: 38}.Card(screen, opacity)
	pen.Write(screen, line, whole.W/2, 45)
}

func drawPause(screen *ebiten.Image, canRewind bool) {
	whole, help := ui.Whole(screen), "P plays on."
	if canRewind {
		help += " Backspace rewinds."
	}
	x, y := whole.Middle()
	whole.Fill(screen, ui.Fade(ui.Shadow, 0.45))
	whole.Centered(400, 132).Card(screen, 1)
	ui.Pen{Font: ui.Bold, Size: 46, Align: ui.Center}.Write(screen, "PAUSED", x, y-18)
	ui.Pen{Size: 17, Color: ui.Dim, Align: ui.Center}.Write(screen, help, x, y+32)
}

// drawRewind makes the screen look like a tape, and shows how much of it is left.
func drawRewind(screen *ebiten.Image, past, tickRate int) {
	whole := ui.Whole(screen)
	whole.Fill(screen, color.NRGBA{0x14, 0x50, 0xa0, 0x29})
	for y := float64(past % 6); y < whole.H; y += 6 {
		ui.Box{Y: y, W: whole.W, H: 2}.Fill(screen, ui.Fade(ui.Shadow, 0.22))
	}
	x, y, seconds := whole.W/2-150, whole.H*0.68, float64(past)/float64(tickRate)
	ui.Box{X: x - 24, Y: y - 28, W: 348, H: 72}.Card(screen, 1)
	ui.Pen{Font: ui.Bold, Size: 19, Color: ui.Accent}.Write(screen, "◄◄ REWIND", x, y)
	ui.Pen{Font: ui.Mono, Size: 18, Align: ui.Right}.Write(screen, fmt.Sprintf("%.1f s", seconds), x+300, y)
	drawMeter(screen, ui.Box{X: x, Y: y + 20, W: 300, H: 6}, seconds/play.RewindSeconds)
}

// drawMeter draws a bar, of which a share is lit.
func drawMeter(screen *ebiten.Image, bar ui.Box, share float64) {
	bar.Round(screen, 3, ui.Fade(ui.Dim, 0.25))
	bar.W *= share
	bar.Round(screen, 3, ui.Accent)
}
