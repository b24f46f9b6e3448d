package rollback

import (
	"fmt"
	"time"

	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/link"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/pace"
	"github.com/biota/biota/rollback/internal/timeline"
	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/transport"
)

const (
	// longestFrame is the most that one Update moves the clock. A peer that was
	// asleep so does not take its own silence for the others'.
	longestFrame = 250 * time.Millisecond

	// quiet is the silence after which a link is in doubt, though not yet down.
	quiet = time.Second
)

// node is a peer in one of three roles. It is waiting until it has a view. It is
// then a member while it is seated, and votes, guesses and supplies inputs.
// Otherwise it is a follower, and plays only final rows that a member feeds it.
type node struct {
	settings
	typed              typedPart
	players, inputSize int
	local              member.Set
	peers              []transport.Addr
	period             time.Duration

	mesh *link.Mesh[peerState]
	log  *inputs.Log
	line *timeline.Timeline

	wall  time.Time     // of the last Update
	now   time.Duration // the node's own clock
	owed  time.Duration // game time that is due and not yet run
	speed float64

	connecting
	membership
	following
	serving
	telling
	parting
	probe *probe // while a desync is being looked into
	stats Stats
	err   error

	// Scratch memory.
	status          wire.Status
	body, raw, runs []byte
}

// typedPart is the work that needs the input's type.
type typedPart interface {
	sample(dst []byte, player int) []byte
	valid(input []byte) error
	confirmed(tick uint64, row []byte)
	recordJump()
	recordKeyframe()
}

type peer = link.Link[peerState]

type peerState struct {
	wire.Status        // its newest
	number      uint64 // 1 plus that packet's number; 0 before the first
	sentAt      time.Duration
	beats       int             // how often it was sent a status
	ends        [repeats]uint64 // where its latest runs ended, by beat
	compared    uint64          // its checksums before this tick matched ours
	introduced  int             // the player whose address it was last told
	clock       pace.Remote
	sender      *transfer.Sender
}

func (n *node) update(wall time.Time) {
	clear(n.line.Events)
	n.line.Events, n.notices = n.line.Events[:0], n.notices[:0]
	defer n.tell()
	if n.ended {
		return
	}
	var elapsed time.Duration
	if !n.wall.IsZero() {
		elapsed = min(max(0, wall.Sub(n.wall)), longestFrame)
	}
	n.wall, n.now = wall, n.now+elapsed

	if err := n.line.Intact(); err != nil && !n.leaving {
		n.loaded = false
		n.fail(fmt.Errorf("rollback: %w", err))
	}
	n.mesh.Receive(n.now, n.receive)
	busy := false
	if !n.leaving {
		n.connect()
		n.follow()
		n.agree()
		busy = n.play(elapsed)
		n.typed.recordKeyframe()
	}
	n.compare()
	n.linger()
	n.serve()
	n.send(busy)
	n.line.Trim(n.oldestCheckpoint())
}

// fail ends this peer's part in the match. The first cause is the one reported.
func (n *node) fail(err error) {
	if n.err == nil {
		n.err = err
	}
	n.leave()
}

func (n *node) ticks(d time.Duration) uint64 { return uint64(max(1, d/n.period)) }

func (n *node) id() uint64 { return n.mesh.Self.Peer }

func (n *node) up(l *peer) bool { return l != nil && l.Up(n.now, n.timeout) }

// lively reports whether a link is up and in no doubt.
func (n *node) lively(l *peer) bool { return n.up(l) && n.now-l.Heard < quiet }
