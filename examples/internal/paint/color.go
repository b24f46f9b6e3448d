package paint

import "image/color"

// Color is a colour whose parts run from 0 to 1, premultiplied by A. With A at 0
// it is pure light, which adds to what lies under it.
type Color struct{ R, G, B, A float64 }

// White is opaque white.
var White = Color{1, 1, 1, 1}

// Hex returns the opaque colour 0xRRGGBB.
func Hex(rgb uint32) Color {
	return Color{float64(rgb>>16&0xff) / 0xff, float64(rgb>>8&0xff) / 0xff, float64(rgb&0xff) / 0xff, 1}
}

// Fade returns c at k times its strength.
func (c Color) Fade(k float64) Color { return Color{c.R * k, c.G * k, c.B * k, c.A * k} }

// Light returns c as pure light of strength k.
func (c Color) Light(k float64) Color { return Color{c.R * k, c.G * k, c.B * k, 0} }

// Mix returns c at t = 0 and d at t = 1, and stays between them.
func (c Color) Mix(d Color, t float64) Color {
	t = Clamp(t)
	return Color{c.R + (d.R-c.R)*t, c.G + (d.G-c.G)*t, c.B + (d.B-c.B)*t, c.A + (d.A-c.A)*t}
}

// Over returns c painted over d.
func (c Color) Over(d Color) Color {
	d = d.Fade(1 - c.A)
	return Color{c.R + d.R, c.G + d.G, c.B + d.B, c.A + d.A}
}

// RGBA implements [color.Color].
func (c Color) RGBA() (r, g, b, a uint32) {
	part := func(v float64) uint16 { return uint16(Clamp(v)*0xffff + 0.5) }
	return color.RGBA64{R: part(c.R), G: part(c.G), B: part(c.B), A: part(c.A)}.RGBA()
}

// Clamp limits v to the range from 0 to 1.
func Clamp(v float64) float64 { return min(max(v, 0), 1) }
