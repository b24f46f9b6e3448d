package wire

import (
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/transport"
)

// The first byte of a data packet's body.
const (
	KindStatus = 1
	KindPiece  = 2
)

// Bounds on the parts of a status.
const (
	MaxSums = 48
	MaxAddr = 255
	MaxHeld = 16
)

// Status is all that one peer has to tell another. It repeats whatever has not
// been acknowledged, so a later one makes up for any that were lost.
type Status struct {
	Stamp
	member.Line
	Epoch    uint64
	Hears    member.Set
	Resigned member.Set // those known to have left without voting in this epoch

	Member  bool // it holds seats in its view
	Quorum  bool // it is on the side that goes on
	Leaving bool
	Ready   bool // it has caught up, and asks to be seated
	Follows bool // it asks the receiver for rows from Final on

	Final   uint64 // inputs before this tick can no longer change
	Known   uint64 // it holds everybody's inputs before this tick
	Ack     uint64 // it holds the receiver's inputs before this tick
	Checked uint64 // it has compared the receiver's checksums before this tick
	Tick    uint64 // where its world is
	Phase   uint8  // and how far into that tick, in 256ths

	View    member.View // if its Epoch is not 0
	Vote    member.Vote // if cast
	Want    Want        // if Wants
	Wants   bool
	Run     Run // if its Count is not 0
	SumsAt  uint64
	Sums    []uint64 // of every ChecksumEvery-th tick from SumsAt on
	Oldest  uint64   // if not 0: the rows that the receiver asks for are gone, and these start here
	Contact Contact  // if its Addr is not empty
}

// Stamp lets both ends measure the round trip. Times are in milliseconds.
type Stamp struct {
	Sent uint16 // on the sender's clock
	Echo uint16 // the latest Sent that it received
	Held uint64 // 1 plus how long ago that was; 0 if there is no Echo
}

// Contact tells a newcomer where to find a member.
type Contact struct {
	Player int
	Addr   transport.Addr
}

// Want asks for the pieces of a saved world.
type Want struct {
	Tick  uint64
	Exact bool   // otherwise any later tick will do
	Next  uint64 // all earlier pieces of Tick's save have arrived
	Held  [MaxHeld]byte
}

// Append encodes s.
func (s *Status) Append(dst []byte) []byte {
	view, vote, run, sums, contact := s.View.Epoch != 0, s.Vote.Cast(), s.Run.Count > 0, len(s.Sums) > 0, s.Contact.Addr != ""
	dst = append(dst, KindStatus,
		pack(s.Member, s.Quorum, s.Leaving, s.Ready, s.Follows),
		pack(view, vote, s.Wants, run, sums, contact, s.Oldest != 0), byte(s.Hears), byte(s.Resigned), s.Phase)
	dst = little.AppendUint16(little.AppendUint16(dst, s.Sent), s.Echo)
	dst = appendNumbers(little.AppendUint32(dst, s.Match), uint64(s.Branch), s.Held, s.Epoch, s.Final)
	dst = appendNear(dst, s.Final, s.Known, s.Ack, s.Checked, s.Tick)
	if view {
		dst = appendView(dst, &s.View)
	}
	if v := &s.Vote; vote {
		dst = appendNear(appendNumbers(dst, uint64(v.Promised), uint64(v.Accepted)), s.Final, v.Known, v.Horizon)
		if v.Accepted != 0 {
			dst = appendView(dst, &v.Value)
		}
	}
	if w := &s.Want; s.Wants {
		dst = append(appendNumbers(append(dst, pack(w.Exact)), w.Tick, w.Next), w.Held[:]...)
	}
	if run {
		dst = appendNumbers(appendNear(append(dst, pack(s.Run.Rows)), s.Final, s.Run.First), uint64(s.Run.Count))
		dst = appendSized(dst, s.Run.Packed)
	}
	if sums {
		dst = appendNumbers(appendNear(dst, s.Final, s.SumsAt), uint64(len(s.Sums)))
		for _, sum := range s.Sums {
			dst = little.AppendUint64(dst, sum)
		}
	}
	if contact {
		dst = appendSized(append(dst, byte(s.Contact.Player)), s.Contact.Addr)
	}
	if s.Oldest != 0 {
		dst = appendNumbers(dst, s.Oldest)
	}
	return dst
}

// Decode replaces s, and reuses the memory of Sums. Run.Packed points into src.
func (s *Status) Decode(src []byte) error {
	r := reader{rest: src}
	*s = Status{Sums: s.Sums[:0]}
	var view, vote, run, sums, contact, oldest bool
	r.require(r.byte() == KindStatus)
	r.flags(&s.Member, &s.Quorum, &s.Leaving, &s.Ready, &s.Follows)
	r.flags(&view, &vote, &s.Wants, &run, &sums, &contact, &oldest)
	s.Hears, s.Resigned, s.Phase = member.Set(r.byte()), member.Set(r.byte()), r.byte()
	s.Sent, s.Echo = uint16(r.fixed(2)), uint16(r.fixed(2))
	s.Match, s.Branch = uint32(r.fixed(4)), uint32(r.upTo(1<<32-1))
	s.Held, s.Epoch, s.Final = r.number(), r.number(), r.number()
	s.Known, s.Ack, s.Checked, s.Tick = r.near(s.Final), r.near(s.Final), r.near(s.Final), r.near(s.Final)
	if view {
		r.view(&s.View, s.Line, s.Epoch)
	}
	if v := &s.Vote; vote {
		v.Promised = member.Ballot(r.number())
		v.Accepted = member.Ballot(r.upTo(uint64(v.Promised)))
		v.Known, v.Horizon = r.near(s.Final), r.near(s.Final)
		r.require(v.Cast())
		if v.Accepted != 0 {
			r.view(&v.Value, s.Line, s.Epoch+1)
		}
	}
	if w := &s.Want; s.Wants {
		r.flags(&w.Exact)
		w.Tick, w.Next = r.number(), r.number()
		copy(w.Held[:], r.bytes(MaxHeld))
	}
	if run {
		r.flags(&s.Run.Rows)
		s.Run.First, s.Run.Count, s.Run.Packed = r.near(s.Final), int(r.upTo(MaxRun)), r.sized(transport.MaxPacket)
		r.require(s.Run.Count > 0)
	}
	if sums {
		s.SumsAt = r.near(s.Final)
		for range r.upTo(MaxSums) {
			s.Sums = append(s.Sums, r.fixed(8))
		}
		r.require(len(s.Sums) > 0)
	}
	if contact {
		s.Contact = Contact{int(r.upTo(member.MaxPlayers - 1)), transport.Addr(r.sized(MaxAddr))}
		r.require(s.Contact.Addr != "")
	}
	if oldest {
		s.Oldest = r.number()
	}
	return r.end()
}

// appendView leaves out the line and epoch, which follow from the status.
func appendView(dst []byte, v *member.View) []byte {
	dst = append(appendNumbers(dst, v.Cut), byte(v.Taken()))
	for p := range v.Taken().All() {
		seat := v.Seats[p]
		dst = appendNumbers(little.AppendUint64(dst, seat.Peer), seat.From, seat.Since)
	}
	return dst
}

func (r *reader) view(v *member.View, line member.Line, epoch uint64) {
	*v = member.View{Line: line, Epoch: epoch, Cut: r.number()}
	taken := member.Set(r.byte())
	for p := range taken.All() {
		v.Seats[p] = member.Seat{Peer: r.fixed(8), From: r.number(), Since: r.upTo(epoch)}
	}
	r.require(epoch != 0 && taken != 0 && v.Taken() == taken)
}
