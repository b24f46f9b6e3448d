package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/play/ebitengine"
)

const (
	middle    = screenWidth / 2
	seatWidth = 180
	nameWidth = 84
)

func (v *view) drawHUD(screen *ebiten.Image, f ebitengine.Frame) {
	w, m := f.World, matchOf(f.World)
	paint.Rect(screen, 0, 0, screenWidth, barHeight-2, abyss.Fade(0.85))
	centred(screen, fmt.Sprintf("WAVE %d", m.Wave), 16, paint.Title, 20, paint.White)
	centred(screen, "BEST "+grouped(m.Best), 36, paint.Bold, 11, mist)
	for i := range min(len(m.Seats), rules.MaxPlayers) {
		places := [rules.MaxPlayers]float64{14, screenWidth - 14 - seatWidth, 214, screenWidth - 214 - seatWidth}
		if len(m.Seats) > 2 {
			places[1], places[2], places[3] = places[2], places[3], places[1]
		}
		v.drawSeat(screen, f, m, i, places[i])
	}
	for _, boss := range biota.All[rules.Boss](w).Read() {
		centred(screen, boss.Name, barHeight+18, paint.Bold, 13, orchid)
		meter(screen, middle-180, barHeight+30, 360, 6, float64(boss.Health)/float64(max(boss.MaxHealth, 1)), orchid)
	}
	switch {
	case f.Paused || f.Status.Waiting != "":
	case m.Phase == rules.Over:
		drawGameOver(screen, m)
	case m.Phase == rules.Resting:
		drawBanner(screen, m)
	}
	if (m.Wave == 1 || w.Tick() < 10*tickRate) && m.Phase != rules.Over && !f.Replaying {
		v.drawHelp(screen, f.Status.Local)
	}
}

func (v *view) drawSeat(screen *ebiten.Image, f ebitengine.Frame, m *rules.Match, player int, x float64) {
	seat, c := &m.Seats[player], seatColor(player)
	small := paint.Style{Font: paint.Bold, Size: 11, Color: mist}
	name := fmt.Sprintf("P%d", player+1)
	if v.online() && slices.Contains(f.Status.Local, player) {
		name = "YOU"
	} else if player < len(f.Status.Names) && f.Status.Names[player] != "" {
		name = f.Status.Names[player]
	}
	title := paint.Style{Font: paint.Title, Size: 15, Color: c}
	for runes := []rune(name); title.Width(name) > nameWidth; runes = runes[:len(runes)-1] {
		name = string(runes) + "…"
	}
	paint.Text(screen, name, x, 15, title)
	paint.Text(screen, grouped(seat.Score), x+seatWidth, 15, paint.Style{Font: paint.Bold, Size: 18, Align: paint.Right})
	if times := seat.Multiplier(); times > 1 {
		paint.Text(screen, fmt.Sprintf("×%d", times), x+max(38, title.Width(name)+6), 15, paint.Style{Font: paint.Bold, Size: 14, Color: amber})
	}

	ship := seat.Ship.Read(f.World)
	switch {
	case !seat.Present:
		paint.Text(screen, "AWAY", x, 34, small)
	case ship == nil && m.Phase != rules.Over:
		paint.Text(screen, fmt.Sprintf("BACK IN %d", seat.Respawn/tickRate+1), x, 34, small)
	default:
		for i := range int32(rules.ShipHealth) {
			tint := mist.Fade(0.2)
			if ship != nil && i < ship.Health {
				tint = rose
			}
			v.gallery.still(screen, artPip, stamp{at: point{x + 7 + 16*float64(i), 34}, radius: 8, tint: tint})
		}
	}
	if seat.Charge >= m.FullCharge() {
		small.Color, small.Align = aqua, paint.Right
		paint.Text(screen, "DASH FOR NOVA", x+seatWidth, 34, small)
		return
	}
	meter(screen, x+92, 31, seatWidth-92, 6, float64(seat.Charge)/float64(m.FullCharge()), aqua)
}

func drawBanner(screen *ebiten.Image, m *rules.Match) {
	opacity := paint.Clamp(float64(min(m.Clock+15, rules.RestTicks-m.Clock)) / 25)
	title, hint := fmt.Sprintf("WAVE %d", m.Wave), ""
	switch {
	case m.Wave == 1:
		title, hint = "CRITTERS", "Your gun follows the nearest foe. Catch the little fish to charge a nova."
	case m.Wave == 2:
		hint = "Spitters keep their distance. Their shots die with them."
	case m.Wave == 3:
		hint = "A darter stops before it charges. Nothing hurts you while you dash."
	case m.Wave == 4:
		hint = "Gulpers grow on fish, and steal your pickups."
	case m.BossWave():
		hint = "The Queen is coming."
	}
	centred(screen, title, 183, paint.Title, 64, sky.Fade(0.45*opacity))
	centred(screen, title, 180, paint.Title, 64, paint.White.Fade(opacity))
	caption(screen, hint, 236, 17, aqua.Fade(opacity))
}

func drawGameOver(screen *ebiten.Image, m *rules.Match) {
	opacity := paint.Clamp(float64(m.Clock-20) / 40)
	paint.Rect(screen, 0, barHeight, screenWidth, rules.Height, abyss.Fade(0.65*opacity))
	centred(screen, "GAME OVER", 240, paint.Title, 68, rose.Fade(opacity))
	result := fmt.Sprintf("%s points, on wave %d", grouped(m.Total()), m.Wave)
	if m.Total() >= m.Best && m.Best > 0 {
		result += ": your best yet"
	}
	centred(screen, result, 308, paint.Bold, 22, paint.White.Fade(opacity))
	if m.Clock > rules.RestartTicks {
		centred(screen, "Fire to play again", 356, paint.Plain, 18, aqua)
	}
}

func (v *view) drawHelp(screen *ebiten.Image, local []int) {
	switch {
	case len(local) == 0:
	case v.online():
		help := keymaps[0].help
		if v.session.Lobby() != nil {
			help += "  ·  Escape shows the lobby"
		}
		caption(screen, help, screenHeight-46, 14, seatColor(local[0]))
	default:
		players := min(len(local), len(keymaps))
		for i, keys := range keymaps[:players] {
			caption(screen, keys.help, screenHeight-26-25*float64(players-i), 14, seatColor(i))
		}
		caption(screen, "P pauses  ·  Backspace rewinds  ·  F5 saves  ·  F9 loads  ·  M mutes", screenHeight-26, 13, mist)
	}
}

func centred(screen *ebiten.Image, text string, y float64, font paint.Font, size float64, c paint.Color) {
	paint.Text(screen, text, middle, y, paint.Style{Font: font, Size: size, Color: c, Align: paint.Center})
}

// caption is a line on a dark plate, so that it can be read over a crowd.
func caption(screen *ebiten.Image, text string, y, size float64, c paint.Color) {
	if text != "" {
		width, height := paint.Style{Size: size}.Width(text)+2*size, 1.6*size
		paint.Panel(screen, middle-width/2, y-height/2, width, height, height/2, abyss.Fade(0.7*c.A))
		centred(screen, text, y, paint.Plain, size, c)
	}
}

func meter(screen *ebiten.Image, x, y, width, height, share float64, c paint.Color) {
	paint.Panel(screen, x, y, width, height, height/2, c.Fade(0.18))
	paint.Panel(screen, x, y, width*paint.Clamp(share), height, height/2, c)
}

// grouped prints n with commas between the thousands.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
