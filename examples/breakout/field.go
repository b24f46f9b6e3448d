package main

import (
	"math"
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/fixed"
)

// drawField draws the world from back to front, with one loop for each type.
func (v *view) drawField(w *biota.World) {
	background := rules.Background{Sky: "dusk"} // for a level that has none
	for _, b := range biota.All[rules.Background](w).Read() {
		background = *b
	}
	v.drawSky(background)
	v.drawBricks(w)

	for _, d := range v.path {
		near := 1 - float64(d.ahead)/(pathTicks+pathStride)
		v.drawImage(key{shape: dotShape}, d.pos, 0.3+0.2*near, ice.Fade(0.15+0.8*near))
	}
	for _, m := range v.trail {
		left := m.strength(w.Tick())
		v.drawImage(key{shape: dotShape}, m.pos, 0.25+0.7*left, ice.Light(0.26*left))
	}
	for _, capsule := range biota.All[rules.Capsule](w).Read() {
		v.drawImage(key{shape: glowShape}, capsule.Pos, 0.9, prizeLooks[capsule.Prize].color.Light(0.5))
		v.drawImage(key{shape: capsuleShape, name: string(capsule.Prize)}, capsule.Pos, 1, paint.White)
	}
	for _, paddle := range biota.All[rules.Paddle](w).Read() {
		width := paddle.Width.Clamp(rules.PaddleHeight, rules.Width).Int() &^ 3 // few images for many widths
		v.drawImage(key{shape: paddleShape, width: width}, paddle.Pos, 1, paint.White)
	}
	for _, ball := range biota.All[rules.Ball](w).Read() {
		v.drawImage(key{shape: glowShape}, ball.Pos, 0.85, ice.Light(0.75))
		v.drawImage(key{shape: dotShape}, ball.Pos, 1, paint.White)
	}
}

func (v *view) drawImage(k key, pos fixed.Vec2, scale float64, tint paint.Color) {
	x, y := pos.Float64()
	v.art.draw(v.field, k, x, y, scale, tint)
}

func (v *view) drawSky(b rules.Background) {
	v.art.keepSky(string(b.Sky))
	v.field.Clear()
	v.drawImage(key{shape: skyShape, name: string(b.Sky)}, fixed.Vec2{X: rules.Width / 2, Y: rules.Height / 2}, 1, paint.White)

	const stars, lowest = 110, 480
	drift, random := b.Drift.Float64(), rand.New(rand.NewPCG(1, 2)) // the same stars in every frame
	for range stars {
		near, y := random.Float64(), lowest*random.Float64()
		x := math.Mod(float64(fieldWidth)*random.Float64()+drift*near, float64(fieldWidth))
		twinkle := 0.7 + 0.3*math.Sin(drift/2+x)
		v.art.draw(v.field, key{shape: dotShape}, x, y, 0.08+0.11*near*near, paint.White.Light(twinkle*(1-y/lowest)))
	}
}

func (v *view) drawBricks(w *biota.World) {
	bricks := biota.All[rules.Brick](w)
	for _, brick := range bricks.Read() {
		v.drawImage(key{shape: haloShape}, brick.Pos, 1, brickColors[brick.Color].Light(0.3))
	}
	for _, brick := range bricks.Read() {
		for _, held := range brick.Holds {
			if other := held.Read(w); other != nil {
				v.drawChain(brick.Pos, other.Pos)
			}
		}
	}
	for _, brick := range bricks.Read() {
		v.drawImage(key{shape: brickShape, name: string(brick.Color)}, brick.Pos, 1, paint.White)
		switch {
		case brick.Guard.Alive(w):
			v.drawImage(key{shape: lockShape}, brick.Pos, 1, gold)
		case brick.Color == "gold":
			v.drawImage(key{shape: keyShape}, brick.Pos, 1, bronze)
		case brick.Prize != "":
			v.drawImage(key{shape: sparkleShape}, brick.Pos, 1, paint.White)
		}
		if brick.Hits > 1 {
			v.drawImage(key{shape: armorShape}, brick.Pos, 1, paint.White.Fade(0.85))
		}
	}
}

// drawChain joins two bricks by a strand at each end.
func (v *view) drawChain(from, to fixed.Vec2) {
	links := min(max(from.Dist(to).Int()/2, 1), 250)
	for i := range links {
		at, end := from.Lerp(to, fixed.Ratio(i, links)), fixed.Vec2{X: rules.BrickWidth / 4}
		v.drawImage(key{shape: dotShape}, at.Sub(end), 0.25, silver)
		v.drawImage(key{shape: dotShape}, at.Add(end), 0.25, silver)
	}
}
