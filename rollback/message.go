package rollback

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/biota/biota/internal/reliable"
	"github.com/biota/biota/rollback/internal/wire"
)

// Each link has a reliable stream, which travels in the spare room of its statuses. It
// knows nothing of ticks or views, so messages flow while the world stands still, and
// across a vote. A peer sends its own messages on every link.
//
// A spectator may have links to only some of the players, so they also pass on to it what
// they receive. It then gets copies by several ways. Each message has its sender's id and
// a number, by which a receiver keeps to the order and drops the copies.

const (
	// maxUnackedMessages is how many messages Send lets wait for a player.
	maxUnackedMessages = 256

	// maxQueuedMessages is how many may wait on any link. A peer that Send does not wait
	// for, such as a spectator, misses those that do not fit.
	maxQueuedMessages = 2048

	// maxSenders is of how many sessions a receiver remembers the latest message.
	maxSenders = 64
)

// Why [Session.Send] sent nothing. The match goes on.
var (
	// ErrTooLong means that the message has over 1,000 bytes.
	ErrTooLong = errors.New("rollback: the message is too long")

	// ErrTooFast means that a player has yet to acknowledge 256 earlier messages. Try after
	// a later Update.
	ErrTooFast = errors.New("rollback: too many messages")
)

// Message is what another peer gave to [Session.Send].
type Message struct {
	Player int    // the lowest of the sender's players
	Data   []byte // the receiver may keep it
}

// Send copies up to 1,000 bytes for all other peers, spectators included. They reach
// each once and in order, for as long as both stay in the match, also while the world
// stands still. What is sent while the session is getting in reaches those that it finds.
//
// A message is outside the simulation: it has no tick, and is in no replay. Use it for
// chat or a call for a rematch, and never let it change the world.
//
// With an error it sends nothing. That is [ErrTooLong] or [ErrTooFast], or another for a
// spectator or a session that has left.
func (s *Session[I]) Send(data []byte) error {
	n := &s.node
	switch {
	case n.cfg.spectator():
		return errors.New("rollback: a spectator cannot send messages, only receive them")
	case len(data) > wire.MaxMessageData:
		return fmt.Errorf("%w: it has %d bytes: keep it to %d", ErrTooLong, len(data), wire.MaxMessageData)
	case !n.shutdown.running():
		return errors.New("rollback: the session has left its match: send messages before Leave")
	case n.messenger.unacknowledged() >= maxUnackedMessages:
		return fmt.Errorf("%w: %d are not yet acknowledged: send this one after a later Update", ErrTooFast, maxUnackedMessages)
	}
	n.messenger.send(data)
	return nil
}

// Messages returns those that arrived in the last Update. The slice is good until the next.
func (s *Session[I]) Messages() []Message { return s.node.messenger.received }

// messenger sends and receives the game's messages.
type messenger struct {
	cfg     *config
	net     *network
	members *membership

	received []Message
	senders  []senderProgress // the one heard from last is at the end
	sent     uint64           // how many we have sent

	// While the node may lack a link to some member, it keeps what it sends for each new link.
	kept      [][]byte
	wasMember bool
}

// senderProgress says which message of a session is due next.
type senderProgress struct{ id, next uint64 }

// mailbox is what a messenger keeps about one peer.
type mailbox struct {
	stream   *reliable.Stream // nil until messenger.stream is first called
	peerLink uint64           // the highest Link in its statuses; 0 before the first
	openedAt time.Duration    // when that was first seen

	// A spectator holds a message back, and so all after it, if an earlier one may
	// yet come by another link.
	held   []byte
	heldAt time.Duration
}

// pending returns how many messages the peer has yet to acknowledge.
func (b *mailbox) pending() int {
	if b.stream == nil {
		return 0
	}
	return b.stream.Pending()
}

func (x *messenger) reset() {
	clear(x.received)
	x.received = x.received[:0]
}

func (x *messenger) stream(l *peer) *reliable.Stream {
	box := &l.Peer.mail
	if box.stream == nil {
		box.stream = reliable.New(reliable.Limits{MaxMessage: wire.MaxMessage, MaxPending: maxQueuedMessages})
		for _, encoded := range x.kept {
			_ = box.stream.Send(encoded) // there is room for all that is kept
		}
	}
	return box.stream
}

// unacknowledged returns the most messages that any player who is in the match, or is
// getting in, has yet to acknowledge.
func (x *messenger) unacknowledged() int {
	most := len(x.kept)
	for _, l := range x.net.peers() {
		if l.Peer.players != 0 && !l.Peer.status.Leaving && (x.members.seatsOf(l) != 0 || x.net.up(l)) {
			most = max(most, x.stream(l).Pending())
		}
	}
	return most
}

func (x *messenger) send(data []byte) {
	message := wire.Message{Sender: x.net.id(), Number: x.sent, Player: x.cfg.local.Lowest(), Data: data}
	encoded := message.Append(nil)
	x.sent++
	for _, l := range x.net.peers() {
		_ = x.stream(l).Send(encoded) // see maxQueuedMessages
	}
	if x.mayLackLinks() {
		x.kept = append(x.kept, encoded)
	}
}

// mayLackLinks reports whether there may be a member to which we have no link. Even a
// member can lack one: a player whose link we have dropped may still count it as up, and
// be seated again by a vote whose result we have yet to learn.
func (x *messenger) mayLackLinks() bool {
	m := x.members
	for p := range (m.view.Taken() &^ x.cfg.local).All() {
		if m.peerOf(p) == nil {
			return true
		}
	}
	return !x.wasMember || m.vote.Cast()
}

// due reports whether a peer should get a status now for the sake of messages.
func (x *messenger) due(l *peer) bool {
	return l.Peer.mail.peerLink != 0 && !x.net.silent(l) && x.stream(l).Due(x.net.now, l.RoundTrip)
}

// describe sets the fields of a status that say where a peer's stream stands.
func (x *messenger) describe(l *peer, s *wire.Status) {
	s.Link, s.PeerLink, s.Unacked = l.Generation+1, l.Peer.mail.peerLink, x.stream(l).Pending() > 0
}

// appendPart appends as much of a peer's stream as is due and fits the room.
func (x *messenger) appendPart(dst []byte, l *peer, room int) []byte {
	if l.Peer.mail.peerLink == 0 {
		return dst
	}
	return x.stream(l).Append(dst, room, x.net.now, l.RoundTrip)
}

// receive takes the stream's part of any status, even one that was overtaken. One end
// may have dropped the link and made it again, and then both begin a new stream.
func (x *messenger) receive(l *peer, s *wire.Status) error {
	box, stream := &l.Peer.mail, x.stream(l)
	if s.Link > box.peerLink {
		stream.Restart()
		box.peerLink, box.openedAt = s.Link, x.net.now
	}
	if s.Link != box.peerLink || s.PeerLink != l.Generation+1 {
		return nil
	}
	return stream.Receive(s.Messages)
}

// collect takes the messages that have arrived whole, after a frame's packets.
func (x *messenger) collect() {
	for _, l := range x.net.peers() {
		box, stream := &l.Peer.mail, x.stream(l)
		if box.held != nil && x.take(l, box.held, x.net.since(box.heldAt)) {
			box.held = nil
		}
		for box.held == nil {
			encoded, ok := stream.Next()
			if !ok {
				break
			}
			if !x.take(l, encoded, 0) {
				box.held, box.heldAt = bytes.Clone(encoded), x.net.now
			}
		}
	}
	x.wasMember = x.wasMember || x.members.isMember()
	if len(x.kept) > 0 && !x.mayLackLinks() {
		x.kept = nil
	}
}

// take delivers or drops a message, or returns false if it must wait longer than it has.
func (x *messenger) take(from *peer, encoded []byte, waited time.Duration) bool {
	var m wire.Message
	if m.Decode(encoded) != nil || !x.mayBring(from, &m) {
		x.net.mesh.Counts.Malformed++
		return true
	}
	next := x.nextFrom(m.Sender)
	switch {
	case m.Number < *next || x.apart(from):
		return true
	case m.Number > *next && x.cfg.spectator() && waited < x.cfg.timeout && x.hasBetterSourceThan(from):
		return false
	}
	*next = m.Number + 1
	x.received = append(x.received, Message{m.Player, bytes.Clone(m.Data)})
	for _, l := range x.net.peers() {
		if l.Peer.players == 0 && !x.cfg.spectator() {
			_ = x.stream(l).Send(encoded) // see maxQueuedMessages
		}
	}
	return true
}

// mayBring reports whether an honest peer could have sent us a message.
func (x *messenger) mayBring(l *peer, m *wire.Message) bool {
	own := m.Sender == l.ID && m.Player == l.Peer.players.Lowest()
	return l.Peer.players != 0 && m.Player < x.cfg.players && (own || x.cfg.spectator())
}

// apart reports whether a peer is in another match than ours, as after PlayOn.
func (x *messenger) apart(l *peer) bool {
	return x.members.role != roleWaiting && l.Peer.status.Epoch != 0 && !x.members.sameBranch(&l.Peer.status)
}

// hasBetterSourceThan reports whether another link may still bring messages that l's
// stream has skipped: a member's rather than a follower's, or else an older one.
func (x *messenger) hasBetterSourceThan(l *peer) bool {
	return slices.ContainsFunc(x.net.peers(), func(other *peer) bool {
		a, b := &other.Peer, &l.Peer
		if a.players == 0 || !x.net.up(other) || x.apart(other) {
			return false
		}
		if a.status.Member != b.status.Member {
			return a.status.Member
		}
		return a.mail.openedAt < b.mail.openedAt
	})
}

// nextFrom returns the number of the message that is due from a session. The pointer is
// good until the next call.
func (x *messenger) nextFrom(id uint64) *uint64 {
	progress := senderProgress{id: id}
	if i := slices.IndexFunc(x.senders, func(p senderProgress) bool { return p.id == id }); i >= 0 {
		progress = x.senders[i]
		x.senders = slices.Delete(x.senders, i, i+1)
	} else if len(x.senders) == maxSenders {
		x.senders = slices.Delete(x.senders, 0, 1)
	}
	x.senders = append(x.senders, progress)
	return &x.senders[len(x.senders)-1].next
}

// expectsMore reports whether a message is known to be on its way to us.
func (x *messenger) expectsMore() bool {
	return slices.ContainsFunc(x.net.peers(), func(l *peer) bool {
		return l.Peer.mail.held != nil || l.Peer.status.Unacked && x.net.responsive(l)
	})
}
