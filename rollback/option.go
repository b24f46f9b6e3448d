package rollback

import (
	"fmt"
	"math"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// Limits of the options, in ticks.
const (
	maxDelay  = 32
	maxWindow = 64
)

// Option changes how a session runs. Peers must agree on TickRate and
// ChecksumEvery, and may differ in the rest. The zero Option does nothing.
type Option struct{ apply func(*settings) }

type settings struct {
	delay, window, tickRate, checksumEvery, maxSpectators int
	timeout, connectTimeout                               time.Duration
	safeHandles                                           bool
	stopAt                                                uint64
	world                                                 *biota.World
	guess, onConfirm, record                              any // of the input type, which New checks
}

// Delay holds each local input back for some ticks, from 0 to 32; 2 unless given.
// More delay means fewer and shorter rollbacks, and controls that feel slower.
// [Session.SetDelay] changes it during a match.
func Delay(ticks int) Option { return Option{func(s *settings) { s.delay = ticks }} }

// Window is how many ticks may run on guesses before the session waits, from 0
// to 64; 8 unless given. With 0 it never guesses: that is lockstep.
func Window(ticks int) Option { return Option{func(s *settings) { s.window = ticks }} }

// TickRate is the number of ticks in a second, from 1 to 240; 60 unless given.
func TickRate(perSecond int) Option { return Option{func(s *settings) { s.tickRate = perSecond }} }

// Timeout is how long a peer may be out of reach before it is dropped, 5
// seconds unless given. It should be several round trips, and must be at least 500 ms.
func Timeout(d time.Duration) Option { return Option{func(s *settings) { s.timeout = d }} }

// ConnectTimeout is how long to wait to get into the match before Update returns
// ErrTimeout, a minute unless given. With 0 it waits for ever.
func ConnectTimeout(d time.Duration) Option {
	return Option{func(s *settings) { s.connectTimeout = d }}
}

// ChecksumEvery is the number of ticks between compared checksums, 30 unless
// given. With 1, a Desync names the very tick that went wrong.
func ChecksumEvery(ticks int) Option { return Option{func(s *settings) { s.checksumEvery = ticks }} }

// MaxSpectators is how many spectators this peer serves, from 0 to 256; 16 unless given.
func MaxSpectators(n int) Option { return Option{func(s *settings) { s.maxSpectators = n }} }

// StopAt keeps the world from running past a tick. Once Confirmed returns that
// tick, the world is the same on every peer.
func StopAt(tick uint64) Option { return Option{func(s *settings) { s.stopAt = tick }} }

// World plays in w, which is set up or loaded already, in place of a new world
// with the default seed. Peers that start a match must start from equal worlds.
// On entering a running match, its contents are replaced.
func World(w *biota.World) Option { return Option{func(s *settings) { s.world = w }} }

// Guess replaces the guess for a missing input, which is to repeat the last.
// f gets the player's last known input, and how many ticks later the missing
// one is, from 1. It need not be deterministic.
func Guess[I comparable](f func(player int, last I, ahead int) I) Option {
	return Option{func(s *settings) { s.guess = f }}
}

// OnConfirm has Update call f for each tick whose inputs have become final, in
// order. It skips the ticks that a loaded state jumps over. f must not keep the
// slice or call the session.
func OnConfirm[I comparable](f func(tick uint64, inputs []sim.Input[I])) Option {
	return Option{func(s *settings) { s.onConfirm = f }}
}

func newSettings(opts []Option) (settings, error) {
	s := settings{
		delay: 2, window: 8, tickRate: 60, checksumEvery: 30, maxSpectators: 16,
		timeout: 5 * time.Second, connectTimeout: time.Minute, stopAt: math.MaxUint64,
	}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&s)
		}
	}
	for _, r := range []struct {
		name             string
		value, low, high int
	}{
		{"Delay", s.delay, 0, maxDelay},
		{"Window", s.window, 0, maxWindow},
		{"TickRate", s.tickRate, 1, 240},
		{"ChecksumEvery", s.checksumEvery, 1, 1 << 20},
		{"MaxSpectators", s.maxSpectators, 0, 256},
	} {
		if r.value < r.low || r.value > r.high {
			return s, fmt.Errorf("%s is %d: give %d to %d", r.name, r.value, r.low, r.high)
		}
	}
	if least := 2 * maxFrame; s.timeout < least {
		return s, fmt.Errorf("the Timeout is %v, which one slow frame could pass: give at least %v", s.timeout, least)
	}
	if s.connectTimeout < 0 {
		return s, fmt.Errorf("ConnectTimeout is %v: give a positive time, or 0 for none", s.connectTimeout)
	}
	return s, nil
}

// typedOption returns what a generic option was given.
func typedOption[F any](name string, given any) (f F, err error) {
	f, ok := given.(F)
	if given != nil && !ok {
		err = fmt.Errorf("%s was given a %T: this game needs a %T", name, given, f)
	}
	return f, err
}
