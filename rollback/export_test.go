package rollback

import "github.com/biota/biota/rollback/internal/wire"

const MaxDelay, MaxWindow = maxDelay, maxWindow

// These let the simulation aim its faults and judge a match that cannot go on.

// Voting reports whether the session is in the midst of agreeing on a view.
func (s *Session[I]) Voting() bool { return s.vote.Cast() }

// Accepted reports whether it has accepted a view that it does not know to be chosen.
func (s *Session[I]) Accepted() bool { return s.vote.Accepted != 0 }

// Seats returns its epoch, the players in that view, and whether it is a member.
func (s *Session[I]) Seats() (epoch uint64, taken uint8, seated bool) {
	return s.view.Epoch, uint8(s.view.Taken()), s.seated
}

// SetStop is StopAt for a session that is running.
func (s *Session[I]) SetStop(tick uint64) { s.stop = tick }

// Forge sends any body to every peer, sealed as an honest one would be.
func (s *Session[I]) Forge(body []byte) {
	for _, l := range s.mesh.Links {
		s.mesh.Send(l, body)
	}
}

// NextInput returns the body of a status that gives any bytes as the next input.
func (s *Session[I]) NextInput(input []byte) []byte {
	status := s.statusFor(s.mesh.Links[0], s.hears())
	status.Run = wire.Run{First: s.log.Have(s.local.Lowest()), Count: 1, Packed: wire.Pack(nil, input, len(input))}
	return status.Append(nil)
}

// Truth returns the body of a status that the session might send now.
func (s *Session[I]) Truth() []byte {
	l := s.mesh.Links[0]
	status := s.statusFor(l, s.hears())
	first, end := s.owedTo(l, status)
	s.fillRun(&status.Run, first, end)
	status.View = s.view
	return status.Append(nil)
}
