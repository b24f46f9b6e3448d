package main

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/fixed"
)

const (
	margin        = 16
	slotSize      = 56
	bannerSeconds = 4.5
)

// control is a line of help.
type control struct{ keys, action string }

var controls = []control{
	{"A  D", "Run"}, {"Space", "Jump, climb walls"}, {"Left mouse", "Dig, strike"}, {"S", "Dig down or ahead"},
	{"Right mouse", "Use item 1 - 4"}, {"Q", "Throw a rock"},
}

var localControls = slices.Concat(controls, []control{{"Backspace", "Rewind"}, {"B", "Build mode"}})

var itemHints = [len(hotbar)]string{
	"Torch: light, and where you wake if you faint",
	"Rock: build with it, or fill lava",
	"Bomb: throw it, and stand back",
	"Mushroom: eat it to heal",
}

// banner is the large news in the middle of the screen.
type banner struct {
	title, text string
	age         float64
}

func (b *banner) show(title, text string) { *b = banner{title: title, text: text} }

func (s scene) drawHUD() {
	if !s.window.Session().Options().Bots && s.window.Session().Playback() == nil {
		if cell, ok := s.player.DigTarget(s.terrain, s.aim); ok {
			s.outline(cell, paint.White.Fade(0.6))
		}
	}
	s.drawHealth()
	s.drawGoal()
	s.drawDepth()
	s.drawHotbar()
	if s.network.isOnline() {
		s.drawHelp(controls)
		s.drawConnection()
	} else {
		s.drawHelp(localControls)
	}

	if opacity := paint.Clamp(bannerSeconds - s.banner.age); opacity > 0 {
		s.shadowed(s.banner.title, screenWidth/2, 150, paint.Style{Font: paint.Title, Size: 54, Align: paint.Center}, sunlight, opacity)
		s.shadowed(s.banner.text, screenWidth/2, 198, paint.Style{Font: paint.Bold, Size: 19, Align: paint.Center}, paint.White, opacity)
	}
	if warden := s.land.Warden.Read(s.w); warden != nil && warden.Pos.Within(s.player.Pos, 20*fixed.One) {
		s.shadowed("The Warden", screenWidth/2, 28, paint.Style{Font: paint.Bold, Size: 18, Align: paint.Center}, paint.White, 1)
		s.bar(screenWidth/2-180, 44, 360, 12, float64(warden.Health)/float64(rules.Warden.Get().Health), blood)
	}
}

// drawConnection says who the player is, and how they reach the server.
func (s scene) drawConnection() {
	client := s.network.client()
	if client == nil {
		return
	}
	const right, top = screenWidth - margin - 14, screenHeight - margin - 54
	line := fmt.Sprintf("%d ms over %v", client.Stats().RoundTrip.Milliseconds(), s.network.conn.Load().Path())
	s.card(screenWidth-margin-210, top, 210, 54)
	paint.Text(s.screen, s.player.Name, right, top+19, paint.Style{Font: paint.Bold, Size: 16, Align: paint.Right})
	paint.Text(s.screen, line, right, top+39, paint.Style{Size: 14, Color: faint, Align: paint.Right})
}

func (s scene) drawHealth() {
	s.card(margin, margin, 320, 136)
	heart := s.art.heart()
	half := heart.SubImage(image.Rect(0, 0, heart.Bounds().Dx()/2, heart.Bounds().Dy())).(*ebiten.Image)
	for i := range s.player.Tool().Health / 2 {
		x, y := float64(margin+27+27*i), float64(margin+26)
		if left := s.player.Health - 2*i; left >= 2 {
			paint.Sprite(s.screen, heart, x, y, 1, paint.White)
		} else if paint.Sprite(s.screen, heart, x, y, 1, paint.White.Mix(black, 0.7)); left == 1 {
			paint.Sprite(s.screen, half, x-6.5, y, 1, paint.White)
		}
	}
	paint.Sprite(s.screen, s.art.item(rules.Gold, 0), margin+264, margin+26, 0.75, paint.White)
	paint.Text(s.screen, fmt.Sprint(s.player.Count(rules.Gold)), margin+280, margin+26, paint.Style{Font: paint.Bold, Size: 17, Color: sunlight})
}

// drawGoal says what to do next.
func (s scene) drawGoal() {
	p := s.player
	icon, color, share := s.art.sunstone(), sunlight, 1.0
	var goal, detail string
	switch next := p.Tool().Next; {
	case s.land.WonAt > 0 && s.land.Winner != p.Name && next.IsNil():
		goal, detail = "The Sunstone is taken", s.land.Winner+" has it. Dig on as you like."
	case s.land.WonAt > 0 && s.land.Winner == p.Name:
		seconds := s.land.WonAt / tickRate
		goal = fmt.Sprintf("You won in %d:%02d", seconds/60, seconds%60)
		detail = fmt.Sprintf("Slew %d, fainted %d. Dig on as you like.", p.Kills, p.Faints)
	case next.IsNil():
		way := pointOf(s.land.Sunstone.Center().Sub(p.Pos))
		side := "east"
		if way.x < 0 {
			side = "west"
		}
		goal, detail = "Take the Sunstone", fmt.Sprintf("%.0f m down, %.0f m %s", max(way.y, 0), math.Abs(way.x), side)
		if s.land.Warden.Alive(s.w) && math.Hypot(way.x, way.y) < 16 {
			goal = "Defeat the Warden"
		}
		share = p.Pos.Y.Float64() / float64(s.land.Sunstone.Y)
	default:
		ore, cost := next.Get().Ore, next.Get().Cost
		icon, color, share = s.art.item(ore, 0), itemColors[ore], float64(p.Count(ore))/float64(cost)
		goal = fmt.Sprintf("Mine %s: %d of %d", ore.Name(), p.Count(ore), cost)
		detail = "It glimmers in " + rules.Strata[p.Tool().Tier].Name + "."
		if tier := p.Tool().Tier; s.land.StratumAt(rules.CellAt(p.Pos).Y) < tier {
			detail = "Dig down to " + rules.Strata[tier].Name + "."
		}
		if p.CanForge() {
			goal, detail = "Press F to forge", "You have the ore for the "+next.Name()+" pick."
			color = color.Mix(paint.White, 0.5+0.5*math.Sin(8*s.clock))
		}
	}
	paint.Sprite(s.screen, icon, margin+28, margin+66, 30/float64(icon.Bounds().Dx()), paint.White)
	paint.Text(s.screen, goal, margin+50, margin+66, paint.Style{Font: paint.Bold, Size: 19, Color: color})
	s.bar(margin+16, margin+88, 288, 8, share, color)
	paint.Text(s.screen, detail, margin+16, margin+114, paint.Style{Size: 14, Color: faint})
}

// drawDepth shows the strata as a column, and the player's place in it.
func (s scene) drawDepth() {
	const x, y, height, band = screenWidth - margin - 22, margin + 64, 300, 3
	row := rules.CellAt(s.player.Pos).Y
	s.card(screenWidth-margin-170, margin, 170, 54)
	paint.Text(s.screen, fmt.Sprintf("%d m", rules.Depth(row)), screenWidth-margin-14, margin+19, paint.Style{Font: paint.Bold, Size: 20, Align: paint.Right})
	paint.Text(s.screen, rules.Strata[s.land.StratumAt(row)].Name, screenWidth-margin-14, margin+40, paint.Style{Size: 14, Color: faint, Align: paint.Right})
	paint.Panel(s.screen, x-3, y-3, 16, height+6, 5, ink.Fade(0.8))
	for at := int32(0); at < height; at += band {
		paint.Rect(s.screen, x, float64(y+at), 10, band, tileColors[rules.Strata[s.land.StratumAt(at*s.land.Height/height)].Rock])
	}
	paint.Sprite(s.screen, s.art.sunstone(), x+5, y+height, 0.55, paint.White)
	paint.Sprite(s.screen, s.art.mole(0), x+5, y+height*float64(row)/float64(s.land.Height), 0.7, paint.White)
}

func (s scene) drawHotbar() {
	for i, item := range hotbar {
		x, y := s.drawSlot(i, len(hotbar), i == s.slot)
		count, tint := s.player.Count(item), paint.White
		if count == 0 {
			tint = tint.Fade(0.3)
		}
		paint.Sprite(s.screen, s.art.item(item, 0), x, y, 1, tint)
		s.shadowed(fmt.Sprint(count), x+23, y+17, paint.Style{Font: paint.Bold, Size: 15, Align: paint.Right}, paint.White, 1)
	}
	s.shadowed(itemHints[s.slot], screenWidth/2, screenHeight-margin-slotSize-16, paint.Style{Size: 15, Align: paint.Center}, paint.White, 0.9)
}

// drawSlot draws one of a row of n slots, and returns its middle.
func (s scene) drawSlot(i, n int, chosen bool) (x, y float64) {
	x, y = float64(screenWidth/2+(2*i-n)*(slotSize+8)/2+4), screenHeight-margin-slotSize
	edge := faint.Fade(0.3)
	if chosen {
		edge = sunlight
	}
	paint.Panel(s.screen, x-2, y-2, slotSize+4, slotSize+4, 12, edge)
	paint.Panel(s.screen, x, y, slotSize, slotSize, 10, paint.Hex(0x2a2438))
	paint.Text(s.screen, strconv.Itoa(i+1), x+4, y+10, paint.Style{Size: 12, Color: faint})
	return x + slotSize/2, y + slotSize/2
}

func (s scene) drawHelp(lines []control) {
	const lineHeight = 20
	if s.hideHelp {
		lines = nil
	}
	lines = append(lines[:len(lines):len(lines)], control{"H", "Show or hide help"})
	y := float64(screenHeight - margin - 16 - lineHeight*len(lines))
	s.card(margin, y, 250, screenHeight-margin-y)
	for i, line := range lines {
		at := y + 18 + float64(lineHeight*i)
		paint.Text(s.screen, line.keys, margin+100, at, paint.Style{Font: paint.Bold, Size: 14, Color: sunlight, Align: paint.Right})
		paint.Text(s.screen, line.action, margin+112, at, paint.Style{Size: 14, Color: faint})
	}
}

func (s scene) card(x, y, width, height float64) {
	paint.Panel(s.screen, x, y, width, height, 12, paint.Hex(0x1c1728).Fade(0.86))
}

func (s scene) bar(x, y, width, height, share float64, c paint.Color) {
	paint.Panel(s.screen, x, y, width, height, height/2, paint.Hex(0x3a3248))
	paint.Panel(s.screen, x, y, width*paint.Clamp(share), height, height/2, c)
}

func (s scene) shadowed(text string, x, y float64, style paint.Style, c paint.Color, opacity float64) {
	drop := math.Ceil(style.Size / 20)
	style.Color = ink.Fade(0.85 * opacity)
	paint.Text(s.screen, text, x+drop, y+drop, style)
	style.Color = c.Fade(opacity)
	paint.Text(s.screen, text, x, y, style)
}

func (s scene) outline(cell rules.Cell, c paint.Color) {
	x, y := s.camera.cellOnScreen(cell)
	paint.Rect(s.screen, x, y, tileSize, 2, c)
	paint.Rect(s.screen, x, y+tileSize-2, tileSize, 2, c)
	paint.Rect(s.screen, x, y+2, 2, tileSize-4, c)
	paint.Rect(s.screen, x+tileSize-2, y+2, 2, tileSize-4, c)
}
