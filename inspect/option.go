package inspect

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/biota/biota/sim"
)

// Option sets up an inspector. Functions given in one are called only within
// [Inspector.Poll].
type Option struct{ apply func(*Inspector) }

// Title names the game on the page.
func Title(name string) Option { return Option{func(in *Inspector) { in.title = name }} }

// History lets the page scrub through h's ticks and mark what changed in each,
// and with [Controls] rewind to one and go forward again. h must be of
// the inspector's world.
func History(h *sim.History) Option { return Option{func(in *Inspector) { in.history = h }} }

// Controls lets the page pause and step. The game plays no tick while *paused is
// true, and may set it too. step plays one tick whatever *paused is.
func Controls(paused *bool, step func() error) Option {
	if paused == nil || step == nil {
		panic("inspect: Controls was given nil: give it both the game's pause flag and its step")
	}
	return Option{func(in *Inspector) { in.paused, in.step = paused, step }}
}

// ReadOnly refuses to edit, pause, step, rewind or redo, as a network match must.
// The page gives the reason.
func ReadOnly(reason string) Option {
	return Option{func(in *Inspector) { in.readOnly = cmp.Or(reason, "the game allows no changes") }}
}

// Plot adds a chart to the overview. sample is called once a tick while a page is
// open, and never otherwise. If it panics, the chart says so and the game goes on.
func Plot(name, unit string, sample func() float64) Option {
	return Option{func(in *Inspector) { in.plots = append(in.plots, &plot{name: name, unit: unit, sample: sample}) }}
}

var validToken = regexp.MustCompile(`^[\w-]{16,}$`)

// Token replaces the random token, so that links outlast a run. It panics unless
// given at least 16 letters, digits, - or _.
func Token(secret string) Option {
	if !validToken.MatchString(secret) {
		panic(fmt.Sprintf("inspect: Token was given %d bytes: give it at least 16, all letters, digits, - or _", len(secret)))
	}
	return Option{func(in *Inspector) { in.access.token = secret }}
}

// AllowRemote lets in other machines, when they ask for this one by its IP address
// or by one of the host names. They still need the token.
func AllowRemote(hosts ...string) Option {
	return Option{func(in *Inspector) { in.access.allowRemote(hosts...) }}
}
