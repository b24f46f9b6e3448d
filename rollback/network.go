package rollback

import (
	"time"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/pace"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
)

const (
	// maxFrame is the most that one Update advances the clock. It keeps a peer
	// that was asleep from concluding that all the others have timed out.
	maxFrame = 250 * time.Millisecond

	// suspectAfter is the silence after which a peer no longer counts as
	// responsive, although its link is still up.
	suspectAfter = time.Second
)

// network is the links to other peers, and the clock by which they time out.
type network struct {
	mesh    *link.Mesh[peerState]
	timeout time.Duration

	wall time.Time     // what the last Update was given
	now  time.Duration // the node's own clock, which starts at 0 and never goes back
}

// peer is the link to another session, with what we know of that session.
type peer = link.Link[peerState]

// peerState is what the parts of a node keep about one peer. It is dropped with the link.
type peerState struct {
	players       member.Set // those at that machine; none for a spectator
	vacant        member.Set // its Match.Vacant
	startChecksum uint64     // of the world that it began with

	status     wire.Status // the newest that it sent, without the inputs
	nextPacket uint64      // 1 plus the packet number of that status; 0 before the first
	clock      pace.Remote // its position in game time

	sent        sendHistory      // for sender
	early       earlyRecords     // for inputExchange
	mail        mailbox          // for messenger
	compared    uint64           // for desyncDetector: its checksums before this tick matched ours
	lastContact int              // for connector: the player whose address we last sent it
	upload      *transfer.Sender // for saveServer: the save that it is being sent, or nil
}

// advanceClock moves the clock to a new frame, and returns by how much.
func (n *network) advanceClock(wall time.Time) (elapsed time.Duration) {
	if !n.wall.IsZero() {
		elapsed = min(max(0, wall.Sub(n.wall)), maxFrame)
	}
	n.wall, n.now = wall, n.now+elapsed
	return elapsed
}

func (n *network) since(t time.Duration) time.Duration { return n.now - t }

// id returns this session's random id, which is never 0.
func (n *network) id() uint64 { return n.mesh.ID }

// peers returns the links, oldest first.
func (n *network) peers() []*peer { return n.mesh.Links }

// up reports whether l exists and a packet made the round trip within the time-out.
func (n *network) up(l *peer) bool { return l != nil && l.Up(n.now, n.timeout) }

// silent reports whether nothing has arrived from a peer for suspectAfter.
func (n *network) silent(l *peer) bool { return n.since(l.LastReceived) >= suspectAfter }

// responsive reports whether a link is up and not silent.
func (n *network) responsive(l *peer) bool { return n.up(l) && !n.silent(l) }
