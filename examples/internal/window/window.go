// Package window is the part of the games' shell that runs on Ebitengine: the loop,
// the keys that every game shares, and what is drawn over the game.
package window

import (
	"fmt"
	"os"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/examples/internal/sound"
)

// Game is all that a game tells the shell.
type Game[I comparable] struct {
	play.Game[I]

	Title         string
	Width, Height int // of the screen that Draw gets, which is scaled to the window

	// NewView is called once the window is open.
	NewView func(h Host[I]) View[I]
}

// Host is what the shell lends to a view.
type Host[I comparable] struct {
	Session *play.Session[I]
	Speaker *sound.Speaker
	Say     func(message string) // shows it over the game for a moment
}

// View is a game's face. It changes the world only as an editor: in Update, with
// [play.Local.Editing] set.
type View[I comparable] interface {
	// Input reads a local player's controls for one tick.
	Input(keys *Keys, player int) I

	// React turns the events of the tick that has just ended into sounds and effects.
	React(w *biota.World)

	// Update is called once a frame, after that frame's ticks. It may use Predict.
	Update(f Frame)

	// Draw is called inside World.Interpolate.
	Draw(screen *ebiten.Image, f Frame)

	// Close frees the view's images.
	Close()
}

// Frame is one picture's moment.
type Frame struct {
	World   *biota.World
	Seconds float64 // since the last frame, for effects; 0 while paused

	Paused, Rewinding, Replaying, Editing bool
	Jumped                                bool // a load or a seek has taken the world to another tick

	Past int // how many ticks can be rewound
}

// Main runs the game as the command line asks, and exits.
func Main[I comparable](g Game[I]) {
	os.Exit(play.ExitCode(g.Rules.Name, run(g, os.Args[1:]), os.Stderr))
}

func run[I comparable](g Game[I], args []string) error {
	o, err := play.Parse(g.Game, args, os.Stdout, os.Stderr)
	if err != nil {
		return err
	}
	if o.Headless {
		return play.Headless(g.Game, o)
	}
	session, err := play.Open(g.Game, o)
	if err != nil {
		return err
	}

	l := newLoop(g, session)
	err = l.run()
	if l.view == nil && err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // the rest lists each library that was tried
		err = fmt.Errorf("there is no display to open a window on (%s)", strings.TrimRight(cause, ": "))
		if len(args) > 0 {
			return session.Close(fmt.Errorf("%w: add -headless to run without one", err))
		}
		fmt.Fprintf(o.Stderr, "%s: %v.\nA bot plays instead, and shows a rewind, a save and a load.\n", g.Rules.Name, err)
		return session.Close(play.Demonstrate(g.Game, o))
	}
	if err == nil {
		fmt.Fprintln(o.Stdout, play.Fingerprint(session.World()))
	}
	return session.Close(err)
}
