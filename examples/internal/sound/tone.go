package sound

import "math"

// Wave is the shape of a tone.
type Wave int

// The shapes, from the softest to the harshest.
const (
	Sine Wave = iota
	Triangle
	Square
	Noise // its pitch is how often it jumps
)

// Tone is a note that starts at once and fades away.
type Tone struct {
	Wave    Wave
	Hz      float64
	EndHz   float64 // the pitch that it slides to; 0 holds Hz
	Seconds float64
	Volume  float64 // from 0 to 1
	Pan     float64 // from -1, left, to 1, right
	Delay   float64 // in seconds, for tunes
}

// attack is how long a tone takes to swell, in seconds. With none it would click.
const attack = 0.003

// voice is a tone that is playing.
type voice struct {
	Tone
	samples int
	phase   float64 // in cycles
}

func (v *voice) time() float64 { return float64(v.samples)/sampleRate - v.Delay }

func (v *voice) over() bool { return v.time() >= v.Seconds }

func (v *voice) next() float64 {
	t := v.time()
	v.samples++
	if t < 0 || t >= v.Seconds {
		return 0
	}
	progress, hz := t/v.Seconds, v.Hz
	if v.EndHz > 0 {
		hz += (v.EndHz - v.Hz) * progress
	}
	v.phase += hz / sampleRate
	return v.Wave.at(v.phase) * v.Volume * min(t/attack, 1) * (1 - progress) * (1 - progress)
}

func (w Wave) at(phase float64) float64 {
	cycle, part := math.Modf(phase)
	switch w {
	case Triangle:
		return 4*math.Abs(part-0.5) - 1
	case Square:
		return math.Copysign(0.5, part-0.5)
	case Noise:
		n := uint32(cycle) * 0x9e3779b1
		return float64(int32((n^n>>15)*0x85ebca6b)) / (1 << 31)
	}
	return math.Sin(2 * math.Pi * part)
}
