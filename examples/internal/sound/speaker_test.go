package sound

import (
	"encoding/binary"
	"math"
	"testing"
)

// listen returns both channels of what the tones make in the given time.
func listen(t *testing.T, seconds float64, tones ...Tone) (left, right []float64) {
	t.Helper()
	s := new(stream)
	for _, tone := range tones {
		s.voices = append(s.voices, voice{Tone: tone})
	}
	data := make([]byte, int(seconds*sampleRate)*frameBytes)
	if n, err := s.Read(data); n != len(data) || err != nil || len(s.voices) > 0 {
		t.Fatalf("read %d of %d bytes (%v), and %d voices are left", n, len(data), err, len(s.voices))
	}
	for ; len(data) > 0; data = data[frameBytes:] {
		left = append(left, float64(math.Float32frombits(binary.LittleEndian.Uint32(data))))
		right = append(right, float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4:]))))
	}
	return left, right
}

func peak(samples []float64) (loudest float64) {
	for _, sample := range samples {
		loudest = max(loudest, math.Abs(sample))
	}
	return loudest
}

func TestAToneHasItsPitchItsPlaceAndItsTime(t *testing.T) {
	for _, wave := range []Wave{Sine, Triangle, Square} {
		left, right := listen(t, 1, Tone{Wave: wave, Hz: 440, Seconds: 0.5, Delay: 0.25, Volume: 0.5, Pan: -1})
		cycles := 0
		for i := 1; i < len(left); i++ {
			if left[i-1] < 0 && left[i] >= 0 {
				cycles++
			}
		}
		if cycles < 219 || cycles > 221 {
			t.Errorf("wave %d made %d cycles, want 220", wave, cycles)
		}
		if peak(right)+peak(left[:sampleRate/4])+peak(left[sampleRate*3/4:]) > 0 {
			t.Errorf("wave %d sounds on the right, early or late", wave)
		}
	}
}

func TestALoudMixStaysInRange(t *testing.T) {
	loud := Tone{Wave: Noise, Hz: 2000, Seconds: 0.1, Volume: 1}
	if left, _ := listen(t, 0.2, loud, loud, loud, loud); peak(left) > 1 || peak(left) < 0.9 {
		t.Errorf("the peak is %v", peak(left))
	}
}

func TestASpeakerWithNoDeviceKeepsNothing(t *testing.T) {
	(*Speaker)(nil).Play(Tone{Seconds: 1})
	s := new(Speaker)
	if s.Play(Tone{Seconds: 1}); len(s.voices) > 0 {
		t.Error("a tone waits for a device that may never come")
	}
}
