package rollback

import (
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
)

// Inputs travel in batches, which have one record for each of some consecutive
// ticks. Between members a record is the sender's own inputs. To a follower it is a
// whole final row. A batch starts at what the receiver has acknowledged, and the
// receiver takes only the record that comes next, so the log never has a gap.

// maxBatchBytes is what a packet has left for inputs beside the largest view and vote.
const maxBatchBytes = 560

// inputExchange moves inputs between the log and batches. Nothing enters the log
// from the network without being validated here.
type inputExchange struct {
	cfg      *config
	game     gameAdapter
	net      *network
	replica  *replica
	members  *membership
	follower *follower

	records, packed []byte // scratch memory
}

// pending returns the ticks whose inputs a peer lacks. It sets the kind of batch
// in s, or says there that the rows are gone.
func (x *inputExchange) pending(l *peer, s *wire.Status) (first, end uint64) {
	m, log, theirs := x.members, x.replica.log, &l.Peer.status
	switch {
	case !x.replica.valid || x.net.silent(l):
	case theirs.WantsRows && m.sameBranch(theirs):
		if s.Batch.Rows = true; theirs.Final >= log.Oldest() {
			return theirs.Final, min(log.Final(), theirs.Final+wire.MaxBatch)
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
	batch.First, batch.Count = first, int(min(max(first, end)-first, wire.MaxBatch))
	if batch.Count == 0 {
		return
	}
	log := x.replica.log
	x.records = x.records[:0]
	for i := range uint64(batch.Count) {
		row := log.Row(first + i)
		if batch.Rows {
			x.records = append(x.records, row...)
			continue
		}
		for p := range x.cfg.local.All() {
			x.records = append(x.records, log.Input(row, p)...)
		}
	}
	width := len(x.records) / batch.Count
	for {
		x.packed = wire.Pack(x.packed[:0], x.records[:batch.Count*width], width)
		if batch.Packed = x.packed; len(x.packed) <= maxBatchBytes || batch.Count == 1 {
			return
		}
		batch.Count = max(1, batch.Count*maxBatchBytes/len(x.packed))
	}
}

// receive logs the batch in a status, if its sender is one that we take inputs from.
func (x *inputExchange) receive(l *peer, s *wire.Status) (err error) {
	m, batch := x.members, &s.Batch
	var players member.Set
	var width int
	switch {
	case batch.Rows && m.role == roleFollower && x.follower.takesRowsFrom(l) && m.sameBranch(s):
		width = x.replica.log.Width()
	case !batch.Rows && m.fromFellowMember(l, s):
		players = m.seatsOf(l)
		width = players.Len() * x.cfg.inputSize
	default:
		return nil
	}
	if x.records, err = batch.Unpack(x.records, width); err != nil {
		return err
	}
	for i := range batch.Count {
		tick, record := batch.First+uint64(i), x.records[i*width:][:width]
		if batch.Rows {
			err = x.receiveRow(tick, record)
		} else {
			err = x.receiveInputs(tick, players, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *inputExchange) receiveRow(tick uint64, row []byte) error {
	log, timeline := x.replica.log, x.replica.timeline
	// The log's ring must not wrap over rows that are yet to be run, or run again.
	if tick != log.Final() || tick >= timeline.Confirmed()+inputs.MaxBehind-timeline.CheckpointLife {
		return nil
	}
	if !x.cfg.allPlayers().Contains(member.Set(row[0])) {
		return wire.ErrMalformed
	}
	if err := x.validate(row[1:]); err != nil {
		return err
	}
	log.AddRow(tick, row)
	x.follower.noteProgress()
	return nil
}

func (x *inputExchange) receiveInputs(tick uint64, players member.Set, record []byte) error {
	log, size := x.replica.log, x.cfg.inputSize
	if tick != log.NextMissing(players.Lowest()) {
		return nil
	}
	if err := x.validate(record); err != nil {
		return err
	}
	for p := range players.All() {
		log.Add(p, tick, record[:size])
		record = record[size:]
	}
	return nil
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
