package play

import (
	"cmp"
	"slices"

	"github.com/biota/biota/lobby"
)

// maxLog is how many of a lobby's events are kept.
const maxLog = 100

// Lobby is the lobby of -host or -join, for a screen to show and act on. The session
// updates it, and plays each match that it starts.
type Lobby struct {
	*lobby.Lobby[Answers, Answers]

	menu AnyMenu // may be nil
	page string
	seed uint64 // of the next match
	log  []lobby.Event
	err  error
}

// Questions returns what the game's [Menu] asks. Settings and each member's Choice answer them.
func (l *Lobby) Questions() (settings, choice []Question) {
	if l.menu == nil {
		return nil, nil
	}
	return l.menu.questions()
}

// Link returns the invite to pass on: a link if there is a Network.Page, and otherwise one word.
func (l *Lobby) Link() string {
	if l.page == "" {
		return l.Invite().String()
	}
	return l.Invite().Link(l.page)
}

// Log returns the last hundred events, chat included, the latest last. Do not change it.
func (l *Lobby) Log() []lobby.Event { return l.log }

// Err returns why the lobby has ended, in words for the player, or nil. A running match goes on.
func (l *Lobby) Err() error { return l.err }

// StartNext is Start with the next seed: Options.Seed for the first match, and one more for each rematch.
func (l *Lobby) StartNext() error {
	err := l.Start(l.seed)
	if err == nil {
		l.seed++
	}
	return err
}

// note keeps what an Update brought.
func (l *Lobby) note(err error) {
	l.err = cmp.Or(l.err, err)
	l.log = append(l.log, l.Events()...)
	l.log = slices.Delete(l.log, 0, max(0, len(l.log)-maxLog))
}
