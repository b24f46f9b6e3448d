package lobby

import (
	"fmt"
	"slices"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/transport"
)

const (
	maxLinks   = 2 * maxMembers // with those who are being let in or refused
	maxBacklog = 64             // lines of chat that wait from one member, or for one
)

// host decides what the room is, and sends it to the guests.
type host struct {
	*node
	roster  roster
	next    room   // what publish makes the room; it rebuilds the members
	version uint64 // rises with each change of the room

	rollCall rollCall // of the running match
}

func newHost(n *node, t transport.Transport, players int, settings string, noLatecomers bool) *host {
	h := &host{node: n, next: room{players: players, round: 1, pass: n.invite.pass, settings: settings}}
	n.net = newNetwork(t, &n.invite, h)
	h.roster = roster{net: &n.net, room: &h.next, noLatecomers: noLatecomers}
	seat := 0
	if n.profile.spectate {
		seat = noSeat
	}
	n.self = h.roster.add(0, wishes{wants: n.profile}, seat).id
	h.publish()
	return h
}

func (h *host) update() {
	mesh := h.net.mesh
	mesh.Receive(h.net.now, h.receive)
	if !h.ended {
		for _, l := range mesh.Links {
			h.roster.consider(l)
		}
		h.roster.dropSilent()
		h.restartIfStuck()
		h.publish()
	}
	// This takes the link of a member who was just displaced, so that it shakes hands anew.
	mesh.Drop(func(l *peer) bool {
		if h.ended || h.roster.find(l.ID) == nil {
			return h.net.silence(l) >= awayAfter
		}
		return h.net.silence(l) > h.timeout
	})
	for _, l := range mesh.Links {
		h.sendUpdate(l)
		h.net.send(l, l.Generation)
	}
}

// publish applies what the members want, as far as the limits on rate allow, and makes
// the result the room.
func (h *host) publish() {
	self := h.roster.members[0]
	self.take(&request{profile: h.profile, firstLine: self.nextLine, lines: h.unsent})
	h.unsent = nil

	var said []Event
	h.next.members = h.next.members[:0]
	for _, m := range h.roster.members {
		h.roster.rename(m)
		for ; len(m.lines) > 0 && h.net.allow(m.chat); m.lines = m.lines[1:] {
			said = append(said, Event{Kind: Said, Member: m.id, Name: m.name, Text: m.lines[0]})
		}
		m.choice, m.ready = m.wants.choice, m.wants.readyIn == h.next.round
		if l := h.net.mesh.ByID(m.peer); m != self {
			if m.away = l == nil || !l.Up(h.net.now, awayAfter); l != nil && len(l.Addr) <= maxAddr {
				m.addr = l.Addr
			}
		}
		h.next.members = append(h.next.members, m.entry)
	}
	if len(said) == 0 && h.next.equal(&h.room) {
		return
	}
	for _, m := range h.roster.members[1:] {
		m.unheard = append(m.unheard, said...)
		m.unheard = m.unheard[max(0, len(m.unheard)-maxBacklog):]
	}
	h.version++
	h.show(&h.next, said)
	h.next.members = nil // the room has them now
}

// sendUpdate queues the room for a member who lacks it, once the last one has arrived.
func (h *host) sendUpdate(l *peer) {
	m, p := h.roster.find(l.ID), &l.Peer
	if m == nil || p.stream.Pending() > 0 || p.version == h.version && len(m.unheard) == 0 {
		return
	}
	lines := min(len(m.unheard), maxLines)
	u := update{self: m.id, room: h.room, said: m.unheard[:lines]}
	_ = p.stream.Send(u.append(nil)) // it is within maxMessage, and none is pending
	p.version, m.unheard = h.version, m.unheard[lines:]
}

// Introduce implements [link.Greeter].
func (h *host) Introduce(dst []byte) []byte { return appendIntroduction(dst, true, &h.build) }

// Judge implements [link.Greeter]. A guest of another build works out for itself why it
// is refused. Any other gets a link, if only to be told goodbye.
func (h *host) Judge(hello link.Greeting) (peerState, link.Verdict, error) {
	if hello.Protocol != protocol {
		return peerState{}, link.Refuse, nil
	}
	isHost, theirs, err := decodeIntroduction(hello.Introduction)
	switch mesh := h.net.mesh; {
	case err != nil || isHost || h.build.mismatch(&theirs) != "":
		return peerState{}, link.Refuse, err
	case len(mesh.Links) >= maxLinks && mesh.ByID(hello.Peer) == nil:
		return peerState{}, link.NoRoom, nil
	}
	state := newPeerState()
	if state.goodbye = h.roster.recall(hello.Peer).goodbye; h.ended {
		state.goodbye = goodbyeLeft
	}
	return state, link.Accept, nil
}

func (h *host) receive(l *peer, number uint64, src []byte) error {
	b, err := decodeBody(src)
	m := h.roster.find(l.ID)
	switch {
	case err != nil:
		return err
	case b.goodbye != 0:
		if h.net.drop(l); m != nil {
			h.roster.dismiss(m, goodbyeLeft)
		}
		return nil
	case l.Peer.goodbye != 0 || b.generation != l.Generation:
		return nil
	}
	err = h.net.receiveStatus(l, number, &b, func(message []byte) error {
		q, err := decodeRequest(message, h.formats)
		if err == nil {
			h.roster.receive(l, &q)
		}
		return err
	})
	if l.Peer.stream.Pending() == 0 {
		h.rollCall.answer(m, l.Peer.version)
	}
	return err
}

func (h *host) setSettings(settings string) {
	if settings != h.next.settings {
		h.next.settings = settings
		h.next.round++
	}
}

func (h *host) kick(id int) error {
	i := slices.IndexFunc(h.roster.members, func(m *member) bool { return m.id == id })
	if i <= 0 {
		return fmt.Errorf("no guest has the ID %d", id)
	}
	h.roster.dismiss(h.roster.members[i], goodbyeKicked)
	h.next.pass = uint32(random())
	return nil
}
