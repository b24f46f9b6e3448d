package lobby

// Each guest has one sealed link, to the host. Both ends send a status on it several
// times a second, which carries a reliable stream of messages. An end that is done with
// the link sends goodbyes in place of statuses, until the other answers or falls silent.

import (
	"encoding/binary"
	"time"

	"golang.org/x/time/rate"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/reliable"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
)

const (
	heartbeat = 200 * time.Millisecond // between statuses that have nothing new
	awayAfter = 3 * time.Second        // of silence

	// maxFrame is the most that one Update advances the clock. It keeps a member that
	// was asleep from concluding that all the others have timed out.
	maxFrame = 250 * time.Millisecond
)

// The first byte of a packet's body.
const (
	kindStatus  = 1
	kindGoodbye = 2
)

// goodbye is why an end is done with a link. It is 0 while it is not.
type goodbye uint8

const (
	goodbyeLeft goodbye = iota + 1
	goodbyeStale
	goodbyeFull
	goodbyeNoSpectators
	goodbyeStarted
	goodbyeKicked
	goodbyeReplaced
)

// network is the links to other members, and the clock by which they time out.
type network struct {
	shared *sharedTransport
	mesh   *link.Mesh[peerState]
	body   []byte // scratch memory

	wall time.Time     // what the last Update was given
	now  time.Duration // starts at 0, and never goes back
}

// peer is a link, with what we keep about it.
type peer = link.Link[peerState]

type peerState struct {
	stream     *reliable.Stream
	goodbye    goodbye
	nextPacket uint64        // 1 plus the number of the newest status
	sendAt     time.Duration // of the next heartbeat

	// The host's:
	applicant *applicant // until it is let in or refused
	version   uint64     // of the room that it was last sent
}

func newPeerState() peerState {
	return peerState{stream: reliable.New(reliable.Limits{MaxMessage: maxMessage, MaxPending: 1})}
}

func newNetwork(t transport.Transport, invite *Invite, greeter link.Greeter[peerState]) network {
	var secret seal.Key
	copy(secret[:], invite.key[:])
	shared := newSharedTransport(t)
	return network{shared: shared, mesh: link.NewMesh(shared.lobby, secret.Derive(0, 0, "lobby"), protocol, greeter)}
}

func (n *network) advanceClock(wall time.Time) {
	if !n.wall.IsZero() {
		n.now += min(max(0, wall.Sub(n.wall)), maxFrame)
	}
	n.wall = wall
}

// allow asks a limiter for one more, by the network's clock.
func (n *network) allow(l *rate.Limiter) bool { return l.AllowN(time.Time{}.Add(n.now), 1) }

func (n *network) silence(l *peer) time.Duration { return n.now - l.LastReceived }

func (n *network) drop(l *peer) { n.mesh.Drop(func(other *peer) bool { return other == l }) }

// body is what a packet says: a goodbye, or else a status.
type body struct {
	goodbye goodbye

	// generation names the stream. The host may forget a link that the guest keeps, and
	// then starts a new stream under a higher generation, which the guest repeats.
	generation uint64
	times      link.Timestamps
	part       []byte // of the stream
}

func decodeBody(src []byte) (b body, err error) {
	r := packet.NewReader(src)
	if kind := r.Byte(); kind == kindGoodbye {
		b.goodbye = goodbye(r.UpTo(uint64(goodbyeReplaced)))
		r.Require(b.goodbye != 0)
	} else {
		r.Require(kind == kindStatus)
		b.generation = r.Number()
		b.times = link.Timestamps{Sent: uint16(r.Fixed(2)), Echo: uint16(r.Fixed(2)), EchoDelay: r.Number()}
		b.part = r.Rest()
	}
	return b, r.End()
}

// receiveStatus takes a status of the present generation, and hands on each message that it completes.
func (n *network) receiveStatus(l *peer, number uint64, status *body, deliver func(message []byte) error) error {
	p := &l.Peer
	if number >= p.nextPacket {
		p.nextPacket = number + 1
		l.Observe(n.now, status.times)
	}
	err := p.stream.Receive(status.part)
	for message, ok := p.stream.Next(); ok; message, ok = p.stream.Next() {
		if bad := deliver(message); bad != nil {
			err = bad
		}
	}
	return err
}

// send sends a status or a goodbye, if one is due. A long message takes several frames.
func (n *network) send(l *peer, generation uint64) {
	p := &l.Peer
	switch {
	case p.goodbye != 0 && n.now >= p.sendAt:
		n.mesh.Send(l, []byte{kindGoodbye, byte(p.goodbye)})
	case p.goodbye == 0 && (n.now >= p.sendAt || n.silence(l) < awayAfter && p.stream.Due(n.now, l.RoundTrip)):
		times := l.Timestamps(n.now)
		b := packet.AppendNumbers(append(n.body[:0], kindStatus), generation)
		b = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(b, times.Sent), times.Echo)
		b = packet.AppendNumbers(b, times.EchoDelay)
		n.body = p.stream.Append(b, link.MaxBody-1-len(b), n.now, l.RoundTrip) // 1 for lobbyMark
		n.mesh.Send(l, n.body)
	default:
		return
	}
	p.sendAt = n.now + heartbeat
}

// sayGoodbye sends several copies at once, since the program may be about to exit.
func (n *network) sayGoodbye(l *peer, why goodbye) {
	l.Peer.goodbye = why
	for range 3 {
		l.Peer.sendAt = n.now
		n.send(l, 0)
	}
}
