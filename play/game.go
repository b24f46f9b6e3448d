package play

import (
	"cmp"
	"errors"
	"flag"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// Game is a game, drawing aside. Only Rules is needed, with its Name, Schema and Step.
type Game[I comparable] struct {
	Rules sim.Game[I]

	// TickRate is the number of ticks in a second, from 1 to 240; 60 if zero.
	TickRate int

	// MinPlayers is 1 if zero, and MaxPlayers is MinPlayers. An Online game sets them. If they
	// differ there is a flag -players, which unless given is MinPlayers, or for a lobby MaxPlayers.
	MinPlayers, MaxPlayers int

	// Players says how many players a loaded world has. Without it, -players does,
	// and nothing notices a save that was made with another number.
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

// check finds a field that is missing or wrong, before the defaults hide it.
func (g Game[I]) check() error {
	switch {
	case g.Rules.Schema == nil || g.Rules.Step == nil || g.Rules.Name == "":
		return errors.New("play: the game's rules are not complete: give Game.Rules a Name, a Schema and a Step")
	case g.TickRate < 0 || g.TickRate > 240:
		return fmt.Errorf("play: Game.TickRate is %d: give from 1 to 240", g.TickRate)
	case g.MaxPlayers != 0 && g.MaxPlayers < g.MinPlayers:
		return fmt.Errorf("play: Game.MaxPlayers is %d: give at least MinPlayers, which is %d", g.MaxPlayers, g.MinPlayers)
	case g.Online == nil:
		return nil
	case g.MaxPlayers == 0 && g.MinPlayers == 0:
		return errors.New("play: an online game needs seats for the other players: set Game.MaxPlayers")
	}
	return g.Online.check()
}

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
