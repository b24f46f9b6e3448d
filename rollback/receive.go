package rollback

import (
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/wire"
)

// Views, inputs, messages and chunks take effect as they arrive. The rest of a status is
// only stored, as the peer's newest, and the parts read it when their turn comes in
// node.update. So a packet that is lost, repeated or late needs no special handling.

// receive takes the body of an authentic packet, and returns an error if it is malformed.
func (n *node) receive(l *peer, number uint64, body []byte) error {
	if len(body) > 0 && body[0] == wire.KindChunk {
		return n.receiveChunk(l, body)
	}
	return n.receiveStatus(l, number, body)
}

func (n *node) receiveStatus(l *peer, number uint64, body []byte) error {
	s := &n.incoming
	if err := s.Decode(body); err != nil {
		return err
	}
	if !n.members.plausible(&s.View) || !n.members.plausible(&s.Vote.Value) {
		return packet.ErrMalformed
	}
	if s.View.Epoch != 0 && l.Peer.players != 0 {
		n.receiveView(s)
	}
	if s.Batch.Count > 0 && n.shutdown.running() {
		if err := n.inputs.receive(l, s); err != nil {
			return err
		}
	}
	if err := n.messenger.receive(l, s); err != nil {
		return err
	}
	p := &l.Peer
	if number < p.nextPacket {
		return nil // a newer status overtook it, so the rest is stale
	}
	// The swap lets the next Decode reuse the old status's memory.
	p.status, n.incoming, p.nextPacket = n.incoming, p.status, number+1
	p.status.Batch, p.status.Messages = wire.Batch{}, nil // they point into the packet
	l.Observe(n.net.now, p.status.Times)
	if at := p.status.Position; p.status.Member {
		p.clock.Observe(n.net.now.Seconds(), n.cfg.seconds(at.Tick, float64(at.Fraction)/256)+l.RoundTrip.Seconds()/2)
	}
	n.connector.learnContact(l)
	return nil
}

// receiveView adopts the view in a status, if it is news to us.
func (n *node) receiveView(s *wire.Status) {
	v, ours := &s.View, &n.members.view
	senderIsPlaying := s.Member && s.Quorum && !s.Leaving
	switch {
	case n.members.role == roleWaiting:
		if senderIsPlaying || v.PlayersOf(n.net.id()) != 0 {
			n.enterMatch(*v)
		}
	case v.Branch == ours.Branch:
		if v.Epoch > ours.Epoch {
			n.adoptView(*v)
		}
	case n.cfg.spectator() && v.Branch.Match == ours.Branch.Match && senderIsPlaying && n.follower.upstream == 0:
		// With nobody left on its own branch, a spectator follows whoever played on.
		n.matchCopy.valid = false
		n.adoptView(*v)
	}
}

func (n *node) receiveChunk(l *peer, body []byte) error {
	var chunk wire.Chunk
	if err := chunk.Decode(body); err != nil {
		return err
	}
	if n.desyncDetector.foundDesync() {
		n.desyncDetector.desync.receiveChunk(l, &chunk)
	} else if n.follower.receiveChunk(l, &chunk) {
		n.connector.noteProgress()
	}
	return nil
}
