package rollback

import (
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
)

// Inputs travel in batches, which have one record for each of some consecutive
// ticks. Between members a record is the sender's own inputs. To a follower it is a
// whole final row. The log takes only the record that comes next, so it never has
// a gap. One that arrives early waits in the peer's earlyRecords.

// maxBatchBytes is what a packet has left for inputs beside the largest view and vote.
const maxBatchBytes = 560

// inputExchange moves inputs between the log and batches. Nothing enters the log
// from the network without being validated here.
type inputExchange struct {
	cfg       *config
	game      gameAdapter
	net       *network
	matchCopy *matchCopy
	members   *membership
	follower  *follower

	batchBytes int // maxBatchBytes, or less in tests

	records, packed []byte // scratch memory
}

// pending returns the ticks whose inputs a peer lacks. It sets the kind of batch
// in s, or says there that the rows are gone.
func (x *inputExchange) pending(l *peer, s *wire.Status) (first, end uint64) {
	m, log, theirs := x.members, x.matchCopy.log, &l.Peer.status
	switch {
	case !x.matchCopy.valid || x.net.silent(l):
	case theirs.WantsRows && m.sameBranch(theirs):
		if s.Batch.Rows = true; theirs.Final >= log.Oldest() {
			return theirs.Final, min(log.Final(), theirs.Final+maxUnacked)
		}
		s.OldestRow = log.Oldest()
	case m.isMember() && m.seatsOf(l) != 0:
		first = max(log.Final(), m.seat(x.net.id()).FromTick)
		if m.fromFellowMember(l, theirs) {
			first = max(first, theirs.Ack)
		}
		return first, log.NextMissing(x.cfg.local.Lowest())
	}
	return 0, 0
}

// fill packs as many of the ticks from first to end as fit a packet.
func (x *inputExchange) fill(batch *wire.Batch, first, end uint64) {
	most, width := int(min(max(first, end)-first, wire.MaxBatch)), x.width(batch.Rows, x.cfg.local)
	if batch.First, batch.Count = first, 0; most == 0 {
		return
	}
	pack := func(count int) {
		x.packed = packet.Pack(x.packed[:0], x.records[:count*width], width)
		batch.Count, batch.Packed = count, x.packed
	}
	// The count starts low and doubles, so that the work follows what fits and not the backlog.
	x.records = x.records[:0]
	for count := 1 + x.batchBytes/max(1, width); ; count *= 2 {
		count = min(count, most)
		for i := batch.Count; i < count; i++ {
			x.appendRecord(first+uint64(i), batch.Rows)
		}
		if pack(count); count == most || len(x.packed) > x.batchBytes {
			break
		}
	}
	for len(x.packed) > x.batchBytes && batch.Count > 1 {
		pack(max(1, batch.Count*x.batchBytes/len(x.packed)))
	}
}

func (x *inputExchange) appendRecord(tick uint64, wholeRow bool) {
	log := x.matchCopy.log
	row := log.Row(tick)
	if wholeRow {
		x.records = append(x.records, row...)
		return
	}
	for p := range x.cfg.local.All() {
		x.records = append(x.records, log.Input(row, p)...)
	}
}

// width returns the length of a record, which is a row or some players' inputs.
func (x *inputExchange) width(rows bool, players member.Set) int {
	if rows {
		return x.matchCopy.log.Width()
	}
	return players.Len() * x.cfg.inputSize
}

// early returns the records from a peer that wait for a gap to be filled.
func (x *inputExchange) early(l *peer) *earlyRecords {
	m := x.members
	l.Peer.early.switchTo(stream{m.view.Branch, m.view.Epoch, !m.isMember()})
	return &l.Peer.early
}

// wanted returns the ticks for which we can take a peer's records. The first is the
// one that the log needs next.
func (x *inputExchange) wanted(l *peer) (next, end uint64) {
	log, timeline := x.matchCopy.log, x.matchCopy.timeline
	if x.members.isMember() {
		return log.NextMissing(x.members.seatsOf(l).Lowest()), log.Final() + inputs.MaxAhead
	}
	// The log's ring must not wrap over rows that are yet to be run, or run again.
	return log.Final(), min(log.Final()+maxUnacked, timeline.Confirmed()+log.MaxBehind()-timeline.CheckpointLife)
}

// receive logs the batch in a status, if its sender is one that we take inputs from.
func (x *inputExchange) receive(l *peer, s *wire.Status) (err error) {
	m, batch := x.members, &s.Batch
	fromUpstream := batch.Rows && m.role == roleFollower && x.follower.takesRowsFrom(l) && m.sameBranch(s)
	if !fromUpstream && (batch.Rows || !m.fromFellowMember(l, s)) {
		return nil
	}
	players, early := m.seatsOf(l), x.early(l)
	width := x.width(batch.Rows, players)
	if x.records, err = batch.Unpack(x.records, width); err != nil {
		return err
	}
	next, end := x.wanted(l)
	for tick := max(batch.First, next); tick < min(batch.First+uint64(batch.Count), end); tick++ {
		record := x.records[int(tick-batch.First)*width:][:width]
		if err := x.validateRecord(record, batch.Rows); err != nil {
			return err
		}
		if tick > next {
			early.put(tick, record)
			continue
		}
		x.add(tick, record, batch.Rows, players)
		next++
	}
	for record, ok := early.get(next); ok && next < end; record, ok = early.get(next) {
		x.add(next, record, batch.Rows, players)
		next++
	}
	return nil
}

// add logs the record that comes next.
func (x *inputExchange) add(tick uint64, record []byte, isRow bool, players member.Set) {
	log, size := x.matchCopy.log, x.cfg.inputSize
	if isRow {
		log.AddRow(tick, record)
		x.follower.noteProgress()
		return
	}
	for p := range players.All() {
		log.Add(p, tick, record[:size])
		record = record[size:]
	}
}

func (x *inputExchange) validateRecord(record []byte, isRow bool) error {
	if !isRow {
		return x.validate(record)
	}
	if !x.cfg.allPlayers().Contains(member.Set(record[0])) {
		return packet.ErrMalformed
	}
	return x.validate(record[1:])
}

// validate checks inputs that lie end to end.
func (x *inputExchange) validate(encoded []byte) error {
	for size := x.cfg.inputSize; len(encoded) > 0; encoded = encoded[size:] {
		if err := x.game.validateInput(encoded[:size]); err != nil {
			return err
		}
	}
	return nil
}
