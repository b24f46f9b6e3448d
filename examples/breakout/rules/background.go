package rules

import "github.com/biota/biota/fixed"

// Background is what lies behind the field. Images stay out of the world, where a
// rewind could not free them: an object holds only an image's key.
type Background struct {
	Sky   string    // the key: dusk, ocean, ember or aurora
	Drift fixed.Num `biota:"lerp=8"` // how far the stars have moved
}
