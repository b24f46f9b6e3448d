package main

import (
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/examples/internal/sound"
)

// band turns events into sounds.
type band struct {
	speaker *sound.Speaker
	last    map[cue]float64 // when each was last played
	catches int
}

type cue struct {
	kind rules.EventKind
	who  rules.Species
}

func (b *band) play(e rules.Event, now float64) {
	// Twenty of one sound at once are only louder.
	const gap = 0.05
	c := cue{e.Kind, e.Species}
	since := now - b.last[c]
	if since < gap {
		return
	}
	if b.last == nil {
		b.last = map[cue]float64{}
	}
	b.last[c] = now
	if e.Kind == rules.Caught {
		// A run of catches climbs a scale.
		if b.catches++; since > 0.6 {
			b.catches = 0
		}
	}
	tones := b.score(c)
	for i := range tones {
		tones[i].Pan = 1.4 * (float64(e.X)/rules.Width - 0.5)
	}
	b.speaker.Play(tones...)
}

func (b *band) score(c cue) []sound.Tone {
	slide := func(wave sound.Wave, from, to, seconds, volume float64) sound.Tone {
		return sound.Tone{Wave: wave, Hz: from, EndHz: to, Seconds: seconds, Volume: volume}
	}
	ours, big := c.who == rules.Ship, c.who == rules.Ship || c.who == rules.Queen
	switch kind := c.kind; {
	case kind == rules.Fired && ours:
		return []sound.Tone{slide(sound.Triangle, 1100, 420, 0.07, 0.07)}
	case kind == rules.Fired:
		return []sound.Tone{slide(sound.Sine, 220, 420, 0.1, 0.1)}
	case kind == rules.Hit && ours:
		return []sound.Tone{slide(sound.Square, 240, 60, 0.35, 0.4), slide(sound.Noise, 3000, 400, 0.25, 0.25)}
	case kind == rules.Hit:
		return []sound.Tone{slide(sound.Noise, 6000, 2500, 0.04, 0.07)}
	case kind == rules.Died && big, kind == rules.Nova:
		return []sound.Tone{slide(sound.Noise, 4000, 100, 1.1, 0.35), slide(sound.Sine, 130, 30, 0.9, 0.6)}
	case kind == rules.Died:
		return []sound.Tone{slide(sound.Noise, 2600, 300, 0.2, 0.16), slide(sound.Sine, 340-30*float64(c.who), 60, 0.18, 0.28)}
	case kind == rules.Caught:
		scale := [...]float64{784, 880, 1047, 1175, 1319, 1568, 1760, 2093}
		return []sound.Tone{slide(sound.Sine, scale[b.catches%len(scale)], 0, 0.16, 0.12)}
	case kind == rules.Eaten:
		return []sound.Tone{slide(sound.Sine, 170, 80, 0.12, 0.2)}
	case kind == rules.Dashed:
		return []sound.Tone{slide(sound.Noise, 1200, 7000, 0.18, 0.12)}
	case kind == rules.Collected:
		return tune(0.06, 659, 880, 1319)
	case kind == rules.WaveBegan && big:
		return tune(0.28, 110, 117, 110, 82)
	case kind == rules.WaveBegan:
		return tune(0.1, 330, 440, 554)
	case kind == rules.GameEnded:
		return tune(0.25, 392, 330, 262, 196)
	}
	return nil
}

func tune(beat float64, notes ...float64) (tones []sound.Tone) {
	for i, hz := range notes {
		tones = append(tones, sound.Tone{Wave: sound.Triangle, Hz: hz, Seconds: 3 * beat, Volume: 0.25, Delay: beat * float64(i)})
	}
	return tones
}
