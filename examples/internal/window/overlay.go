package window

import (
	"fmt"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/examples/internal/play"
)

var (
	shadow = paint.Hex(0x070a18)
	accent = paint.Hex(0x5ee6ff)
	dim    = paint.Hex(0x9aa5ce)
)

func size(screen *ebiten.Image) (width, height float64) {
	return float64(screen.Bounds().Dx()), float64(screen.Bounds().Dy())
}

// card is a dark panel with a fine edge.
func card(screen *ebiten.Image, x, y, width, height, opacity float64) {
	paint.Panel(screen, x-1, y-1, width+2, height+2, 13, dim.Fade(0.35*opacity))
	paint.Panel(screen, x, y, width, height, 12, shadow.Fade(0.92*opacity))
}

// message is the line of news at the top of the screen.
type message struct {
	text  string
	until time.Time
}

func (m *message) show(text string) {
	const longest = 120
	text, _, _ = strings.Cut(text, "\n")
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	// A longer one takes longer to read.
	m.text, m.until = text, time.Now().Add(1500*time.Millisecond+time.Duration(len(text))*40*time.Millisecond)
}

func (m *message) draw(screen *ebiten.Image) {
	opacity := paint.Clamp(3 * time.Until(m.until).Seconds())
	if opacity == 0 {
		return
	}
	width, _ := size(screen)
	style := paint.Style{Size: 17, Color: paint.White.Fade(opacity), Align: paint.Center}
	box := style.Width(m.text) + 40
	card(screen, (width-box)/2, 26, box, 38, opacity)
	paint.Text(screen, m.text, width/2, 45, style)
}

func drawPause(screen *ebiten.Image) {
	width, height := size(screen)
	paint.Rect(screen, 0, 0, width, height, shadow.Fade(0.45))
	card(screen, width/2-200, height/2-66, 400, 132, 1)
	paint.Text(screen, "PAUSED", width/2, height/2-18, paint.Style{Font: paint.Title, Size: 46, Align: paint.Center})
	paint.Text(screen, "P plays on. Backspace rewinds.", width/2, height/2+32, paint.Style{Size: 17, Color: dim, Align: paint.Center})
}

// drawRewind makes the screen look like a tape, and shows how much of it is left.
func drawRewind(screen *ebiten.Image, past int) {
	width, height := size(screen)
	paint.Rect(screen, 0, 0, width, height, paint.Hex(0x1450a0).Fade(0.16))
	for y := float64(past % 6); y < height; y += 6 {
		paint.Rect(screen, 0, y, width, 2, shadow.Fade(0.22))
	}
	x, y := width/2-150, height*0.68
	card(screen, x-24, y-28, 348, 72, 1)
	paint.Text(screen, "◄◄ REWIND", x, y, paint.Style{Font: paint.Bold, Size: 19, Color: accent})
	left := fmt.Sprintf("%.1f s", float64(past)/play.TickRate)
	paint.Text(screen, left, x+300, y, paint.Style{Font: paint.Mono, Size: 18, Align: paint.Right})
	paint.Panel(screen, x, y+20, 300, 6, 3, dim.Fade(0.25))
	paint.Panel(screen, x, y+20, 300*float64(past)/play.RewindTicks, 6, 3, accent)
}
