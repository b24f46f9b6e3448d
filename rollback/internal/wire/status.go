package wire

import (
	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/transport"
)

// The first byte of a data packet's body.
const (
	KindStatus = 1
	KindChunk  = 2
)

// Bounds on the parts of a status.
const (
	MaxChecksums = 48
	MaxAddr      = 255
	MaxSaveError = 255
)

// Status is all that one peer has to tell another. It repeats whatever has not
// been acknowledged, so a later one makes up for any that were lost. In these
// comments "it" is the sender.
type Status struct {
	Times     link.Timestamps
	Branch    member.Branch
	Epoch     uint64     // of its view, or 0 if it has none
	Reachable member.Set // the players that it can reach, its own included
	Departed  member.Set // those known to have left without voting in this epoch

	Member    bool // it has taken its seats in its view
	Quorum    bool // it is on the side that goes on
	Leaving   bool
	WantsSeat bool // it has caught up, and asks to become a member
	WantsRows bool // it asks the receiver for rows from Final on
	Unacked   bool // it has messages that the receiver has not acknowledged

	// Link rises when the sender makes its link to the receiver anew, which begins a new
	// stream of messages. PeerLink is the highest that it has from the receiver, or 0.
	Link, PeerLink uint64

	Final    uint64 // inputs before this tick can no longer change
	Complete uint64 // it has everybody's inputs before this tick
	Ack      uint64 // it has the receiver's inputs before this tick
	Position Position

	// Each of these is sent only if it is set.
	View      member.View   // if its Epoch is not 0
	Vote      member.Vote   // if cast
	Request   SaveRequest   // if Active
	Batch     Batch         // if its Count is not 0
	Checksums Checksums     // if it has Values, though Next is always sent
	OldestRow uint64        // if not 0: the rows that the receiver asks for are gone, and the sender's start here
	Contact   Contact       // if its Addr is not empty
	Early     packet.Bitmap // if not empty: bit i says that it has the receiver's record for tick Ack+i
	SaveError string        // if not empty: why it cannot send the save that the receiver asks for
	Messages  []byte        // if not empty: a part of the reliable stream
}

// Position is where the sender's world is in game time.
type Position struct {
	Tick     uint64
	Fraction uint8 // how far into that tick, in 256ths
}

// Checksums are the sender's half of a comparison of worlds.
type Checksums struct {
	Next   uint64   // the next checkpoint for which it needs the receiver's checksum
	First  uint64   // the tick of Values[0]
	Values []uint64 // its own checksums, ChecksumEvery ticks apart
}

// Contact tells a follower where to find a member.
type Contact struct {
	Player int
	Addr   transport.Addr
}

// SaveRequest asks for a saved world, and acknowledges the chunks that have arrived.
type SaveRequest struct {
	Active   bool // false if nothing is asked for
	Tick     uint64
	Exact    bool          // otherwise any later tick will do
	Next     uint64        // all earlier chunks of Tick's save have arrived
	Received packet.Bitmap // a bit for each chunk from Next on
}

// Append encodes s.
func (s *Status) Append(dst []byte) []byte {
	view, vote, batch, sums, contact := s.View.Epoch != 0, s.Vote.Cast(), s.Batch.Count > 0, len(s.Checksums.Values) > 0, s.Contact.Addr != ""
	early, saveError := s.Early != packet.Bitmap{}, s.SaveError != ""
	dst = append(dst, KindStatus,
		packet.Flags(s.Member, s.Quorum, s.Leaving, s.WantsSeat, s.WantsRows, early, saveError, s.Unacked),
		packet.Flags(view, vote, s.Request.Active, batch, sums, contact, s.OldestRow != 0, len(s.Messages) > 0),
		byte(s.Reachable), byte(s.Departed), s.Position.Fraction)
	dst = little.AppendUint16(little.AppendUint16(dst, s.Times.Sent), s.Times.Echo)
	dst = packet.AppendNumbers(little.AppendUint32(dst, s.Branch.Match), uint64(s.Branch.Fork), s.Times.EchoDelay, s.Epoch, s.Final, s.Link, s.PeerLink)
	dst = packet.AppendRelative(dst, s.Final, s.Complete, s.Ack, s.Checksums.Next, s.Position.Tick)
	if view {
		dst = appendView(dst, &s.View)
	}
	if v := &s.Vote; vote {
		dst = packet.AppendRelative(packet.AppendNumbers(dst, uint64(v.Promised), uint64(v.Accepted)), s.Final, v.Complete, v.EarliestJoin)
		if v.Accepted != 0 {
			dst = appendView(dst, &v.Value)
		}
	}
	if request := &s.Request; request.Active {
		dst = packet.AppendBitmap(packet.AppendNumbers(append(dst, packet.Flags(request.Exact)), request.Tick, request.Next), &request.Received)
	}
	if batch {
		dst = packet.AppendNumbers(packet.AppendRelative(append(dst, packet.Flags(s.Batch.Rows)), s.Final, s.Batch.First), uint64(s.Batch.Count))
		dst = packet.AppendSized(dst, s.Batch.Packed)
	}
	if sums {
		dst = packet.AppendNumbers(packet.AppendRelative(dst, s.Final, s.Checksums.First), uint64(len(s.Checksums.Values)))
		for _, sum := range s.Checksums.Values {
			dst = little.AppendUint64(dst, sum)
		}
	}
	if contact {
		dst = packet.AppendSized(append(dst, byte(s.Contact.Player)), s.Contact.Addr)
	}
	if s.OldestRow != 0 {
		dst = packet.AppendNumbers(dst, s.OldestRow)
	}
	if early {
		dst = packet.AppendBitmap(dst, &s.Early)
	}
	if saveError {
		dst = packet.AppendSized(dst, s.SaveError)
	}
	if len(s.Messages) > 0 {
		dst = packet.AppendSized(dst, s.Messages)
	}
	return dst
}

// Decode replaces s, and reuses the memory of Checksums.Values. Batch.Packed and
// Messages point into src.
func (s *Status) Decode(src []byte) error {
	r := packet.NewReader(src)
	*s = Status{Checksums: Checksums{Values: s.Checksums.Values[:0]}}
	var view, vote, batch, sums, contact, oldest, early, saveError, messages bool
	r.Require(r.Byte() == KindStatus)
	r.Flags(&s.Member, &s.Quorum, &s.Leaving, &s.WantsSeat, &s.WantsRows, &early, &saveError, &s.Unacked)
	r.Flags(&view, &vote, &s.Request.Active, &batch, &sums, &contact, &oldest, &messages)
	s.Reachable, s.Departed, s.Position.Fraction = member.Set(r.Byte()), member.Set(r.Byte()), r.Byte()
	s.Times.Sent, s.Times.Echo = uint16(r.Fixed(2)), uint16(r.Fixed(2))
	s.Branch.Match, s.Branch.Fork = uint32(r.Fixed(4)), uint32(r.UpTo(1<<32-1))
	s.Times.EchoDelay, s.Epoch, s.Final = r.Number(), r.Number(), r.Number()
	s.Link, s.PeerLink = r.Number(), r.Number()
	s.Complete, s.Ack, s.Checksums.Next, s.Position.Tick = r.Relative(s.Final), r.Relative(s.Final), r.Relative(s.Final), r.Relative(s.Final)
	if view {
		readView(&r, &s.View, s.Branch, s.Epoch)
	}
	if v := &s.Vote; vote {
		v.Promised = member.Ballot(r.Number())
		v.Accepted = member.Ballot(r.UpTo(uint64(v.Promised)))
		v.Complete, v.EarliestJoin = r.Relative(s.Final), r.Relative(s.Final)
		r.Require(v.Cast())
		if v.Accepted != 0 {
			readView(&r, &v.Value, s.Branch, s.Epoch+1)
		}
	}
	if request := &s.Request; request.Active {
		r.Flags(&request.Exact)
		request.Tick, request.Next = r.Number(), r.Number()
		r.Bitmap(&request.Received)
	}
	if batch {
		r.Flags(&s.Batch.Rows)
		s.Batch.First, s.Batch.Count, s.Batch.Packed = r.Relative(s.Final), int(r.UpTo(MaxBatch)), r.Sized(transport.MaxPacket)
		r.Require(s.Batch.Count > 0)
	}
	if sums {
		s.Checksums.First = r.Relative(s.Final)
		for range r.UpTo(MaxChecksums) {
			s.Checksums.Values = append(s.Checksums.Values, r.Fixed(8))
		}
		r.Require(len(s.Checksums.Values) > 0)
	}
	if contact {
		s.Contact = Contact{int(r.UpTo(member.MaxPlayers - 1)), transport.Addr(r.Sized(MaxAddr))}
		r.Require(s.Contact.Addr != "")
	}
	if oldest {
		s.OldestRow = r.Number()
	}
	if early {
		r.Bitmap(&s.Early)
	}
	if saveError {
		s.SaveError = string(r.Sized(MaxSaveError))
	}
	if messages {
		s.Messages = r.Sized(transport.MaxPacket)
		r.Require(len(s.Messages) > 0)
	}
	return r.End()
}

// appendView leaves out the branch and epoch, which follow from the status.
func appendView(dst []byte, v *member.View) []byte {
	dst = append(packet.AppendNumbers(dst, v.FirstTick), byte(v.Taken()))
	for p := range v.Taken().All() {
		seat := v.Seats[p]
		dst = packet.AppendNumbers(little.AppendUint64(dst, seat.Peer), seat.FromTick, seat.SinceEpoch)
	}
	return dst
}

func readView(r *packet.Reader, v *member.View, branch member.Branch, epoch uint64) {
	*v = member.View{Branch: branch, Epoch: epoch, FirstTick: r.Number()}
	taken := member.Set(r.Byte())
	for p := range taken.All() {
		v.Seats[p] = member.Seat{Peer: r.Fixed(8), FromTick: r.Number(), SinceEpoch: r.UpTo(epoch)}
	}
	r.Require(epoch != 0 && taken != 0 && v.Taken() == taken)
}
