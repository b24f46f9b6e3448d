package replica

import "time"

// stopwatch turns the times that Update is given into one that starts at 0 and never goes back.
type stopwatch struct {
	now     time.Duration
	last    time.Time
	started bool
}

// advance returns the time since the last call.
func (s *stopwatch) advance(to time.Time) (elapsed time.Duration) {
	elapsed = s.since(to)
	s.now, s.last, s.started = s.now+elapsed, to, true
	return elapsed
}

// instant returns now as a rate limiter takes it.
func (s *stopwatch) instant() time.Time { return time.Time{}.Add(s.now) }

// since is advance for a time that is only looked at.
func (s *stopwatch) since(to time.Time) time.Duration {
	if !s.started {
		return 0
	}
	return min(max(to.Sub(s.last), 0), 24*time.Hour)
}
