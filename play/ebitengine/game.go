// Package ebitengine runs a game of package play in an Ebitengine window, natively or in a
// browser. The game gives its rules, an input function and a draw function. The window brings
// the flags, pausing, rewinding, quick saves, the replay timeline, the lobby and the screens of
// an online match; [play.Game.Without] leaves any of them out.
//
// [Main] is a whole program. A game with an ebiten.Game of its own puts a [Window] inside it.
package ebitengine

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
)

// Game is a game with a face. It needs its Rules, Input and Draw. The functions only read the
// world, but for an editor: that changes it in Update, with [play.Local.Editing] set.
type Game[I comparable] struct {
	play.Game[I]

	Title         string // the rules' name if empty
	Width, Height int    // of the screen that Draw gets, which is scaled to the window; 960 by 540 if zero

	// StartScreen is for a game that is Online. When [Main] gets no flags, as after a double click,
	// it first asks whether to play here, to host, or to join the invite on the clipboard.
	// A browser leaves that to the page.
	StartScreen bool

	// Input reads a local player's controls for one tick, from f.Keys or from Ebitengine.
	Input func(f Frame, player int) I

	// Draw draws the world, blended between its ticks.
	Draw func(screen *ebiten.Image, f Frame)

	// Open is called once the window is open, before the rest. It may make images.
	Open func(w *Window[I])

	// Tick is called when the world holds a new tick. Online it can pass over some.
	Tick func(f Frame)

	// Update is called once a frame, after that frame's ticks: the place to turn
	// [play.Events] into sounds and effects. It may use Predict.
	Update func(f Frame)

	// Close frees what Open made.
	Close func()
}

// Frame is one picture's moment. It is a [play.EventSource] in Game.Update.
type Frame struct {
	World   *biota.World
	Status  play.Status
	Keys    *Keys
	Seconds float64 // since the last frame, for effects; 0 while paused

	Paused, Rewinding, Replaying, Editing bool

	Jumped bool // a load, a seek or a new match has taken the world to another tick
	Muted  bool // the player wants no sound
	Past   int  // how many ticks can be rewound

	events []play.Event
}

// Events returns the frame's events. Read them with [play.Events] and [play.ConfirmedEvents].
func (f Frame) Events() []play.Event { return f.events }
