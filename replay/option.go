package replay

import "fmt"

// Option sets up a recording. Each takes a number from 1 up.
type Option struct{ apply func(*settings) error }

type settings struct{ rate, checksums, keyframes, flushes int }

// TickRate says how many ticks make a second: 60 unless given. It sets the speed
// of playback and the other options' defaults.
func TickRate(perSecond int) Option {
	return option("TickRate", perSecond, func(s *settings) *int { return &s.rate })
}

// ChecksumEvery sets the ticks between checksums, which is how closely a
// [Divergence] is located: a second's worth unless given.
func ChecksumEvery(ticks int) Option {
	return option("ChecksumEvery", ticks, func(s *settings) *int { return &s.checksums })
}

// KeyframeEvery sets the ticks between keyframes, which is the most that a seek
// simulates: 30 seconds' worth unless given.
func KeyframeEvery(ticks int) Option {
	return option("KeyframeEvery", ticks, func(s *settings) *int { return &s.keyframes })
}

// FlushEvery sets the ticks between writes, which is about what a crash loses: a
// second's worth unless given.
func FlushEvery(ticks int) Option {
	return option("FlushEvery", ticks, func(s *settings) *int { return &s.flushes })
}

func option(name string, n int, field func(*settings) *int) Option {
	return Option{func(s *settings) error {
		if n < 1 {
			return fmt.Errorf("%s was given %d: give it 1 or more, or leave it out", name, n)
		}
		*field(s) = n
		return nil
	}}
}
