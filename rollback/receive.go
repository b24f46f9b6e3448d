package rollback

import (
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/rollback/internal/wire"
)

// receive takes the body of an authentic packet.
func (n *node) receive(l *peer, number uint64, body []byte) error {
	if len(body) > 0 && body[0] == wire.KindPiece {
		return n.receivePiece(l, body)
	}
	s := &n.status
	if err := s.Decode(body); err != nil {
		return err
	}
	if !n.fits(&s.View) || !n.fits(&s.Vote.Value) {
		return wire.ErrMalformed
	}
	if s.View.Epoch != 0 && l.Players != 0 {
		n.receiveView(s)
	}
	if s.Run.Count > 0 && !n.leaving {
		if err := n.receiveRun(l, s); err != nil {
			return err
		}
	}
	// An overtaken status still brings inputs, but all else in it is stale.
	p := &l.Peer
	if number < p.number {
		return nil
	}
	p.Status, n.status, p.number = n.status, p.Status, number+1
	p.Run = wire.Run{}
	l.Observe(n.now, p.Stamp)
	if p.Member {
		p.clock.Observe(n.now.Seconds(), n.place(p.Tick, float64(p.Phase)/256)+l.RoundTrip.Seconds()/2)
	}
	if p.Contact.Addr != "" && p.Member && n.level(&p.Status) && n.view.Held(l.ID) != 0 {
		n.contacts[p.Contact.Player] = p.Contact.Addr
	}
	return nil
}

func (n *node) receiveView(s *wire.Status) {
	v, goesOn := &s.View, s.Member && s.Quorum && !s.Leaving
	switch {
	case n.view.Epoch == 0:
		if goesOn || v.Held(n.id()) != 0 {
			n.enter(*v)
		}
	case v.Line == n.view.Line:
		if v.Epoch > n.view.Epoch {
			n.adopt(*v)
		}
	case n.local == 0 && v.Match == n.view.Match && goesOn && n.feed == 0:
		// With its own line gone, a spectator follows whoever played on.
		n.loaded = false
		n.adopt(*v)
	}
}

func (n *node) receiveRun(l *peer, s *wire.Status) (err error) {
	var players member.Set
	var width int
	switch {
	// Rows that come late could carry the world past the state that is being fetched.
	case s.Run.Rows && l.ID == n.feed && n.loaded && n.download == nil && !n.seated && s.Line == n.view.Line:
		width = n.log.Width()
	case !s.Run.Rows && n.mate(l, s):
		players = n.view.Held(l.ID)
		width = players.Len() * n.inputSize
	default:
		return nil
	}
	if n.raw, err = s.Run.Unpack(n.raw, width); err != nil {
		return err
	}
	for i := range s.Run.Count {
		tick, record := s.Run.First+uint64(i), n.raw[i*width:][:width]
		if s.Run.Rows {
			err = n.receiveRow(tick, record)
		} else {
			err = n.receiveInputs(tick, players, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *node) receiveRow(tick uint64, row []byte) error {
	// The ring must not wrap over rows that are yet to be run, or run again.
	if tick != n.log.Final() || tick >= n.line.Confirmed()+inputs.Behind-n.line.Keep {
		return nil
	}
	if !member.First(n.players).Covers(member.Set(row[0])) {
		return wire.ErrMalformed
	}
	if err := n.validAll(row[1:]); err != nil {
		return err
	}
	n.log.AddRow(tick, row)
	n.fedAt = n.now
	return nil
}

func (n *node) receiveInputs(tick uint64, players member.Set, record []byte) error {
	if tick != n.log.Have(players.Lowest()) {
		return nil
	}
	if err := n.validAll(record); err != nil {
		return err
	}
	for p := range players.All() {
		n.log.Add(p, tick, record[:n.inputSize])
		record = record[n.inputSize:]
	}
	return nil
}

func (n *node) validAll(encoded []byte) error {
	for ; len(encoded) > 0; encoded = encoded[n.inputSize:] {
		if err := n.typed.valid(encoded[:n.inputSize]); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) receivePiece(l *peer, body []byte) error {
	var piece wire.Piece
	if err := piece.Decode(body); err != nil {
		return err
	}
	switch {
	case n.probe != nil:
		if l.ID == n.probe.peer && n.probe.theirs.Add(&piece) {
			n.probe.hopeAt = n.now
		}
	case n.download != nil && l.ID == n.feed && n.download.Add(&piece):
		n.fedAt, n.hopeAt = n.now, n.now
	}
	return nil
}
