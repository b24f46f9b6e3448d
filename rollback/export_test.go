package rollback

import (
	"fmt"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/wire"
)

const MaxDelay, MaxWindow = maxDelay, maxWindow

// Validate returns the first invariant of the node's parts that does not hold.
func (s *Session[I]) Validate() error {
	n := &s.node
	m, f, confirmed := &n.members, &n.follower, s.Confirmed()
	for _, rule := range [...]struct {
		holds bool
		text  string
	}{
		{(m.role == roleWaiting) == (m.view.Epoch == 0), "it is waiting exactly when it has no view"},
		{m.role != roleWaiting || !n.matchCopy.valid, "a waiting node has no valid world"},
		{!m.isMember() || m.ownSeats() == n.cfg.local && m.ownSeats() != 0, "a member's seats are its local players"},
		{!m.isMember() || n.matchCopy.valid || n.shutdown.err != nil, "a member has a valid world"},
		{m.isMember() || !m.quorum && !m.vote.Cast(), "only a member votes or has a quorum"},
		{m.role == roleFollower || f.upstream == 0, "only a follower has an upstream"},
		{!f.downloading() || f.upstream != 0, "a download has an upstream"},
		{n.shutdown.err == nil || !n.shutdown.running(), "a node that failed is not running"},
		{n.matchCopy.start == nil || m.role != roleWaiting, "a waiting node has its starting world in place"},
		{confirmed <= n.matchCopy.log.Final(), "only final ticks are confirmed"},
	} {
		if !rule.holds {
			return fmt.Errorf("with role %d in epoch %d, this does not hold: %s", m.role, m.view.Epoch, rule.text)
		}
	}
	return nil
}

// These let the simulation time its faults and recognise a match that cannot go on.

// Voting reports whether the session has voted on the next view.
func (s *Session[I]) Voting() bool { return s.node.members.vote.Cast() }

// Accepted reports whether it has accepted a view that it does not know to be chosen.
func (s *Session[I]) Accepted() bool { return s.node.members.vote.Accepted != 0 }

// Seats returns its epoch, the players in that view, and whether it is a member.
func (s *Session[I]) Seats() (epoch uint64, taken uint8, isMember bool) {
	m := &s.node.members
	return m.view.Epoch, uint8(m.view.Taken()), m.isMember()
}

// SetStop is StopAt for a session that is running.
func (s *Session[I]) SetStop(tick uint64) { s.node.cfg.stopAt = tick }

// SetBatchBytes leaves a packet so little room that small inputs travel as large ones do.
func (s *Session[I]) SetBatchBytes(n int) { s.node.inputs.batchBytes = n }

// Forge sends any body to every peer, sealed as an honest one would be.
func (s *Session[I]) Forge(body []byte) {
	for _, l := range s.node.net.peers() {
		s.node.net.mesh.Send(l, body)
	}
}

// NextInput returns the body of a status that gives any bytes as the next input.
func (s *Session[I]) NextInput(input []byte) []byte {
	n := &s.node
	status := n.sender.buildStatus(n.net.peers()[0], n.members.reachable())
	status.Batch = wire.Batch{First: n.matchCopy.log.NextMissing(n.cfg.local.Lowest()), Count: 1, Packed: packet.Pack(nil, input, len(input))}
	return status.Append(nil)
}

// HonestStatus returns the body of a status that the session might send now.
func (s *Session[I]) HonestStatus() []byte {
	n := &s.node
	l := n.net.peers()[0]
	status := n.sender.buildStatus(l, n.members.reachable())
	first, end := n.inputs.pending(l, status)
	n.inputs.fill(&status.Batch, first, end)
	status.View = n.members.view
	message := wire.Message{Sender: n.net.id(), Player: n.cfg.local.Lowest() % n.cfg.players, Data: []byte("hi")}
	status.Messages = packet.AppendSized([]byte{0, 0, 0}, packet.AppendSized(nil, message.Append(nil))) // the stream's first segment
	return status.Append(nil)
}

// ForgedMessage returns the encoding of a message from a session that does not exist.
func ForgedMessage(player int, text string) []byte {
	return (&wire.Message{Sender: 1, Player: player, Data: []byte(text)}).Append(nil)
}

// ForgeMessage puts any bytes, as one message, in the stream to every peer.
func (s *Session[I]) ForgeMessage(encoded []byte) {
	for _, l := range s.node.net.peers() {
		_ = s.node.messenger.stream(l).Send(encoded)
	}
}

// ForgePart sends every peer a true status with any bytes as its part of the stream.
func (s *Session[I]) ForgePart(part []byte) {
	n := &s.node
	for _, l := range n.net.peers() {
		status := n.sender.buildStatus(l, n.members.reachable())
		status.Messages = part
		n.net.mesh.Send(l, status.Append(nil))
	}
}
