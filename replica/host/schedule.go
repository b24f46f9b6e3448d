package host

import "time"

// schedule gives the moments at which a server's clock has a tick due. A time.Ticker rounds its
// period down, and would wake just before some: one Update would then run no tick, and the next two.
type schedule struct {
	second time.Time // a whole number of seconds after the first Update
	rate   time.Duration
}

func (s *schedule) after(now time.Time) time.Time {
	s.second = s.second.Add(now.Sub(s.second).Truncate(time.Second))
	next := now.Sub(s.second)*s.rate/time.Second + 1
	return s.second.Add((next*time.Second + s.rate - 1) / s.rate)
}
