// Package sound synthesizes the games' sounds. On a machine with no audio device
// it stays silent, where Ebitengine's own audio package would end the game.
package sound

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/ebitengine/oto/v3"

	"github.com/biota/biota/play"
)

const (
	sampleRate = 44100
	frameBytes = 8 // two channels of float32
	maxVoices  = 24
)

// Speaker plays tones. A nil one is silent.
type Speaker struct {
	mu     sync.Mutex
	player *oto.Player // nil until a device is ready
	voices []voice
	muted  bool
}

// For returns a game's speaker, which is nil under -mute.
func For[I comparable](s *play.Session[I]) *Speaker {
	if s.Options().Mute {
		return nil
	}
	return open(func(error) {
		fmt.Fprintf(s.Options().Stderr, "%s: there is no audio device, so the game is silent\n", s.Game().Rules.Name)
	})
}

// open returns a speaker at once, and looks for a device in the background. If
// there is none it calls silent with the reason. A program may call it once.
func open(silent func(error)) *Speaker {
	s := new(Speaker)
	go func() {
		device, ready, err := oto.NewContext(&oto.NewContextOptions{
			SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE,
		})
		if err == nil {
			<-ready
			err = device.Err()
		}
		if err != nil {
			silent(err)
			return
		}
		player := device.NewPlayer((*stream)(s))
		player.SetBufferSize(sampleRate / 25 * frameBytes) // the default would lag by half a second
		player.Play()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.player = player
	}()
	return s
}

// Play starts the tones. Those beyond what can sound at once are dropped.
func (s *Speaker) Play(tones ...Tone) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range tones {
		if s.player != nil && !s.muted && len(s.voices) < maxVoices {
			s.voices = append(s.voices, voice{Tone: t})
		}
	}
}

// Mute keeps new tones from starting, or undoes that.
func (s *Speaker) Mute(muted bool) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.muted = muted
	}
}

// stream is the endless mix of a speaker's voices.
type stream Speaker

func (s *stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := 0
	for ; n+frameBytes <= len(p); n += frameBytes {
		var left, right float64
		for i := range s.voices {
			v := &s.voices[i]
			sample := v.next()
			left += sample * min(1-v.Pan, 1)
			right += sample * min(1+v.Pan, 1)
		}
		// Tanh bends a loud mix where clipping would crackle.
		binary.LittleEndian.PutUint32(p[n:], math.Float32bits(float32(math.Tanh(left))))
		binary.LittleEndian.PutUint32(p[n+4:], math.Float32bits(float32(math.Tanh(right))))
	}
	s.voices = slices.DeleteFunc(s.voices, func(v voice) bool { return v.over() })
	return n, nil
}
