package rollback

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/biota/biota/rollback/internal/link"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/transport"
)

var (
	// ErrRefused means that a peer cannot be played with, as when it has another
	// version of the game. The error that wraps it says why.
	ErrRefused = errors.New("rollback: refused")

	// ErrTimeout means that the session did not get into a match within
	// ConnectTimeout. The error that wraps it lists the likely causes.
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

type connecting struct {
	contacts [member.MaxPlayers]transport.Addr // members' addresses, as another member told us
	dialAt   time.Duration
	entered  bool           // it has been Playing or Watching
	hopeAt   time.Duration  // the last sign of getting in
	vacantAt time.Duration  // when no other peer last answered from a seat of ours
	refusals []link.Refusal // the latest few
}

func (n *node) connect() {
	if n.now >= n.dialAt {
		n.dial()
	}
	n.mesh.Drop(func(l *peer) bool {
		return n.view.Held(l.ID) == 0 && (n.now-l.Heard > n.timeout || l.Peer.Leaving && l.Players == 0)
	})
	if n.view.Epoch == 0 && n.local != 0 {
		n.start()
	}
	n.watchSeats()
	if !n.entered && n.connectTimeout > 0 && n.now-n.hopeAt > n.connectTimeout {
		n.fail(fmt.Errorf("%w after %v: %s", ErrTimeout, n.connectTimeout, strings.Join(n.causes(), "; ")))
	}
}

// watchSeats gives up on a seat whose holder goes on answering. One that has
// crashed, as our own last run may have, is silent and is dropped within Timeout.
func (n *node) watchSeats() {
	for p := range (n.view.Taken() & n.local).All() {
		if l := n.mesh.To(n.view.Seats[p].Peer); n.source(l) && n.lively(l) && l.Peer.Quorum && !l.Peer.Leaving {
			if n.now-n.vacantAt > n.timeout {
				n.fail(fmt.Errorf("%w: %s: it is playing as player %d: choose a player who is away", ErrRefused, l.Addr, p))
			}
			return
		}
	}
	n.vacantAt = n.now
}

// dial greets every address that should answer and does not.
func (n *node) dial() {
	n.dialAt = n.now + 100*time.Millisecond
	if n.entered {
		n.dialAt = n.now + quiet/2
	}
	var buf [3 * member.MaxPlayers]transport.Addr
	addrs := append(buf[:0], n.peers...)
	for p := range n.view.Taken().All() {
		if l := n.mesh.To(n.view.Seats[p].Peer); l != nil {
			addrs = append(addrs, l.Addr)
		} else if n.contacts[p] != "" {
			addrs = append(addrs, n.contacts[p])
		}
	}
	for i, addr := range addrs {
		if !n.lively(n.mesh.At(addr)) && !slices.Contains(addrs[:i], addr) {
			n.mesh.Dial(addr)
		}
	}
}

// start begins the match once every player waits for it and hears all the
// others. Player 0's peer alone draws up the first view, so there is only one.
func (n *node) start() {
	all := member.First(n.players)
	first := member.View{Line: member.Line{Match: uint32(n.id() >> 32)}, Epoch: 1, Cut: n.world.Tick()}
	first.Admit(n.id(), n.local, first.Cut)
	ready := n.local.Has(0)
	var odd *peer
	for _, l := range slices.Backward(n.mesh.Links) { // a restarted peer's newest link counts
		s := &l.Peer.Status
		if l.Peer.number == 0 || s.Epoch != 0 || l.Players == 0 || l.Players&first.Taken() != 0 {
			continue
		}
		first.Admit(l.ID, l.Players, first.Cut)
		ready = ready && n.up(l) && !s.Leaving && s.Hears.Covers(all)
		if l.Start != n.mesh.Self.Start {
			odd = l
		}
	}
	switch {
	case first.Taken() != all:
	case odd != nil:
		n.fail(fmt.Errorf("%w: %s: it starts from a world with checksum %016x and ours has %016x: "+
			"use the same seed or save on both, and a Setup that is deterministic", ErrRefused, odd.Addr, odd.Start, n.mesh.Self.Start))
	case ready:
		n.enter(first)
	}
}

// enter takes a first view. Our own world is the match's only if we started it.
func (n *node) enter(v member.View) {
	if n.loaded = v.Epoch == 1 && v.Held(n.id()) != 0 && v.Cut == n.world.Tick(); n.loaded {
		n.present = v.Taken()
		n.typed.recordJump()
	}
	n.adopt(v)
}

func (n *node) refused(r link.Refusal) {
	err := fmt.Errorf("%w: %s: %s", ErrRefused, r.Addr, r.Reason)
	if r.Players > 0 {
		err = &PlayerCountError{r.Players, err}
	}
	// A stranger must not be able to end a match, or the wait for one.
	if r.Final && n.view.Epoch == 0 && slices.Contains(n.peers, r.Addr) {
		n.fail(err)
		return
	}
	if slices.Contains(n.refusals, r) {
		return
	}
	n.refusals = append(n.refusals[max(0, len(n.refusals)-member.MaxPlayers):], r)
	if r.Final {
		n.notices = append(n.notices, Notice{Kind: PeerRefused, Err: err})
	}
}

// causes lists why the session may not have got in, the surest first.
func (n *node) causes() (list []string) {
	add := func(format string, args ...any) { list = append(list, fmt.Sprintf(format, args...)) }
	for _, r := range n.refusals {
		if text := fmt.Sprintf("%s was refused because %s", r.Addr, r.Reason); !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	if n.mesh.WrongKey > 0 {
		add("%d packets came that were sealed under another key: give every peer the same key", n.mesh.WrongKey)
	}
	if n.mesh.SendError != nil {
		add("sending failed: %v", n.mesh.SendError)
	}
	for _, addr := range n.peers {
		if !n.up(n.mesh.At(addr)) {
			add("%s does not answer: it may not be running, have another address, room or key, "+
				"or be behind a firewall or NAT (a relay gets round those)", addr)
		}
	}
	needed := n.view.Taken()
	if n.view.Epoch == 0 {
		needed = member.First(n.players)
	}
	if held := n.view.Taken() & n.local; held != 0 && n.view.Held(n.id()) == 0 {
		add("another peer is playing as player %d: choose a player who is away", held.Lowest())
	} else if missing := needed &^ n.hears(); missing != 0 {
		add("no peer was reached for players %v: check each peer's players and addresses", slices.Collect(missing.All()))
	}
	for _, l := range n.mesh.Links {
		switch s := &l.Peer.Status; {
		case !n.up(l) || l.Players == 0:
		case s.Member && !s.Quorum:
			add("%s is cut off from its match, and can let nobody in until it plays on", l.Addr)
		case s.Epoch == 0 && !s.Hears.Covers(needed):
			add("%s cannot reach players %v", l.Addr, slices.Collect((needed &^ s.Hears).All()))
		}
	}
	if n.download != nil {
		add("the match's state did not arrive: the peer that should send it has a SaveFailed notice if it cannot")
	}
	if len(list) == 0 {
		add("every peer answers, but the match did not let us in: the network may lose too many packets")
	}
	return list
}
