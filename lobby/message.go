package lobby

// There are two messages. A guest's request holds all that it wants, and the host's
// update holds the whole room. Each end sends its next one only when the last has
// arrived. So changes in between are merged, no queue grows, and a guest never sees half
// of a change. Only the lines of chat that go with them are not repeated.

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/transport"
)

const (
	maxLines   = 8        // of chat, in one message
	maxMessage = 24 << 10 // bytes, which is more than the largest update

	noSeat   = -1
	notReady = packet.MaxNumber // a round that never comes
)

// profile is what a member says of itself.
type profile struct {
	name     string
	choice   string
	spectate bool
	readyIn  uint64 // the round for which it is ready
}

// room is all that the members know of a lobby. Only the host changes it.
type room struct {
	players  int
	round    uint64 // rises whenever the ready flags are cleared; 0 before a guest is in
	pass     uint32 // of the present invite
	settings string
	members  []entry // the host first
	match    start
}

// entry is a member in a room.
type entry struct {
	id, seat     int
	name, choice string
	addr         transport.Addr // as the host sees it; empty for the host
	ready, away  bool
	late         bool // it came in after the match started
}

// start is what a match was started with. It is zero while there is no match.
type start struct {
	id, seed uint64
	key      [16]byte
	settings string
	seats    [maxPlayers]starter
}

type starter struct {
	taken        bool
	name, choice string
}

func (s *start) running() bool { return s.id != 0 }

func (r *room) equal(other *room) bool {
	return r.round == other.round && r.pass == other.pass && r.settings == other.settings &&
		r.match == other.match && slices.Equal(r.members, other.members)
}

// request is a guest's message.
type request struct {
	pass uint32
	profile

	// firstLine counts the lines that the guest sent before these. A request is sent again
	// on a new stream, and the host may have had it on the old one.
	firstLine uint64
	lines     []string
}

func (q *request) append(dst []byte) []byte {
	dst = append(binary.LittleEndian.AppendUint32(dst, q.pass), packet.Flags(q.spectate))
	dst = append(packet.AppendSized(dst, q.name), q.choice...)
	dst = packet.AppendNumbers(dst, q.readyIn, q.firstLine, uint64(len(q.lines)))
	for _, line := range q.lines {
		dst = packet.AppendSized(dst, line)
	}
	return dst
}

func decodeRequest(src []byte, f formats) (q request, err error) {
	r := reader{packet.NewReader(src)}
	q.pass = uint32(r.Fixed(4))
	r.Flags(&q.spectate)
	q.name, q.choice, q.readyIn, q.firstLine = r.text(MaxName), r.value(f.choice), r.Number(), r.Number()
	for range r.UpTo(maxLines) {
		q.lines = append(q.lines, r.text(MaxChat))
	}
	return q, r.End()
}

// update is the host's message.
type update struct {
	self int // the receiver's ID
	room room
	said []Event
}

func (u *update) append(dst []byte) []byte {
	r, match := &u.room, &u.room.match
	dst = packet.AppendNumbers(dst, uint64(u.self), uint64(r.players), r.round)
	dst = append(binary.LittleEndian.AppendUint32(dst, r.pass), r.settings...)
	dst = packet.AppendNumbers(dst, uint64(len(r.members)))
	for _, m := range r.members {
		dst = append(packet.AppendNumbers(dst, uint64(m.id), uint64(m.seat+1)), packet.Flags(m.ready, m.away, m.late))
		dst = append(packet.AppendSized(packet.AppendSized(dst, m.name), m.addr), m.choice...)
	}
	if dst = binary.LittleEndian.AppendUint64(dst, match.id); match.running() {
		dst = append(append(binary.LittleEndian.AppendUint64(dst, match.seed), match.key[:]...), match.settings...)
		for _, s := range match.seats[:r.players] {
			if dst = append(dst, packet.Flags(s.taken)); s.taken {
				dst = append(packet.AppendSized(dst, s.name), s.choice...)
			}
		}
	}
	dst = packet.AppendNumbers(dst, uint64(len(u.said)))
	for _, e := range u.said {
		dst = packet.AppendSized(packet.AppendSized(packet.AppendNumbers(dst, uint64(e.Member)), e.Name), e.Text)
	}
	return dst
}

func decodeUpdate(src []byte, f formats) (u update, err error) {
	r := reader{packet.NewReader(src)}
	u.self = r.id()
	u.room = room{players: int(r.UpTo(maxPlayers)), round: r.UpTo(notReady - 1), pass: uint32(r.Fixed(4)), settings: r.value(f.settings)}
	u.room.members = r.members(u.room.players, f)
	u.room.match = r.start(u.room.players, f)
	for range r.UpTo(maxLines) {
		u.said = append(u.said, Event{Kind: Said, Member: r.id(), Name: r.text(MaxName), Text: r.text(MaxChat)})
	}
	isGuest := slices.IndexFunc(u.room.members, func(m entry) bool { return m.id == u.self }) > 0
	r.Require(isGuest && u.room.players > 0 && u.room.round > 0)
	return u, r.End()
}

// reader reads the parts of messages. All text that it returns is clean.
type reader struct{ packet.Reader }

func (r *reader) text(limit int) string { return clean(string(r.Sized(limit*utf8.UTFMax)), limit) }

func (r *reader) value(f format) string {
	encoded := r.Bytes(f.Size())
	r.Require(f.valid(encoded))
	return string(encoded)
}

func (r *reader) id() int {
	id := r.UpTo(math.MaxInt32)
	r.Require(id != 0)
	return int(id)
}

func (r *reader) members(players int, f formats) (members []entry) {
	for range r.UpTo(maxMembers) {
		m := entry{id: r.id(), seat: int(r.UpTo(uint64(players))) - 1}
		r.Flags(&m.ready, &m.away, &m.late)
		m.name, m.addr, m.choice = r.text(MaxName), transport.Addr(r.text(maxAddr)), r.value(f.choice)
		r.Require(!slices.ContainsFunc(members, func(other entry) bool {
			return other.id == m.id || other.seat == m.seat && m.seat != noSeat
		}))
		members = append(members, m)
	}
	return members
}

func (r *reader) start(players int, f formats) (s start) {
	if s.id = r.Fixed(8); !s.running() {
		return s
	}
	s.seed = r.Fixed(8)
	copy(s.key[:], r.Bytes(len(s.key)))
	s.settings = r.value(f.settings)
	for i := range players {
		seat := &s.seats[i]
		if r.Flags(&seat.taken); seat.taken {
			seat.name, seat.choice = r.text(MaxName), r.value(f.choice)
		}
	}
	r.Require(s.seats != [maxPlayers]starter{})
	return s
}
