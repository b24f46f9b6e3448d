package play

import (
	"cmp"
	"flag"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// Game is a game, drawing aside. Only Rules is needed.
type Game[I comparable] struct {
	Rules sim.Game[I]

	// TickRate is the number of ticks in a second, from 1 to 240; 60 if zero.
	TickRate int

	// MinPlayers and MaxPlayers are 1 if zero. If they differ there is a flag -players,
	// which unless given is MinPlayers, or for a lobby MaxPlayers.
	MinPlayers, MaxPlayers int

	// Players says how many players a loaded world has. Without it, -players does.
	Players func(w *biota.World) int

	// Bot plays for -bots and -headless, from the world's state alone. It is called between
	// ticks, so it may use Predict. Without it, the players of a headless run do nothing.
	Bot func(w *biota.World, player int) I

	// Online is a [Rollback] for a game with a lobby and network matches, and otherwise nil.
	Online Netcode[I]

	// Persistent adds the flag -world, which keeps a local game in a log as it is played.
	Persistent bool

	// Inspector adds the flag -inspect. Set it to Serve of package play/inspector:
	// a game that does not import that is several megabytes smaller.
	Inspector func(s *Session[I]) (Tool, error)

	// Without lists the features that the game leaves out, such as Rewind|QuickSaves.
	Without Feature

	// Flags adds the game's own flags. They are parsed before Rules.Setup runs.
	Flags func(fs *flag.FlagSet)

	// Connect brings a driver of the game's own, such as a client of its server. It returns
	// nil if the flags ask for none, and is not called for a replay or a rollback match.
	// The world is set up or loaded. The driver runs in real time, and sees to
	// Options.StopAt and Options.Record.
	Connect func(w *biota.World, o Options) (Driver[I], error)
}

// Feature is a part of a game's shell, or several joined by |. One that is left out
// takes its flags and its keys with it.
type Feature uint

// The features, with their keys in package play/ebitengine.
const (
	Pause       Feature = 1 << iota // P and Escape
	Rewind                          // Backspace; without it no past is kept
	QuickSaves                      // F5, F9 and -quicksave
	Timeline                        // the controls under a replay
	Mute                            // M and -mute
	FullScreen                      // F11
	MatchPanel                      // an online match's figures and news, and what is shown while it waits
	LobbyScreen                     // without it, the game draws [Session.Lobby] itself
)

// Has reports whether the game keeps a feature.
func (g Game[I]) Has(f Feature) bool { return g.Without&f == 0 }

// withDefaults fills in the fields that may be left zero.
func (g Game[I]) withDefaults() Game[I] {
	g.TickRate = cmp.Or(g.TickRate, 60)
	g.MinPlayers = max(g.MinPlayers, 1)
	g.MaxPlayers = max(g.MaxPlayers, g.MinPlayers)
	if g.Bot == nil {
		g.Bot = func(*biota.World, int) (idle I) { return idle }
	}
	return g
}

// Tool works on a session's world between its ticks, as the inspector does.
type Tool interface {
	// Poll is called in every [Session.Update]. In local play, step plays one tick even
	// while the game is paused. Otherwise it does nothing.
	Poll(step func())

	// Close is called when the session is closed.
	Close() error
}
