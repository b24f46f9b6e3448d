package play

import (
	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/transport/ws"
)

// Netcode is a [Rollback]. It is an interface so that the linker can leave the network's
// code, which is several megabytes, out of a game that has none.
type Netcode[I comparable] interface {
	// connect returns the driver that o.Network asks for, and its number of players as far as that is known.
	connect(g Game[I], w *biota.World, o Options) (Driver[I], int, error)
	check() error
	hasDirect() bool
}

// Rollback, as a game's Online, gives it a lobby and rollback matches, with the flags
// of [Network]. The zero value will do.
type Rollback[I comparable] struct {
	// Menu is what the lobby asks the host and the players: a [Menu], or nil for nothing.
	Menu AnyMenu

	// Over reports whether a match is finished. It is called after each step, and only reads.
	// Once that tick is confirmed at the host, everybody returns to the lobby. A guest may then miss
	// the confirmed events of the last few ticks, so let it hold a moment after the win, not at once.
	// Without it, the host decides when.
	Over func(w *biota.World) bool

	// Direct gives the players at a relay direct paths to each other. It wraps the relay's
	// connection in one that keeps its addresses, as package transport/rtc does:
	//
	//	func(relay *ws.Conn) (play.Conn, error) { return rtc.Wrap(relay, rtc.Config{}) }
	Direct func(relay *ws.Conn) (Conn, error)

	// Options are given to each rollback session, after this package's own.
	Options []rollback.Option
}

func (r Rollback[I]) connect(g Game[I], w *biota.World, o Options) (Driver[I], int, error) {
	if o.Network.inLobby() {
		return openParty(g, r, w, o)
	}
	return dialMatch(g, r, w, o)
}

func (r Rollback[I]) check() error {
	if r.Menu == nil {
		return nil
	}
	return r.Menu.check()
}

func (r Rollback[I]) hasDirect() bool { return r.Direct != nil }

// The linter cannot see that an unexported method serves a generic interface.
var _, _, _ = Rollback[bool].connect, Rollback[bool].check, Rollback[bool].hasDirect
