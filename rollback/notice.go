package rollback

import (
	"fmt"

	"github.com/biota/biota/rollback/internal/member"
)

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
func (s *Session[I]) Notices() []Notice { return s.node.notifier.notices }

// notifier collects the notices of one Update. It remembers what the game has
// been told, so that each change is reported once.
type notifier struct {
	cfg       *config
	matchCopy *matchCopy
	members   *membership

	notices []Notice
	present member.Set // at the last confirmed tick; empty before the first
	entered bool       // the session has been Playing or Watching at some time
	cutOff  bool       // WasCutOff was reported, and Resumed not yet
	alone   bool       // LeftAlone was reported, and still holds
}

func (n *notifier) reset() { n.notices = n.notices[:0] }

func (n *notifier) add(notice Notice) { n.notices = append(n.notices, notice) }

// matchStarted sets the players who are present from the start, and so get no PlayerJoined.
func (n *notifier) matchStarted(players member.Set) {
	n.present, n.alone = players, players == n.cfg.local // one who starts alone was not left
}

func (n *notifier) matchAbandoned() { n.present, n.entered = 0, false }

// observe takes the session's state at the end of an Update, and reports how it changed.
func (n *notifier) observe(state State) {
	tick := n.matchCopy.timeline.Confirmed()
	switch inMatch := state == Playing || state == Watching; {
	case inMatch && n.cutOff:
		n.add(Notice{Kind: Resumed, Tick: tick})
		n.cutOff = false
	case inMatch:
		n.entered = true
	case n.entered && !n.cutOff && (state == CutOff || state == Joining && !n.cfg.spectator()):
		n.add(Notice{Kind: WasCutOff, Tick: tick})
		n.cutOff = true
	}
	alone := state != Leaving && state != Ended && n.isAlone()
	if alone && !n.alone {
		n.add(Notice{Kind: LeftAlone, Tick: tick})
	}
	n.alone = alone
}

// isAlone reports whether we are a member with no remote player left. A joiner
// ends that when it is present, not as soon as it has a seat.
func (n *notifier) isAlone() bool {
	m, local := n.members, n.cfg.local
	switch {
	case !m.isMember() || local.Len() == n.cfg.players:
		return false
	case m.quorum:
		return n.present == local && (n.alone || m.view.Taken() == local)
	}
	return m.side == local
}

// tickConfirmed reports the players who came or went at a tick.
func (n *notifier) tickConfirmed(tick uint64, present member.Set) {
	if n.present != 0 {
		for p := range (present ^ n.present).All() {
			kind := PlayerLeft
			if present.Has(p) {
				kind = PlayerJoined
			}
			n.add(Notice{Kind: kind, Player: p, Tick: tick})
		}
	}
	n.present = present
}
