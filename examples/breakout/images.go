package main

import (
	"cmp"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/fixed"
)

const (
	brickWidth   = float64(rules.BrickWidth / fixed.One)
	brickHeight  = float64(rules.BrickHeight / fixed.One)
	paddleHeight = float64(rules.PaddleHeight / fixed.One)
	ballRadius   = float64(rules.BallRadius / fixed.One)
)

// makeImage paints the image that k names, or a stand-in if the name is unknown.
func makeImage(k key) (img *ebiten.Image, known bool) {
	switch k.shape {
	case skyShape:
		s, known := skies[rules.Sky(k.name)]
		return skyImage(cmp.Or(s, skies["dusk"])), known
	case brickShape:
		color, known := brickColors[rules.Color(k.name)]
		return gemImage(brickWidth, brickHeight, 6, cmp.Or(color, slate)), known
	case capsuleShape:
		look, known := prizeLooks[rules.Prize(k.name)]
		img := gemImage(62, 24, 12, cmp.Or(look.color, slate))
		paint.Text(img, look.label, 32, 13, paint.Style{Font: paint.Bold, Size: 13, Align: paint.Center})
		return img, known
	case paddleShape:
		return paddleImage(float64(k.width)), true
	case glowShape:
		return paint.Shade(96, 96, func(x, y float64) paint.Color {
			return paint.White.Fade(math.Pow(paint.Clamp(1-math.Hypot(x, y)/48), 2.5))
		}), true
	case haloShape:
		return paint.Shade(96, 62, func(x, y float64) paint.Color {
			return paint.White.Fade(math.Pow(paint.Clamp(1-paint.BoxDistance(x, y, brickWidth, brickHeight, 8)/18), 2))
		}), true
	case armorShape:
		return stencil(int(brickWidth), int(brickHeight), armorDistance), true
	case lockShape:
		return stencil(20, 20, lockDistance), true
	case keyShape:
		return stencil(32, 16, keyDistance), true
	case sparkleShape:
		return stencil(18, 18, sparkleDistance), true
	}
	return stencil(20, 20, func(x, y float64) float64 { return math.Hypot(x, y) - ballRadius }), true
}

// stencil is a white shape, given how far each point lies outside it.
func stencil(width, height int, distance func(x, y float64) float64) *ebiten.Image {
	return paint.Shade(width, height, func(x, y float64) paint.Color { return paint.White.Fade(paint.Cover(distance(x, y))) })
}

func armorDistance(x, y float64) float64 {
	frame := math.Abs(paint.BoxDistance(x, y, brickWidth-2, brickHeight-2, 5)) - 1
	rivets := math.Hypot(math.Abs(x)-22, y) - 2
	return min(frame, rivets)
}

func lockDistance(x, y float64) float64 {
	body := max(paint.BoxDistance(x, y-3, 14, 10, 2), 1.6-math.Hypot(x, y-3))
	shackle := max(math.Abs(math.Hypot(x, min(y+3, 0))-4)-1, y)
	return min(body, shackle)
}

func keyDistance(x, y float64) float64 {
	bow := math.Abs(math.Hypot(x+8, y)-4.2) - 1.4
	teeth := paint.BoxDistance(math.Abs(x-9)-2.5, y-3, 2.6, 6, 1)
	return min(bow, teeth, paint.BoxDistance(x-5, y, 17, 3, 1))
}

func sparkleDistance(x, y float64) float64 {
	return 2.2 * (math.Pow(math.Abs(x), 0.6) + math.Pow(math.Abs(y), 0.6) - 3.3)
}

// gemImage is a rounded box of coloured glass, lit from above.
func gemImage(width, height, radius float64, color paint.Color) *ebiten.Image {
	return paint.Shade(int(width)+2, int(height)+2, func(x, y float64) paint.Color {
		edge := paint.BoxDistance(x, y, width, height, radius)
		down := y/height + 0.5
		c := color.Mix(paint.White, 0.24*(1-2*down)).Mix(night, 0.42*(down-0.4))
		gloss := paint.Cover(paint.BoxDistance(x, y+height/4, width-8, height/2-5, radius-2) / 1.5)
		c = c.Mix(paint.White, gloss*0.5*(0.55-down))
		rim := paint.Clamp(edge + 2)
		c = c.Mix(paint.White, rim*0.8*(0.6-down)).Mix(night, rim*0.6*(down-0.6))
		return c.Fade(paint.Cover(edge))
	})
}

func paddleImage(width float64) *ebiten.Image {
	const glow = 26
	return paint.Shade(int(width)+2*glow, int(paddleHeight)+2*glow, func(x, y float64) paint.Color {
		edge := paint.BoxDistance(x, y, width, paddleHeight, paddleHeight/2)
		tip := math.Abs(x) - (width/2 - 20)
		c := silver.Mix(rose, tip).Mix(night, 1.6-math.Abs(tip))
		c = c.Mix(paint.White, -y/14).Mix(night, y/18)
		lamp := paint.BoxDistance(x, y, width-60, 6, 3)
		c = c.Mix(night, paint.Cover(lamp-1)).Mix(ice, paint.Cover(lamp))
		light := ice.Mix(rose, tip/24+0.5).Light(0.5 * math.Pow(paint.Clamp(1-edge/glow), 3))
		return c.Fade(paint.Cover(edge)).Over(light)
	})
}

// skyImage is a sun that sets behind three ranges of mountains.
func skyImage(s sky) *ebiten.Image {
	const horizon, sunY, sunRadius = 250.0, 196.0, 112.0
	var ridges [3][fieldWidth]float64
	for i := range ridges {
		for column := range fieldWidth {
			x, n := float64(column-fieldWidth/2), float64(i)
			peaks := zigzag(x/230+n*0.37) + 0.45*zigzag(x/83+n*0.71) + 0.12*zigzag(x/29+n*0.2)
			ridges[i][column] = horizon + 4 + 30*n - peaks*(16+math.Abs(x)*(0.2-0.055*n))
		}
	}
	return paint.Shade(fieldWidth, fieldHeight, func(x, y float64) paint.Color {
		down := paint.Clamp((y + 360) / (horizon + 360))
		c := s.zenith.Mix(s.middle, down*1.4).Mix(s.horizon, 0.85*down*down*down*down*down)

		outside := math.Hypot(x, y-sunY) - sunRadius
		haze := paint.Clamp(1 - outside/260)
		c = c.Mix(s.horizon, 0.5*haze*haze*haze)
		low := (y - sunY + sunRadius) / (1.5 * sunRadius)
		slat := paint.Cover(7*(low-0.3) - 14*zigzag(y/16)/2)
		c = c.Mix(s.sun.Mix(s.horizon, low), 0.8*paint.Cover(outside)*slat)

		for i := range ridges {
			depth := y - ridges[i][int(x+float64(fieldWidth)/2)]
			rock := s.middle.Mix(s.horizon, 0.3-0.2*float64(i)).Mix(night, 0.12+0.3*float64(i)+depth/260)
			c = c.Mix(rock.Mix(s.horizon, 0.55-depth/3), paint.Cover(-depth))
		}
		// A little grain keeps the dark gradients from banding.
		grain := zigzag(x*0.7549+y*0.5698) / 200
		return paint.Color{R: c.R + grain, G: c.G + grain, B: c.B + grain, A: 1}
	})
}

// zigzag goes from 0 to 1 and back in each unit of x.
func zigzag(x float64) float64 { return 2 * math.Abs(x-math.Floor(x+0.5)) }
