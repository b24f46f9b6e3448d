package biotatest

import (
	"cmp"
	"errors"
	"fmt"
	"testing"

	"github.com/biota/biota/sim"
)

// SyncTest fails t unless game is deterministic, with the first tick that is not,
// the objects and fields that differ, both values and the seed.
//
// It sets the game up many times, which must all give one state. It plays the game
// on random inputs in a [biota.Checked] world. It plays each tick again after a
// misprediction and a rollback, again after a save and a load, and again once the
// wall clock has reached its next second, which it waits for.
//
// It runs on one machine, so it cannot see what differs between machines, such as
// floating point.
func SyncTest[I comparable](t testing.TB, game sim.Game[I], opts ...SyncOption) {
	t.Helper()
	if err := Sync(game, opts...); err != nil {
		t.Fatal(err)
	}
}

// Sync is [SyncTest] for use outside a test. It returns a *[Mismatch], or another
// error if it could not run the game.
func Sync[I comparable](game sim.Game[I], opts ...SyncOption) error {
	s := &syncTester[I]{game: game, syncSettings: syncSettings{players: 2, seed: 1}, phase: phaseFirstSetup}
	var err error
	for _, opt := range opts {
		if opt.apply != nil {
			err = cmp.Or(err, opt.apply(&s.syncSettings))
		}
	}
	if err == nil {
		err = s.run()
	}
	if err != nil && !errors.As(err, new(*Mismatch)) {
		return fmt.Errorf("biotatest: %w", err)
	}
	return err
}
