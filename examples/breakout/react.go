package main

import (
	"fmt"
	"math"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/sound"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
)

// react turns events into sounds and sparks. Predictions emit events too, but those are taken
// back with the rest and never get here.
func (v *view) react(f ebitengine.Frame) {
	w := f.World
	combo := int(biota.Singleton[rules.Match](w).Read(w).Combo)
	for e := range play.Events[rules.Event](f) {
		chime := func(wave sound.Wave, seconds float64, notes ...int) {
			for i, note := range notes {
				v.speaker.Play(sound.Tone{
					Wave: wave, Hz: pentatonic(note), Seconds: seconds, Volume: 0.22,
					Delay: 0.08 * float64(i), Pan: 1.2 * (e.Pos.X.Div(rules.Width).Float64() - 0.5),
				})
			}
		}
		switch e.Kind {
		case rules.WallHit:
			v.effects.burst(e.Pos, ice, 5, 110)
			chime(sound.Sine, 0.07, 3)
		case rules.PaddleHit:
			v.effects.burst(e.Pos, ice, 10, 170)
			chime(sound.Triangle, 0.14, 0)
		case rules.ShieldHit:
			v.effects.burst(e.Pos, gold, 10, 150)
			chime(sound.Square, 0.06, -2)
		case rules.BrickCracked:
			v.effects.burst(e.Pos, silver, 12, 190)
			chime(sound.Square, 0.08, 4)
		case rules.BrickBroke:
			v.effects.shatter(e.Pos, brickColors[e.Color])
			v.effects.caption(e.Pos, fmt.Sprintf("+%d", e.Points))
			chime(sound.Triangle, 0.25, 4+combo) // a run of bricks climbs the scale
		case rules.PrizeCaught:
			v.effects.burst(e.Pos, prizeLooks[e.Prize].color, 30, 280)
			v.effects.caption(e.Pos, prizeLooks[e.Prize].label)
			chime(sound.Sine, 0.2, 7, 9, 12)
		case rules.BallFell:
			v.effects.burst(e.Pos, rose, 40, 480)
			chime(sound.Noise, 0.3, 15)
		case rules.LifeLost:
			v.effects.shake = 1
			chime(sound.Square, 0.25, 2, 0, -2, -5)
		case rules.LevelCleared:
			chime(sound.Triangle, 0.4, 5, 7, 8, 10, 12, 15)
		}
	}
}

// pentatonic returns the pitch of a note, counted from middle C, in a scale whose
// notes sound well in any order.
func pentatonic(note int) float64 {
	octave := math.Floor(float64(note) / 5)
	semitones := [...]float64{0, 2, 4, 7, 9}[note-5*int(octave)]
	return 261.63 * math.Exp2(octave+semitones/12)
}
