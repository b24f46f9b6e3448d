package rollback

import "fmt"

// State is what a session is doing.
type State uint8

// The states of a session.
const (
	Connecting State = iota // waiting for the other peers
	Joining                 // fetching a running match's state, or catching up with it
	Playing                 // seated, on the side that goes on
	Watching                // a spectator, following the match
	CutOff                  // out of the match's reach; it returns by itself when it can
	Leaving                 // saying goodbye
	Ended                   // it has left, or it watched until all players had
)

var stateNames = [...]string{"connecting", "joining", "playing", "watching", "cut off", "leaving", "ended"}

// String returns the state in lower-case words.
func (s State) String() string {
	if int(s) < len(stateNames) {
		return stateNames[s]
	}
	return fmt.Sprintf("State(%d)", s)
}

// State returns what the session is doing.
func (s *Session[I]) State() State { return s.node.state() }
