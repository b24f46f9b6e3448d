package main

import (
	"math"

	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/examples/internal/paint"
)

var (
	abyss  = paint.Hex(0x040816)
	mist   = paint.Hex(0x8fa3cc)
	aqua   = paint.Hex(0x4df0d2)
	rose   = paint.Hex(0xff4f7b)
	amber  = paint.Hex(0xffa033)
	lime   = paint.Hex(0xa6f03c)
	violet = paint.Hex(0xb06bff)
	orchid = paint.Hex(0xff5ce1)
	gold   = paint.Hex(0xffdf6b)
	sky    = paint.Hex(0x58c8ff)

	seatColors = [rules.MaxPlayers]paint.Color{sky, gold, paint.Hex(0x7dffa0), paint.Hex(0xf0e6ff)}
)

func speciesColor(s rules.Species) paint.Color {
	switch s {
	case rules.Gleam:
		return aqua
	case rules.Nipper:
		return rose
	case rules.Spitter:
		return lime
	case rules.Darter:
		return amber
	case rules.Gulper:
		return violet
	case rules.Queen, rules.Guard:
		return orchid
	}
	return paint.White
}

// drawing is a picture as a function. It faces +x, and beat goes once round the
// circle in a flipbook's loop.
type drawing struct {
	reach  float64 // how far from its middle it has any colour
	radius float64 // of the body that it fits at scale 1
	at     func(p point, beat float64) paint.Color
}

// The keys of the pictures that only the window uses.
const (
	artGlow   rules.Art = "glow"
	artRing   rules.Art = "ring"
	artSights rules.Art = "sights"
	artBarrel rules.Art = "barrel"
	artPip    rules.Art = "pip"
)

var drawings = map[rules.Art]drawing{
	"ship":    {30, 11, ship},
	"gleam":   {12, 4, gleam},
	"nipper":  {28, 11, nipper},
	"darter":  {34, 12, darter},
	"spitter": {32, 14, spitter},
	"gulper":  {56, 28, gulper},
	"queen":   {92, 42, queen},
	"guard":   {26, 12, guard},
	"bolt":    {18, 4, bolt},
	"spit":    {14, 4, spit},
	"heart":   {26, 12, gift(rose, heartShape)},
	"spread":  {26, 12, gift(gold, spreadShape)},
	"rapid":   {26, 12, gift(aqua, rapidShape)},
	"aegis":   {26, 12, gift(sky, aegisShape)},

	artGlow: {16, 16, func(p point, _ float64) paint.Color {
		return paint.White.Light(math.Pow(max(1-p.length()/16, 0), 2))
	}},
	artRing: {72, 64, func(p point, _ float64) paint.Color {
		d := p.length() - 64
		return paint.White.Light(math.Exp(-d*d/4) + 0.35*cover(d)*math.Exp(d/9))
	}},
	artSights: {20, 16, func(p point, _ float64) paint.Color {
		return paint.White.Light(cover(max(math.Abs(p.length()-16)-0.7, math.Abs(p.wedge(4).y)-4.5)))
	}},
	artBarrel: {24, 11, func(p point, _ float64) paint.Color {
		return paint.White.Light(cover(p.mirrorY().line(point{22, 0}, point{18, 3.5}) - 0.9))
	}},
	artPip: {8, 8, func(p point, _ float64) paint.Color { return paint.White.Fade(cover(heartShape(p))) }},
}

// neon is a dark body with a bright rim and a glow, given the distance to its edge.
func neon(d float64, c paint.Color) paint.Color {
	body := abyss.Mix(c, 0.2+0.5*math.Exp(min(d, 0)/3.5)).Fade(cover(d))
	rim := c.Mix(paint.White, 0.4).Fade(cover(math.Abs(d+0.4) - 0.75))
	return rim.Over(body).Over(halo(d, c))
}

func halo(d float64, c paint.Color) paint.Color {
	return c.Light(0.42 * math.Pow(max(1-max(d, 0)/11, 0), 3))
}

// limb is a line of light.
func limb(d float64, c paint.Color) paint.Color { return c.Fade(cover(d)).Over(halo(d+3, c)) }

// eye looks forward.
func eye(p, at point, size float64) paint.Color {
	pupil := abyss.Fade(cover(p.disc(point{at.x + size/3, at.y}, size/2)))
	return pupil.Over(paint.White.Fade(cover(p.disc(at, size))))
}

// ship is white, to be tinted for each player.
func ship(p point, beat float64) paint.Color {
	m := p.mirrorY()
	hull := blend(m.taper(point{-4, 0}, point{13, 0}, 5.5, 1.5), m.taper(point{0, 3}, point{-10, 11}, 4, 1.2), 3)
	flame := paint.White.Light(0.8 * paint.Clamp(0.4-p.taper(point{-10, 0}, point{-19 - 3*math.Sin(2*beat), 0}, 3, 0)/3))
	cockpit := paint.White.Fade(cover(p.taper(point{-1, 0}, point{4, 0}, 2.4, 1.4)))
	return cockpit.Over(neon(hull, paint.White)).Over(flame)
}

func gleam(p point, beat float64) paint.Color {
	p.y += 1.4 * math.Sin(beat+p.x/3) * paint.Clamp((3-p.x)/9)
	d := min(p.taper(point{2.5, 0}, point{-4, 0}, 2, 0.4), p.mirrorY().line(point{-4, 0}, point{-7, 1.8})-0.5)
	return aqua.Mix(paint.White, p.x/9).Light(0.55 * cover(d)).Over(aqua.Light(0.16 * math.Pow(max(1-max(d, 0)/6, 0), 2)))
}

func nipper(p point, beat float64) paint.Color {
	m, gape := p.mirrorY(), 2.5*math.Sin(beat)
	claw := min(m.line(point{3, 6}, point{10, 10})-1.6, m.taper(point{10, 10}, point{16, 4.5 + gape}, 2.8, 0.6))
	legs := math.Inf(1)
	for _, x := range [...]float64{-1, -5, -9} {
		legs = min(legs, m.line(point{x / 2, 5}, point{1.3*x + 2*math.Sin(beat+x), 13 + x/3})-0.7)
	}
	return eye(m, point{3.5, 3.4}, 2.6).Over(neon(blend(p.disc(point{-1, 0}, 8.5), claw, 2), rose)).Over(limb(legs, rose))
}

func darter(p point, beat float64) paint.Color {
	p.y += 2.5 * math.Sin(beat+p.x/6) * paint.Clamp(-p.x/16)
	m := p.mirrorY()
	body := min(p.taper(point{0, 0}, point{21, 0}, 6.5, 0.4), p.taper(point{0, 0}, point{-14, 0}, 6.5, 1.5))
	fins := min(m.taper(point{0, 5}, point{-9, 13}, 3, 0.5), m.taper(point{-14, 0}, point{-21, 6}, 2, 0.5))
	return eye(m, point{5, 2.8}, 2.1).Over(neon(blend(body, fins, 2), amber))
}

func spitter(p point, _ float64) paint.Color {
	spine := p.wedge(9).taper(point{10, 0}, point{20, 0}, 3.2, 0.4)
	core := lime.Mix(paint.White, 0.6).Fade(cover(math.Abs(p.length()-5) - 1.3))
	return core.Over(neon(blend(p.length()-12, spine, 2), lime))
}

func gulper(p point, beat float64) paint.Color {
	m, gape := p.mirrorY(), 9+6*math.Sin(beat)
	wag := point{p.x, p.y + 4*math.Sin(beat)*paint.Clamp(-(p.x+22)/18)}.mirrorY()
	fins := min(wag.taper(point{-26, 0}, point{-42, 10}, 6, 1.5), m.taper(point{-4, 25}, point{-17, 35}, 6, 1))
	mouth := p.taper(point{9, 0}, point{32, 0}, 1.5, gape)
	body := max(blend(p.length()-28, fins, 5), -mouth)
	teeth := max(-mouth-4*math.Abs(math.Mod(p.x+100, 5)/2.5-1), mouth, p.length()-27, 13-p.x)
	spots := min(m.disc(point{-12, 9}, 3), m.disc(point{-19, 0}, 2.2), m.disc(point{-10, 19}, 1.8))
	return eye(m, point{5, 15}, 5).Over(paint.White.Fade(cover(teeth))).Over(violet.Light(0.7 * cover(spots))).Over(neon(body, violet))
}

func queen(p point, beat float64) paint.Color {
	m := p.mirrorY()
	bell := p.length() - 38 - 1.5*math.Sin(beat)
	crown := max(p.wedge(14).taper(point{34, 0}, point{54, 0}, 6, 0.6), -p.x-20)
	arms := math.Inf(1)
	for _, y := range [...]float64{5, 16, 27} {
		sway := point{m.x, m.y + 5*math.Sin(beat+m.x/9+y)*paint.Clamp(-(m.x+30)/30)}
		arms = min(arms, sway.taper(point{-24, y}, point{-84 + y/2, 1.35 * y}, 3.4, 0.4))
	}
	veins := max(min(math.Abs(p.wedge(14).y)-0.4, math.Abs(p.length()-29)-0.5), bell+3, 19-p.length())
	iris := gold.Mix(rose, p.disc(point{4, 0}, 2)/8).Fade(cover(p.disc(point{4, 0}, 10)))
	slit := abyss.Fade(cover(math.Hypot((p.x-5)*2.4, p.y) - 8))
	white := paint.White.Fade(cover(p.length() - 16))
	return slit.Over(iris).Over(white).Over(eye(m, point{21, 16}, 4.5)).Over(orchid.Light(0.45 * cover(veins))).
		Over(neon(blend(bell, crown, 4), orchid)).Over(limb(arms, violet.Mix(orchid, 0.5)))
}

func guard(p point, _ float64) paint.Color {
	w := p.wedge(3)
	blade := min(w.taper(point{4, 0}, point{11, 2}, 4.5, 3), w.taper(point{11, 2}, point{13, 9}, 3, 0.4))
	return gold.Fade(cover(p.length() - 3)).Over(neon(blend(p.length()-7, blade, 2), orchid))
}

// bolt is white, to be tinted for each player.
func bolt(p point, _ float64) paint.Color {
	d := p.taper(point{5, 0}, point{-11, 0}, 2.2, 0.3)
	return paint.White.Light(cover(d) + 0.5*math.Pow(max(1-max(d, 0)/6, 0), 2))
}

func spit(p point, _ float64) paint.Color {
	hot := paint.Hex(0xff5a2e)
	return paint.White.Mix(hot, (p.length()-2)/2.5).Fade(cover(p.length() - 5)).Over(halo(1.3*p.length()-7, hot).Fade(1.6))
}

// gift puts a sign in a bubble.
func gift(c paint.Color, sign func(point) float64) func(point, float64) paint.Color {
	return func(p point, _ float64) paint.Color {
		frame := paint.BoxDistance(p.x, p.y, 26, 26, 8)
		return c.Mix(paint.White, 0.55).Fade(cover(sign(p))).Over(neon(frame, c))
	}
}

func heartShape(p point) float64 { return p.mirrorX().taper(point{3, -2.2}, point{0, 5}, 3.6, 0.7) }

func spreadShape(p point) float64 {
	m := p.mirrorX()
	return min(m.line(point{0, 6}, point{0, -7}), m.line(point{0, 6}, point{6.5, -4.5})) - 1.2
}

func rapidShape(p point) float64 {
	m := p.mirrorY()
	return min(m.line(point{-6, 5}, point{-1, 0}), m.line(point{1, 5}, point{6, 0})) - 1.3
}

func aegisShape(p point) float64 { return min(math.Abs(p.length()-6)-1.1, p.length()-2.2) }

// unknown stands in for a key that has no drawing, as after an edit of a save.
func unknown(p point, _ float64) paint.Color { return neon(p.length()-10, mist) }

// seabed is the picture behind everything.
func seabed(x, y float64) paint.Color {
	depth := (y + screenHeight/2) / screenHeight
	c := paint.Hex(0x0b2447).Mix(paint.Hex(0x0a0a24), depth)
	slant := x + 0.35*y
	rays := (0.5 + 0.5*math.Sin(slant/47+2*math.Sin(slant/131))) * (0.5 + 0.5*math.Sin(slant/83+1))
	c = sky.Light(0.1 * rays * (1 - depth) * (1 - depth)).Over(c)
	c = violet.Light(0.07 * math.Exp(-math.Pow(math.Hypot(x-260, y-230)/260, 2))).Over(c)

	// A honeycomb, as the nearer of two staggered lattices.
	const across, down = 48, 48 * 1.7320508
	comb := func(x, y float64) float64 {
		x, y = math.Abs(math.Remainder(x, across)), math.Abs(math.Remainder(y, down))
		return max(x, x/2+y*0.8660254)
	}
	c = sky.Light(0.028 * paint.Cover(across/2-min(comb(x, y), comb(x+across/2, y+down/2))-0.6)).Over(c)

	wall := paint.BoxDistance(x, y-barHeight/2, rules.Width-3, rules.Height-3, 10)
	c = c.Mix(abyss, 0.55*math.Pow(math.Hypot(x/screenWidth, y/screenHeight)*1.5, 2))
	c = abyss.Fade(paint.Cover(-wall)).Over(c)
	return sky.Light(0.4*paint.Cover(math.Abs(wall)-0.6) + 0.1*math.Exp(-math.Abs(wall)/9)).Over(c)
}
