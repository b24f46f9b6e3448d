package rules

import "github.com/biota/biota/fixed"

// Sky is the key of a background's image.
type Sky string

// Skies lists every Sky.
var Skies = []Sky{"dusk", "ocean", "ember", "aurora"}

// UnmarshalText refuses a misspelt sky in a hand-written level.
func (s *Sky) UnmarshalText(text []byte) error { return setName(s, text, Skies) }

// Background is what lies behind the field. Images stay out of the world, where a
// rewind could not free them: an object holds only an image's key.
type Background struct {
	Sky   Sky
	Drift fixed.Num `biota:"lerp=8"` // how far the stars have moved
}
