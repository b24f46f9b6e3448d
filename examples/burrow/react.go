package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/examples/internal/sound"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
)

// react turns events into sounds and effects.
func (v *view) react(f ebitengine.Frame) {
	for e := range play.Events[rules.Event](f) {
		v.show(f.World, e)
		v.sound(e)
	}
}

func (v *view) show(w *biota.World, e rules.Event) {
	fx, at, mine := &v.effects, pointOf(e.Pos), int(e.Seat) == v.seat
	switch e.Kind {
	case rules.Landed:
		fx.chips(at.add(0, 0.4), tileColors[e.Tile], 6)
	case rules.Chipped, rules.Built:
		fx.chips(at, tileColors[e.Tile], 3)
	case rules.TooHard:
		fx.sparks(at, sunlight, 3, 5)
		if e.Tile != rules.Bedrock {
			fx.say(at.add(0, -2), "Too hard: forge a better pick", paint.White)
		}
	case rules.Dug:
		fx.chips(at, tileColors[e.Tile], 12)
	case rules.Gained:
		if e.Item != rules.Rock {
			fx.say(at.add(0, -0.5), "+ "+e.Item.Name(), itemColors[e.Item])
			fx.sparks(at, itemColors[e.Item], 6, 3)
		}
	case rules.Ate, rules.Revived:
		fx.sparks(at, spore, 16, 3)
	case rules.Forged:
		fx.sparks(at, itemColors[e.Item], 70, 9)
		fx.flashes = append(fx.flashes, flash{at, itemColors[e.Item], 3})
		if mine {
			v.banner.show("The "+e.Item.Name()+" pick", "It digs faster and deeper, and you have another heart.")
		}
	case rules.Shattered:
		fx.chips(at, itemColors[rules.Rock], 6)
	case rules.Exploded:
		fx.sparks(at, flame, 110, 12)
		fx.scatter(at, tileColors[rules.Stone], 50, 11, false)
		fx.flashes = append(fx.flashes, flash{at, flame, 6})
		fx.shake = 0.6
	case rules.Struck:
		fx.sparks(at, speciesColors[e.Species], 8, 6)
	case rules.Slain, rules.Summoned:
		fx.chips(at, speciesColors[e.Species], 10)
		fx.sparks(at, speciesColors[e.Species], 16, 6)
		if e.Species == rules.Warden {
			fx.sparks(at, flame, 250, 16)
			fx.shake = 1
			v.banner.show("The Warden falls", "Take the Sunstone.")
		}
	case rules.Hurt:
		fx.chips(at, blood, 8)
		if mine {
			fx.shake, fx.pain = 0.3, 1
		}
	case rules.Fainted:
		text := "You wake at your last torch, with half your gold."
		if !v.network.isOnline() {
			text += " Or hold Backspace to rewind."
		}
		if mine {
			v.banner.show("You fainted", text)
		}
	case rules.Descended:
		y := rules.CellAt(e.Pos).Y
		v.banner.show(rules.Strata[rules.LandOf(w).StratumAt(y)].Name, fmt.Sprintf("%d metres down", rules.Depth(y)))
	case rules.Won:
		fx.sparks(at, sunlight, 400, 18)
		fx.flashes = append(fx.flashes, flash{at, sunlight, 12})
		title := "THE SUNSTONE IS TAKEN"
		if mine {
			title = "THE SUNSTONE IS YOURS"
		}
		v.banner.show(title, "There is light in the deep again.")
	}
}

func (v *view) sound(e rules.Event) {
	pan := min(max((e.Pos.X.Float64()-v.camera.middle.x)/columns*2, -1), 1)
	// What is far off, as another mole may be, is fainter.
	near := min(columns/4/math.Hypot(e.Pos.X.Float64()-v.camera.middle.x, e.Pos.Y.Float64()-v.camera.middle.y), 1)
	slide := func(wave sound.Wave, hz, endHz, seconds, volume float64) {
		detune := 0.92 + 0.16*rand.Float64() // so that repeats do not grate
		v.speaker.Play(sound.Tone{Wave: wave, Hz: hz * detune, EndHz: endHz * detune, Seconds: seconds, Volume: volume * near, Pan: pan})
	}
	tune := func(beat, seconds float64, semitones ...float64) {
		for i, n := range semitones {
			v.speaker.Play(sound.Tone{Wave: sound.Triangle, Hz: 440 * math.Exp2(n/12), Seconds: seconds, Volume: 0.2, Delay: beat * float64(i)})
		}
	}
	switch e.Kind {
	case rules.Jumped:
		slide(sound.Sine, 240, 460, 0.11, 0.14)
	case rules.Landed, rules.Built:
		slide(sound.Triangle, 170, 80, 0.09, 0.25)
	case rules.Chipped, rules.Shattered:
		slide(sound.Noise, 3400, 1600, 0.05, 0.12)
	case rules.TooHard:
		slide(sound.Square, 1900, 1850, 0.07, 0.1)
	case rules.Dug:
		slide(sound.Noise, 1500, 350, 0.14, 0.2)
	case rules.Gained:
		if e.Item != rules.Rock {
			tune(0.06, 0.16, 12, 19)
		}
	case rules.Ate, rules.Revived:
		tune(0.07, 0.2, 0, 4, 7)
	case rules.Forged:
		tune(0.1, 0.5, -5, 0, 4, 7, 12)
	case rules.Thrown:
		slide(sound.Noise, 2000, 7000, 0.1, 0.08)
	case rules.Exploded:
		slide(sound.Noise, 1100, 90, 0.8, 0.6)
		slide(sound.Sine, 110, 30, 0.6, 0.6)
	case rules.Struck:
		slide(sound.Square, 420, 210, 0.07, 0.18)
	case rules.Slain:
		slide(sound.Square, 520, 90, 0.2, 0.2)
	case rules.Summoned:
		slide(sound.Square, 70, 160, 0.5, 0.25)
	case rules.Hurt:
		slide(sound.Square, 200, 70, 0.22, 0.35)
	case rules.Fainted:
		tune(0.18, 0.4, -2, -5, -9, -14)
	case rules.Descended:
		tune(0.3, 1.6, -17, -10, -14, -5)
	case rules.Won:
		tune(0.16, 0.9, -5, 0, 4, 7, 4, 7, 12, 16, 19, 24)
	}
}
