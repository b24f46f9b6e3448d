package rollback_test

import (
	"math"
	"slices"
	"time"

	"github.com/biota/biota/rollback"
)

// What the simulation's players do besides playing: they start with seats empty, chat,
// change their delay and play again. These choices come from s.whims, which is nil
// in a simulation that has none of them.

// chooseVacant leaves the seats of some machines empty at the start. It returns the
// machines that start the match, and the latecomers who are there by then.
func (s *simulation) chooseVacant() (starters, early [][]int) {
	if s.whims == nil || s.whims.IntN(2) == 0 {
		return s.groups, nil
	}
	starters = append(starters, s.groups[0])
	for _, g := range s.groups[1:] {
		if s.whims.IntN(2) != 0 {
			starters = append(starters, g)
			continue
		}
		s.vacant = append(s.vacant, g...)
		s.seen["empty seats"] += len(g)
		if s.whims.IntN(3) == 0 {
			early = append(early, g)
		}
	}
	return starters, early
}

// checkStart checks that the match began with exactly the players who were not vacant.
func (s *simulation) checkStart() {
	for player, in := range s.confirmed[0] {
		if in.Present == slices.Contains(s.vacant, player) {
			s.t.Fatalf("the match began with players %v, and %v were vacant", s.presentAt(0), s.vacant)
		}
	}
}

// actOnWhims is called in each frame of faults.
func (s *simulation) actOnWhims() {
	if s.whims == nil || s.whims.Float64() > 3*s.frame.Seconds() {
		return
	}
	m := pick(s.whims, s.live()...)
	if len(m.local) == 0 || !m.running() || m.asleep {
		return
	}
	if s.whims.IntN(4) == 0 {
		s.setDelay(m, pick(s.whims, 0, 1, 2, 3, 5, s.whims.IntN(rollback.MaxDelay+1)))
		return
	}
	for range pick(s.whims, 1, 1, 1, 1, 2, 12) {
		if s.send(m, pick(s.whims, 4, 30, 30, s.whims.IntN(1001), 1000)) == nil {
			s.seen["messages in faults"]++
		}
	}
}

// rematch lets the match go on, while one machine after another leaves it for a new one.
func (s *simulation) rematch() {
	s.seen["rematches"]++
	old, leaveAt := s.live(), map[*machine]time.Duration{}
	s.nextMatch()
	s.vacant = nil
	for _, m := range old {
		m.SetStop(math.MaxUint64)
		m.notices, m.dead = nil, len(m.local) == 0
		leaveAt[m] = s.net.Now() + time.Duration(s.whims.Int64N(int64(3*time.Second)))
	}
	firstNew := len(s.machines)
	s.until("the rematch starts", 30*time.Second, func() bool {
		for _, m := range old {
			if m.dead || s.net.Now() < leaveAt[m] {
				continue
			}
			if m.running() {
				s.mustSend(m, 30) // no new session may hear this
				m.Leave()
			}
			if m.dead = m.is(rollback.Ended) || s.whims.IntN(20) == 0; m.dead {
				s.launch(m.local, address(m.local[0]), nil)
			}
		}
		return len(s.machines) == firstNew+len(s.groups) && s.allInMatch()
	})
	s.everybodySends(30)
	s.finish()
	s.checkInputs()
	s.wantPresentThroughout()
	for _, m := range s.machines[firstNew:] {
		if len(m.notices) > 0 || m.ticks[0] != 0 {
			s.t.Fatalf("%s began its rematch at tick %d, and was told %v", m.addr, m.ticks[0], m.notices)
		}
	}
	for _, m := range old {
		if told := append(m.noticesOf(rollback.PeerRefused), m.noticesOf(rollback.SaveFailed)...); len(told) > 0 {
			s.t.Fatalf("in the old match, %s was told %v", m.addr, told)
		}
	}
}
