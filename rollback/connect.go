package rollback

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/transport"
)

var (
	// ErrRefused means that a peer cannot be played with, as when it has another
	// version of the game. The error that wraps it says why.
	ErrRefused = errors.New("rollback: refused")

	// ErrTimeout means that the session did not get into a match within
	// ConnectTimeout, or cannot fetch the match's state in time to use it. The
	// error that wraps it lists the likely causes.
	ErrTimeout = errors.New("rollback: timed out")
)

// PlayerCountError is the [ErrRefused] of a peer that differs only in its number of
// players. A latecomer who guessed wrong can open a new session with that number.
type PlayerCountError struct {
	Players int // in the peer's match
	refusal error
}

func (e *PlayerCountError) Error() string { return e.refusal.Error() }

// Unwrap returns an error that wraps [ErrRefused].
func (e *PlayerCountError) Unwrap() error { return e.refusal }

// How often an address that does not respond is dialled.
const (
	dialInterval   = 100 * time.Millisecond // until the session has entered the match
	redialInterval = 500 * time.Millisecond // afterwards
)

// connector gets a node into a match, and keeps it linked to every member. It
// returns an error when that cannot succeed.
type connector struct {
	cfg      *config
	net      *network
	members  *membership
	greeter  *greeter
	notifier *notifier
	follower *follower

	contacts    [member.MaxPlayers]transport.Addr // members' addresses, as another member told us
	nextDialAt  time.Duration
	progressAt  time.Duration // ConnectTimeout counts from here
	seatsFreeAt time.Duration // the last time that no other peer was playing in a seat of ours
	refusals    []refusal     // the latest few
}

// dial starts a handshake with every address that should respond and does not.
func (c *connector) dial() {
	if c.net.now < c.nextDialAt {
		return
	}
	c.nextDialAt = c.net.now + dialInterval
	if c.notifier.entered {
		c.nextDialAt = c.net.now + redialInterval
	}
	var buf [3 * member.MaxPlayers]transport.Addr
	addrs := append(buf[:0], c.cfg.addresses...)
	for p := range c.members.view.Taken().All() {
		if l := c.members.peerOf(p); l != nil {
			addrs = append(addrs, l.Addr)
		} else if c.contacts[p] != "" {
			addrs = append(addrs, c.contacts[p])
		}
	}
	for i, addr := range addrs {
		if !c.net.responsive(c.net.mesh.ByAddr(addr)) && !slices.Contains(addrs[:i], addr) {
			c.net.mesh.Dial(addr)
		}
	}
}

// dropUnusedLinks forgets spectators that have left, and peers without a seat
// that have timed out. It keeps a player whom our vote may have seated already,
// since that one is owed our messages.
func (c *connector) dropUnusedLinks() {
	m := c.members
	c.net.mesh.Drop(func(l *peer) bool {
		players := l.Peer.players
		if m.seatsOf(l) != 0 || m.vote.Cast() && players != 0 && players&m.view.Taken() == 0 {
			return false
		}
		return c.net.since(l.LastReceived) > c.cfg.timeout || l.Peer.status.Leaving && players == 0
	})
}

// contactFor returns the address of a member that a follower cannot reach. Each
// call moves on to the next such member.
func (c *connector) contactFor(to *peer) wire.Contact {
	m, p := c.members, &to.Peer
	if !m.isMember() || p.status.Member || !m.sameView(&p.status) {
		return wire.Contact{}
	}
	missing := m.view.Taken() &^ p.status.Reachable &^ c.cfg.local
	for i := range member.MaxPlayers {
		player := (p.lastContact + 1 + i) % member.MaxPlayers
		if !missing.Has(player) {
			continue
		}
		if l := m.peerOf(player); l != nil && len(l.Addr) <= wire.MaxAddr {
			p.lastContact = player
			return wire.Contact{Player: player, Addr: l.Addr}
		}
	}
	return wire.Contact{}
}

// learnContact remembers the address in a peer's status, if that peer is a member.
func (c *connector) learnContact(from *peer) {
	s := &from.Peer.status
	if s.Contact.Addr != "" && s.Member && c.members.sameView(s) && c.members.seatsOf(from) != 0 {
		c.contacts[s.Contact.Player] = s.Contact.Addr
	}
}

// checkSeats returns an error if another peer has been playing in a seat of ours
// for the time-out. One that has crashed, as our own last run may have, is silent
// and is dropped sooner than that.
func (c *connector) checkSeats() error {
	for p := range (c.members.view.Taken() & c.cfg.local).All() {
		l := c.members.peerOf(p)
		if !c.members.canBeUpstream(l) || !c.net.responsive(l) || !l.Peer.status.Quorum || l.Peer.status.Leaving {
			continue
		}
		if c.net.since(c.seatsFreeAt) > c.cfg.timeout {
			return fmt.Errorf("%w: %s: it is playing as player %d: choose a player who is away", ErrRefused, l.Addr, p)
		}
		return nil
	}
	c.seatsFreeAt = c.net.now
	return nil
}

// noteProgress restarts ConnectTimeout, so that a long download does not run into it.
func (c *connector) noteProgress() { c.progressAt = c.net.now }

// checkTimeout returns an error if the session has not entered the match in time. One
// that has entered may be cut off for any length of time, but not wait for ever for a save.
func (c *connector) checkTimeout() error {
	if f := c.follower; c.notifier.entered && (!f.downloading() || !c.net.responsive(c.net.mesh.ByID(f.upstream))) {
		c.noteProgress()
	}
	limit := c.cfg.connectTimeout
	if limit == 0 || c.net.since(c.progressAt) <= limit {
		return nil
	}
	return fmt.Errorf("%w after %v: %s", ErrTimeout, limit, strings.Join(c.timeoutCauses(), "; "))
}

// refused takes a failed handshake, and returns an error if it ends the session.
func (c *connector) refused(r refusal) error {
	err := fmt.Errorf("%w: %s: %s", ErrRefused, r.addr, r.reason)
	if r.players > 0 {
		err = &PlayerCountError{r.players, err}
	}
	// A stranger must not be able to end a match, or the wait for one.
	if r.definite && c.members.role == roleWaiting && slices.Contains(c.cfg.addresses, r.addr) {
		return err
	}
	if !slices.Contains(c.refusals, r) {
		c.refusals = append(c.refusals[max(0, len(c.refusals)-member.MaxPlayers):], r)
		if r.definite {
			c.notifier.add(Notice{Kind: PeerRefused, Err: err})
		}
	}
	return nil
}

// timeoutCauses lists why the session may not have got in, the surest first: what peers
// that answer have told us, then what we saw go wrong, then who is missing.
func (c *connector) timeoutCauses() (list []string) {
	m, mesh := c.members, c.net.mesh
	add := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	linked := func(addr transport.Addr) bool { return c.net.up(mesh.ByAddr(addr)) }
	needed := m.view.Taken()
	if m.role == roleWaiting {
		needed = c.required()
	}
	if obstacle := c.follower.obstacle(); obstacle != "" {
		add("%s", obstacle)
	}
	occupied := m.view.Taken() & c.cfg.local &^ m.ownSeats()
	if occupied != 0 {
		add("another peer is playing as player %d: choose a player who is away", occupied.Lowest())
	}
	missing := needed &^ m.reachable() &^ occupied
	for _, l := range c.net.peers() {
		switch s := &l.Peer.status; {
		case !c.net.up(l) || l.Peer.players == 0:
		case s.Member && !s.Quorum:
			add("%s is cut off from its match, and can let nobody in until it plays on", l.Addr)
		case s.Epoch == 0 && !s.Reachable.Contains(needed&^missing):
			add("%s cannot reach players %v", l.Addr, slices.Collect((needed &^ s.Reachable).All()))
		}
	}
	// What went wrong with an address that has answered since is no cause.
	for _, r := range c.refusals {
		if !linked(r.addr) {
			add("%s was refused because %s", r.addr, r.reason)
		}
	}
	if counts := &mesh.Counts; counts.WrongKeyHellos > 0 && !linked(counts.WrongKeyFrom) {
		add("%d packets came that were sealed under another key or Match.ID, the latest from %s: give every peer the same key and ID",
			counts.WrongKeyHellos, counts.WrongKeyFrom)
	}
	if err := mesh.Counts.SendError; err != nil {
		add("sending failed: %v", err)
	}
	for _, addr := range c.cfg.addresses {
		if !linked(addr) {
			add("%s does not answer: it may not be running, have another address, room or key, "+
				"or be behind a firewall or NAT (a relay gets round those)", addr)
		}
	}
	if missing != 0 {
		add("no peer was reached for players %v: check each peer's players and addresses", slices.Collect(missing.All()))
	}
	if len(list) == 0 {
		add("every peer answers, but the match did not let us in: the network may lose too many packets")
	}
	return list
}
