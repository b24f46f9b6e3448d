// Package play is the part of the games' shell that needs no window: the command
// line, the drivers that advance a world, and headless runs.
package play

import (
	"flag"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// TickRate is the number of ticks in a second.
const TickRate = 60

// Game is what a game tells the shell, drawing aside. Only Rules and Bot are needed.
type Game[I comparable] struct {
	Rules sim.Game[I]

	// Bot plays from the world's state alone, and restarts after a game over. It
	// is called between ticks, so it may use Predict.
	Bot func(w *biota.World, player int) I

	// MaxPlayers above 1 adds the flag -players.
	MaxPlayers int

	// Persistent adds the flag -world. It is for a game with no Connect.
	Persistent bool

	// Players says how many players a loaded world has.
	Players func(w *biota.World) int

	// Flags adds the game's own flags. They are parsed before Rules.Setup runs.
	Flags func(fs *flag.FlagSet)

	// Connect returns a driver that plays w over the network, or nil if the flags
	// ask for none, as they must with Options.Replay. The world is set up or loaded.
	// That driver sees to Options.Ticks and Options.Record, and rewinding and
	// loading are off.
	Connect func(w *biota.World, o Options) (Driver[I], error)
}

// Driver is what advances the world: local play, a replay or a network match.
type Driver[I comparable] interface {
	// World returns the world, which is the same for the driver's whole life.
	World() *biota.World

	// Update runs the ticks that are due by now. It asks input for each local
	// player's part in a tick, and calls ticked when the world holds the events of
	// a tick that it has not reported before.
	Update(now time.Time, input func(player int) I, ticked func()) error

	// Interpolate calls draw inside World.Interpolate, for a frame drawn at now.
	Interpolate(now time.Time, draw func())

	// Done reports whether the run has reached its end.
	Done() bool

	// Close ends the run, and leaves the world as it is.
	Close() error
}
