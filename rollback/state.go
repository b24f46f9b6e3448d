package rollback

import (
	"fmt"

	"github.com/biota/biota/rollback/internal/member"
)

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
func (s *Session[I]) State() State { return s.state() }

func (n *node) state() State {
	switch {
	case n.ended:
		return Ended
	case n.leaving:
		return Leaving
	case n.view.Epoch == 0:
		return Connecting
	case n.seated && n.quorum:
		return Playing
	case n.seated || n.entered && !n.fed:
		return CutOff
	case n.local == 0 && n.loaded && n.download == nil:
		return Watching
	}
	return Joining
}

// NoticeKind says what a Notice is about.
type NoticeKind uint8

// The kinds of notice.
const (
	PlayerLeft   NoticeKind = iota + 1 // Player is away from Tick on; all peers that ran that tick agree on it
	PlayerJoined                       // Player is present from Tick on
	WasCutOff                          // this peer has lost its place in the match
	Resumed                            // and now has it back
	LeftAlone                          // no other player remains in reach; see Session.PlayOn
	StateLoaded                        // the world jumped to the match's state at Tick
	PeerRefused                        // a peer was turned away, for the reason in Err
	SaveFailed                         // a peer asked for the state, and Err says why it got none
	RecordFailed                       // the replay ends here, for the reason in Err
)

// Notice is news about the match, for the game to show.
type Notice struct {
	Kind   NoticeKind
	Player int
	Tick   uint64
	Err    error
}

// String returns the notice as a line for a log or a screen.
func (n Notice) String() string {
	switch n.Kind {
	case PlayerLeft:
		return fmt.Sprintf("player %d left at tick %d", n.Player, n.Tick)
	case PlayerJoined:
		return fmt.Sprintf("player %d joined at tick %d", n.Player, n.Tick)
	case WasCutOff:
		return "cut off from the match"
	case Resumed:
		return "back in the match"
	case LeftAlone:
		return "no other player is left"
	case StateLoaded:
		return fmt.Sprintf("loaded the match at tick %d", n.Tick)
	}
	return fmt.Sprint(n.Err)
}

// Notices returns the news from the last Update. The slice is good until the next.
func (s *Session[I]) Notices() []Notice { return s.notices }

type telling struct {
	notices []Notice
	present member.Set // at the last confirmed tick; empty before the first
	lost    bool       // WasCutOff was told, and Resumed not yet
	alone   bool       // LeftAlone was told
}

// tell turns a change of state into notices.
func (n *node) tell() {
	add := func(kind NoticeKind) {
		n.notices = append(n.notices, Notice{Kind: kind, Tick: n.line.Confirmed()})
	}
	state := n.state()
	switch in := state == Playing || state == Watching; {
	case in && n.lost:
		add(Resumed)
		n.lost = false
	case in:
		n.entered = true
	case n.entered && !n.lost && (state == CutOff || state == Joining && n.local != 0):
		add(WasCutOff)
		n.lost = true
	}
	alone := n.seated && !n.leaving && n.local.Len() < n.players &&
		(n.quorum && n.present == n.local && (n.alone || n.view.Taken() == n.local) || !n.quorum && n.side == n.local)
	if alone && !n.alone {
		add(LeftAlone)
	}
	n.alone = alone
}

func (n *node) tellPresence(tick uint64, row []byte) {
	present := member.Set(row[0])
	if n.present != 0 {
		for p := range (present ^ n.present).All() {
			kind := PlayerLeft
			if present.Has(p) {
				kind = PlayerJoined
			}
			n.notices = append(n.notices, Notice{Kind: kind, Player: p, Tick: tick})
		}
	}
	n.present = present
}
