package lobby

import (
	"fmt"
	"strings"
	"time"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/transport"
)

const (
	dialInterval = 100 * time.Millisecond

	// redialAfter is the silence after which a guest shakes hands again, since its own
	// address may have changed, or the host may have forgotten it.
	redialAfter = time.Second
)

// guest keeps a link to the host, tells it what this member wants, and shows the room
// that it sends.
type guest struct {
	*node
	connectTimeout time.Duration

	hostID     uint64   // in the mesh: the first host that answered, and no other after it
	generation uint64   // of the stream, as the host last said
	sent       *profile // the latest on this stream, or nil
	linesSent  uint64
	dials      int
	dialAt     time.Duration
}

func newGuest(n *node, t transport.Transport, connectTimeout time.Duration) *guest {
	g := &guest{node: n, connectTimeout: connectTimeout}
	n.net = newNetwork(t, &n.invite, g)
	return g
}

func (g *guest) update() {
	g.net.mesh.Receive(g.net.now, g.receive)
	l := g.net.mesh.ByID(g.hostID)
	switch {
	case g.ended:
	case g.self == 0 && g.net.now > g.connectTimeout:
		g.end(g.connectError(l != nil))
	case l != nil && g.net.silence(l) > g.timeout:
		g.end(fmt.Errorf("%w: nothing has come from it for %v: check your connection, and join again", ErrHostSilent, g.timeout))
	case l == nil || l.Peer.nextPacket == 0 || g.net.silence(l) > redialAfter:
		g.dial()
	}
	if l == nil || g.ended && g.net.silence(l) > awayAfter {
		return
	}
	if l.Peer.nextPacket > 0 && l.Peer.stream.Pending() == 0 && (g.sent == nil || *g.sent != g.profile || len(g.unsent) > 0) {
		q := request{g.invite.pass, g.profile, g.linesSent, g.unsent}
		_ = l.Peer.stream.Send(q.append(nil)) // it is short, and none is pending
		g.linesSent += uint64(len(g.unsent))
		g.sent, g.unsent = &q.profile, nil
	}
	g.net.send(l, g.generation)
}

// dial tries one of the host's addresses at a time, so that both ends tend to settle on the same.
func (g *guest) dial() {
	if g.net.now >= g.dialAt {
		g.net.mesh.Dial(g.invite.Addrs[g.dials%len(g.invite.Addrs)])
		g.dials, g.dialAt = g.dials+1, g.net.now+dialInterval
	}
}

func (g *guest) connectError(answered bool) error {
	if answered {
		return fmt.Errorf("%w: it did at first, but too little gets through: check your connection, and join again", ErrHostSilent)
	}
	where, obstacle := g.invite.Relay, "or the relay is out of reach"
	if where == "" {
		for _, addr := range g.invite.Addrs {
			where += ", " + string(addr)
		}
		where, obstacle = strings.TrimPrefix(where, ", "), "or a firewall or router is in the way, which a relay gets round"
	}
	if err := g.net.mesh.Counts.SendError; err != nil {
		obstacle += fmt.Sprintf(" (%v)", err)
	}
	return fmt.Errorf("%w: no host answers to it at %s. The lobby has closed, %s: ask the host for a new invite", ErrStale, where, obstacle)
}

// Introduce implements [link.Greeter].
func (g *guest) Introduce(dst []byte) []byte { return appendIntroduction(dst, false, &g.build) }

// Judge implements [link.Greeter].
func (g *guest) Judge(hello link.Greeting) (peerState, link.Verdict, error) {
	if g.ended || !hello.Verified || g.hostID != 0 && hello.Peer != g.hostID {
		return peerState{}, link.Refuse, nil
	}
	difference := "its lobby speaks another protocol"
	if hello.Protocol == protocol {
		isHost, theirs, err := decodeIntroduction(hello.Introduction)
		if err != nil || !isHost {
			return peerState{}, link.Refuse, err
		}
		difference = g.build.mismatch(&theirs)
	}
	switch {
	case difference != "":
		g.end(fmt.Errorf("%w: %s: run the same build as the host", ErrVersion, difference))
		return peerState{}, link.Refuse, nil
	case hello.Full && g.self == 0:
		g.end(goodbyeErrors[goodbyeFull])
	}
	g.hostID = hello.Peer
	return newPeerState(), link.Accept, nil
}

var goodbyeErrors = [...]error{
	goodbyeLeft:         fmt.Errorf("%w: ask for a new invite, or host a game yourself", ErrHostLeft),
	goodbyeStale:        fmt.Errorf("%w: the host has replaced it: ask for the new one", ErrStale),
	goodbyeFull:         fmt.Errorf("%w: wait until somebody leaves, or join as a spectator", ErrFull),
	goodbyeNoSpectators: fmt.Errorf("%w: it has %d spectators: wait until one leaves", ErrFull, maxSpectators),
	goodbyeStarted:      fmt.Errorf("%w, and has no seat for you: join as a spectator, or under your old name if you were in it", ErrStarted),
	goodbyeKicked:       fmt.Errorf("%w by the host: you need a new invite to return", ErrKicked),
	goodbyeReplaced:     fmt.Errorf("%w while you were away: join again", ErrReplaced),
}

func (g *guest) receive(l *peer, number uint64, src []byte) error {
	b, err := decodeBody(src)
	switch {
	case err != nil:
		return err
	case b.goodbye != 0:
		g.end(goodbyeErrors[b.goodbye])
		g.net.drop(l)
		return nil
	case g.ended || b.generation < g.generation:
		return nil
	case b.generation > g.generation:
		l.Peer.stream.Restart()
		g.generation, g.sent = b.generation, nil
	}
	g.hostAddr = l.Addr
	return g.net.receiveStatus(l, number, &b, g.receiveUpdate)
}

func (g *guest) receiveUpdate(message []byte) error {
	u, err := decodeUpdate(message, g.formats)
	if err != nil {
		return err
	}
	if g.profile.readyIn == 0 { // it got ready before it knew the round
		g.profile.readyIn = u.room.round
	}
	g.self = u.self
	g.show(&u.room, u.said)
	return nil
}
