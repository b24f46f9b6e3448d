package play

import (
	"time"

	"github.com/biota/biota"
)

// Driver is what advances a world: local play, a replay, a network match, or one that
// a game brings with [Game.Connect]. A game's loop calls it through a [Session].
type Driver[I comparable] interface {
	// World returns the world, which is the same for the driver's whole life.
	World() *biota.World

	// Update runs the ticks that are due by now, and asks input for each local player's part in
	// them. It calls ticked whenever the world holds a new tick: after each in local play and
	// playback, and at most once over a network. An error ends the run.
	Update(now time.Time, input func(player int) I, ticked func()) error

	// Events returns those of the last Update. The slice is good until the next.
	Events() []Event

	// Draw calls draw with the world blended between its ticks, for a frame drawn at now.
	Draw(now time.Time, draw func())

	// Status says how the run stands.
	Status() Status

	// Close ends the run, and leaves the world as it is.
	Close() error
}

// Status is how a run stands.
type Status struct {
	// Local lists the players at this machine: none in a replay, or for a spectator.
	Local []int

	// Names has each player's name, if the driver knows any. They are safe to print.
	Names []string

	// Waiting tells the player why nothing moves, as while connecting. It is empty during play.
	Waiting string

	// Heading is a word or two to show above Waiting, such as "Refused". It may be empty.
	Heading string

	// Empty is set while the world holds nothing to draw, as before a server's first state.
	Empty bool

	// Partial is set if the world is only the part that a server shows, which cannot be saved.
	Partial bool

	// Fault is something that has gone wrong without ending the run, such as a full disk.
	Fault error

	// Done is set once the run has reached its end.
	Done bool
}
