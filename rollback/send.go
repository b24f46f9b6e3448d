package rollback

import (
	"time"

	"github.com/biota/biota/rollback/internal/link"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
)

const (
	// runRoom is what a packet has left for inputs beside the largest view and vote.
	runRoom = 560

	// mostPackets bounds what one peer is sent at a time, when its inputs need several.
	mostPackets = 8

	// An input goes out in repeats statuses in a row, and then in one of every
	// sweep until it is acknowledged. So a long round trip adds few bytes.
	repeats, sweep = 8, 4
)

// send gives a status to the peers that we work with whenever there is news,
// and to the rest now and then.
func (n *node) send(news bool) {
	if n.ended {
		return
	}
	hears := n.hears()
	for _, l := range n.mesh.Links {
		wait := min(quiet/4, n.timeout/16)
		if n.engaged(l) {
			wait = min(wait, n.period*3/2, 45*time.Millisecond)
			if news {
				wait = 0
			}
		}
		if n.now-l.Peer.sentAt >= wait {
			n.sendStatus(l, hears)
		}
	}
}

func (n *node) engaged(l *peer) bool {
	p := &l.Peer
	return n.now-l.Heard < quiet &&
		(n.seated && n.view.Held(l.ID) != 0 || l.ID == n.feed || p.Follows || p.Wants || n.view.Epoch == 0 || n.leaving)
}

func (n *node) sendStatus(l *peer, hears member.Set) {
	p, s := &l.Peer, n.statusFor(l, hears)
	first, end := n.owedTo(l, s)
	repeated := &p.ends[p.beats%repeats]
	if p.beats%sweep != 0 {
		first = max(first, min(*repeated, end))
	}
	p.sentAt, p.beats = n.now, p.beats+1
	for range mostPackets {
		n.fillRun(&s.Run, first, end)
		if n.body = s.Append(n.body[:0]); len(n.body) > link.MaxBody {
			s.Sums, s.Contact = s.Sums[:0], wire.Contact{} // they can wait
			n.body = s.Append(n.body[:0])
		}
		n.mesh.Send(l, n.body)
		first += uint64(s.Run.Count)
		if *repeated = first; first >= end {
			return
		}
	}
}

func (n *node) statusFor(l *peer, hears member.Set) *wire.Status {
	s, p := &n.status, &l.Peer
	*s = wire.Status{
		Stamp: l.Stamp(n.now), Line: n.view.Line, Epoch: n.view.Epoch, Hears: hears, Resigned: n.resigned,
		Member: n.seated, Quorum: n.quorum, Leaving: n.leaving, Ready: n.ready,
		Follows: l.ID == n.feed && n.loaded && n.download == nil && !n.leaving,
		Known:   n.acknowledged(), Checked: n.line.Checkpoint(p.compared),
		Tick: n.world.Tick(), Phase: uint8(min(255, 256*n.owed/n.period)),
		Sums: s.Sums[:0],
	}
	if n.loaded {
		s.Final = n.log.Final()
	}
	s.Ack, s.Vote = s.Final, n.vote
	if held := n.view.Held(l.ID); n.seated && held != 0 {
		s.Ack = n.log.Have(held.Lowest())
	}
	sameLine := p.Line == n.view.Line
	if n.local != 0 && (p.Epoch == 0 || sameLine && p.Epoch < n.view.Epoch || !sameLine && l.Players == 0) {
		s.View = n.view
	}
	switch {
	case n.err != nil:
	case n.probe != nil:
		if s.Wants = l.ID == n.probe.peer && !n.probe.fetched(); s.Wants {
			s.Want = n.probe.theirs.Want()
		}
	case n.download != nil && l.ID == n.feed && !n.leaving:
		s.Want, s.Wants = n.download.Want(), true
	}
	if n.checks(l) {
		n.fillSums(s, p)
	}
	if n.seated && !p.Member && n.level(&p.Status) {
		s.Contact = n.contactFor(p)
	}
	return s
}

// contactFor names a member that a follower does not hear, each in its turn.
func (n *node) contactFor(p *peerState) wire.Contact {
	missing := n.view.Taken() &^ p.Hears &^ n.local
	for i := range member.MaxPlayers {
		player := (p.introduced + 1 + i) % member.MaxPlayers
		if !missing.Has(player) {
			continue
		}
		if l := n.mesh.To(n.view.Seats[player].Peer); l != nil && len(l.Addr) <= wire.MaxAddr {
			p.introduced = player
			return wire.Contact{Player: player, Addr: l.Addr}
		}
	}
	return wire.Contact{}
}

// owedTo returns the ticks whose inputs a peer lacks. It sets the run's kind, or
// says in s that those ticks are gone.
func (n *node) owedTo(l *peer, s *wire.Status) (first, end uint64) {
	p := &l.Peer
	switch {
	case !n.loaded || n.now-l.Heard >= quiet:
	case p.Follows && p.Line == n.view.Line:
		if s.Run.Rows = true; p.Final >= n.log.Oldest() {
			return p.Final, min(n.log.Final(), p.Final+wire.MaxRun)
		}
		s.Oldest = n.log.Oldest()
	case n.seated && n.view.Held(l.ID) != 0:
		first = max(n.log.Final(), n.seatOf(n.id()).From)
		if n.mate(l, &p.Status) {
			first = max(first, p.Ack)
		}
		return first, n.log.Have(n.local.Lowest())
	}
	return 0, 0
}

// fillRun packs as many ticks from first on as fit a packet.
func (n *node) fillRun(run *wire.Run, first, end uint64) {
	run.First, run.Count = first, int(min(max(first, end)-first, wire.MaxRun))
	if run.Count == 0 {
		return
	}
	n.raw = n.raw[:0]
	for i := range uint64(run.Count) {
		row := n.log.Row(first + i)
		if run.Rows {
			n.raw = append(n.raw, row...)
			continue
		}
		for p := range n.local.All() {
			n.raw = append(n.raw, n.log.Input(row, p)...)
		}
	}
	width := len(n.raw) / run.Count
	for {
		n.runs = wire.Pack(n.runs[:0], n.raw[:run.Count*width], width)
		if run.Packed = n.runs; len(n.runs) <= runRoom || run.Count == 1 {
			return
		}
		run.Count = max(1, run.Count*runRoom/len(n.runs))
	}
}
