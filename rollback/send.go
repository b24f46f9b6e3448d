package rollback

import (
	"time"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/reliable"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
)

// Packets get lost, and there is no time to wait for a retransmission. So a status
// describes the sender's present state and not a change to it, and carries again
// the inputs that are not acknowledged. Any status makes up for those lost before it.
//
// Inputs that do not fit one packet cannot all be repeated so often. The peer then says
// which it has, and the rest are sent by selective repeat, in several statuses.

const (
	// heartbeat is the longest time between two statuses on any link.
	heartbeat = 250 * time.Millisecond

	// maxPackets bounds what one peer is sent for each tick, when its inputs need several,
	// and maxTicksMadeUp for how many ticks it is sent that many after a long frame.
	maxPackets, maxTicksMadeUp = 8, 8

	// An input goes out in redundancy statuses in a row, and then in one of every
	// resendEvery until it is acknowledged. So a long round trip adds few bytes.
	redundancy, resendEvery = 8, 4

	// rowRedundancy is redundancy for rows that need several packets. A follower has
	// ticks in hand, so it can more often wait for a repeat.
	rowRedundancy = 3

	// maxMessagePackets bounds the statuses that one peer is sent in a frame just to carry
	// messages, so that a burst of them does not queue up ahead of the next inputs.
	maxMessagePackets = 2
)

// sender builds statuses from the other parts, and decides when to send them.
type sender struct {
	cfg            *config
	net            *network
	matchCopy      *matchCopy
	members        *membership
	shutdown       *shutdown
	connector      *connector
	follower       *follower
	runner         *runner
	desyncDetector *desyncDetector
	inputs         *inputExchange
	saves          *saveServer
	messenger      *messenger

	// Scratch memory.
	status     wire.Status
	body, part []byte
}

// sendHistory is what one peer was sent.
type sendHistory struct {
	lastAt    time.Duration
	count     int                // of calls to sendStatus
	batchEnds [redundancy]uint64 // the tick at which each of the latest ended, by count
	records   []sentRecord       // by tick, modulo maxUnacked; nil until inputs need several packets
}

// sentRecord says when a tick's record last went out by selective repeat.
type sentRecord struct {
	tick uint64 // plus 1
	at   time.Duration
}

// send gives a status to the busy links in each frame that made progress, and to
// every link as a heartbeat.
func (s *sender) send(progressed bool) {
	if s.shutdown.ended() {
		return
	}
	reachable := s.members.reachable()
	for _, l := range s.net.peers() {
		interval := min(heartbeat, s.cfg.timeout/16)
		if s.busy(l) {
			interval = min(interval, s.cfg.period*3/2, 45*time.Millisecond)
			if progressed {
				interval = 0
			}
		}
		if s.net.since(l.Peer.sent.lastAt) >= interval {
			s.sendStatus(l, reachable)
		}
		for i := 0; i < maxMessagePackets && s.messenger.due(l); i++ {
			status := s.buildStatus(l, reachable)
			s.inputs.pending(l, status) // it may have to say that rows are gone
			s.transmit(l, status)
		}
	}
}

// busy reports whether we or a peer are waiting for the other's statuses.
func (s *sender) busy(l *peer) bool {
	m, theirs := s.members, &l.Peer.status
	return !s.net.silent(l) &&
		(m.isMember() && m.seatsOf(l) != 0 || s.follower.isUpstream(l) || theirs.WantsRows || theirs.Request.Active ||
			m.role == roleWaiting || !s.shutdown.running())
}

// sendGoodbye sends every peer several statuses, since no more may follow.
func (s *sender) sendGoodbye() {
	for range 3 {
		for _, l := range s.net.peers() {
			s.sendStatus(l, s.members.reachable())
		}
	}
}

// sendStatus sends a peer one status, or several if its inputs do not fit one.
func (s *sender) sendStatus(l *peer, reachable member.Set) {
	sent, status := &l.Peer.sent, s.buildStatus(l, reachable)
	first, end := s.inputs.pending(l, status)
	// Ticks before this one have gone out redundancy times already.
	batchEnd, fresh := &sent.batchEnds[sent.count%redundancy], first
	if sent.count%resendEvery != 0 {
		fresh = max(first, min(*batchEnd, end))
	}
	budget := maxPackets * int(min(max(1, s.net.since(sent.lastAt)/s.cfg.period), maxTicksMadeUp))
	sent.lastAt, sent.count, *batchEnd = s.net.now, sent.count+1, end
	if s.inputs.fill(&status.Batch, fresh, end); fresh+uint64(status.Batch.Count) >= end {
		s.transmit(l, status)
	} else if !s.sendSelectively(l, status, first, end, budget) {
		*batchEnd = first
	}
}

// sendSelectively sends up to budget statuses with the records from first to end that
// a peer lacks: those that are unsent or lost, and then the latest once more. It
// reports whether the budget was enough.
func (s *sender) sendSelectively(l *peer, status *wire.Status, first, end uint64, budget int) bool {
	sent, theirs, now := &l.Peer.sent, &l.Peer.status, s.net.now
	if sent.records == nil {
		sent.records = make([]sentRecord, maxUnacked)
	}
	listsEarly, repeats := s.members.fromFellowMember(l, theirs), uint64(redundancy)
	if status.Batch.Rows {
		listsEarly, repeats = true, rowRedundancy
	}
	left := budget
	sendOlderThan := func(age time.Duration, tick uint64) {
		due := func(tick uint64) bool {
			i, last := tick-theirs.Ack, sent.records[tick%maxUnacked]
			arrived := listsEarly && i < packet.BitmapBits && theirs.Early.Has(int(i))
			return !arrived && (last.tick != tick+1 || now-last.at > age)
		}
		for runEnd := tick; tick < end && left > 0; {
			for runEnd = max(runEnd, tick); runEnd < end && due(runEnd); {
				runEnd++
			}
			if runEnd == tick {
				tick++
				continue
			}
			s.inputs.fill(&status.Batch, tick, runEnd)
			s.transmit(l, status)
			left--
			for range status.Batch.Count {
				sent.records[tick%maxUnacked] = sentRecord{tick + 1, now}
				tick++
			}
		}
	}
	sendOlderThan(reliable.RetryAfter(l.RoundTrip), first)
	enough := left > 0
	sendOlderThan(0, max(first+repeats, end)-repeats)
	if left == budget {
		status.Batch.Count = 0
		s.transmit(l, status)
	}
	return enough
}

// transmit sends a status, without the parts that can wait if it is too long with them.
// Messages get the room that is left.
func (s *sender) transmit(l *peer, status *wire.Status) {
	status.Messages = nil
	if s.body = status.Append(s.body[:0]); len(s.body) > link.MaxBody {
		status.Checksums.Values, status.Contact, status.SaveError = status.Checksums.Values[:0], wire.Contact{}, ""
		status.Early, status.Request.Received = packet.Bitmap{}, packet.Bitmap{}
		s.body = status.Append(s.body[:0])
	}
	const lengthBytes = 2
	if s.part = s.messenger.appendPart(s.part[:0], l, link.MaxBody-len(s.body)-lengthBytes); len(s.part) > 0 {
		status.Messages = s.part
		s.body = status.Append(s.body[:0])
	}
	s.net.mesh.Send(l, s.body)
}

// buildStatus returns a status for a peer, without inputs. It is good until the next call.
func (s *sender) buildStatus(l *peer, reachable member.Set) *wire.Status {
	m, running, status := s.members, s.shutdown.running(), &s.status
	*status = wire.Status{
		Times: l.Timestamps(s.net.now), Branch: m.view.Branch, Epoch: m.view.Epoch,
		Reachable: reachable, Departed: m.departed, Vote: m.vote,
		Member: m.isMember(), Quorum: m.quorum, Leaving: !running,
		WantsSeat: running && s.follower.wantsSeat && !s.desyncDetector.foundDesync(),
		WantsRows: running && s.follower.takesRowsFrom(l),
		Complete:  m.acknowledged(),
		Position:  wire.Position{Tick: s.matchCopy.world.Tick(), Fraction: s.runner.fraction()},
		Request:   s.saveRequest(l),
		Checksums: s.desyncDetector.checksumsFor(l, status.Checksums.Values),
		SaveError: s.saves.errorFor(l),
		Contact:   s.connector.contactFor(l),
	}
	if s.matchCopy.valid {
		status.Final = s.matchCopy.log.Final()
	}
	status.Ack = status.Final
	if players := m.seatsOf(l); m.isMember() && players != 0 {
		status.Ack = s.matchCopy.log.NextMissing(players.Lowest())
	}
	if !s.cfg.spectator() && s.needsView(l) {
		status.View = m.view
	}
	s.inputs.early(l).list(&status.Early, status.Ack)
	s.messenger.describe(l, status)
	return status
}

// needsView reports whether a peer has no view or an older one, or is a spectator
// on another branch, which may want to switch to ours.
func (s *sender) needsView(l *peer) bool {
	theirs := &l.Peer.status
	switch {
	case theirs.Epoch == 0:
		return true
	case s.members.sameBranch(theirs):
		return theirs.Epoch < s.members.view.Epoch
	}
	return l.Peer.players == 0
}

// saveRequest returns the save that we ask of a peer, if any.
func (s *sender) saveRequest(l *peer) wire.SaveRequest {
	switch {
	case s.desyncDetector.exchanging():
		return s.desyncDetector.desync.request(l)
	case s.shutdown.running():
		return s.follower.request(l)
	}
	return wire.SaveRequest{}
}
